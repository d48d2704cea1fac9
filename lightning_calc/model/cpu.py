"""What this CPU multiplies natively, and how glibc is kept from faulting its memory in anew."""

import ctypes
import mmap
import platform
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import torch


def has_vnni() -> bool:
    """Without these instructions, torch multiplies integers in a plain loop."""
    return _capability() == "AVX512" and torch.cpu._is_vnni_supported()


def has_int8() -> bool:
    """FBGEMM's kernels need only AVX2. On Arm, torch may name its engine `x86` although it has none."""
    return _capability() in ("AVX2", "AVX512") and torch.backends.quantized.engine in ("x86", "fbgemm")


def has_bfloat16() -> bool:
    return _capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()


def is_mixed(device: torch.device) -> bool:
    """Whether work on `device` runs under bfloat16 autocast, on a CPU that has both bfloat16 and VNNI."""
    is_asked = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
    return device.type == "cpu" and is_asked and has_bfloat16() and has_vnni()


def free_memory() -> int:
    """The bytes that this process may still take. psutil does not see a container's limit."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # There is no such file, or it says "max".
        free = min(
            free, int(Path("/sys/fs/cgroup/memory.max").read_text()) - psutil.Process().memory_info().rss
        )
    return free


def keep_freed_memory() -> None:
    """Saves a step thousands of page faults.

    glibc hands freed memory back to the system, except up to twice the largest block under 32 MiB that it
    has seen freed; see mallopt(3). This block is never touched, so it costs nothing here or elsewhere.
    """
    np.empty(31 * 2**20, np.uint8)


def never_return_memory() -> None:
    """Has glibc reuse freed memory, which a large network would otherwise fault in anew at every step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # the options of mallopt(3)
        ctypes.CDLL(None).mallopt(trim_threshold, -1)
        ctypes.CDLL(None).mallopt(mmap_max, 0)


def return_freed_memory(above: float) -> None:
    """glibc leaves gaps between tensors. This hands them back if the process holds `above` so many bytes."""
    if platform.libc_ver()[0] == "glibc":
        resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
        if resident_pages * mmap.PAGESIZE > above:
            ctypes.CDLL(None).malloc_trim(0)


def _capability() -> str:
    """ATEN_CPU_CAPABILITY=avx2 lowers this, which lets a newer CPU measure an older one's arithmetic."""
    return torch.backends.cpu.get_cpu_capability()
