"""Which device a run takes, and how its processes were launched."""

import os
import re
import sys
from typing import Any, TypeVar

import torch
import torch.distributed
from pytorch_lightning.plugins.environments import SLURMEnvironment, TorchElasticEnvironment

from lightning_calc.model.cpu import has_bfloat16

_Value = TypeVar("_Value")


def launcher_arguments() -> list[str]:
    """The trainer's `devices` and `num_nodes`, where torchrun or srun has fixed them."""
    if TorchElasticEnvironment.detect():
        processes, nodes = int(os.environ["WORLD_SIZE"]), int(os.environ["GROUP_WORLD_SIZE"])
    elif SLURMEnvironment.detect() and int(os.environ["SLURM_NTASKS"]) > 1:
        processes, nodes = int(os.environ["SLURM_NTASKS"]), int(os.environ.get("SLURM_NNODES", 1))
    else:
        return []
    return [f"--trainer.devices={processes // nodes}", f"--trainer.num_nodes={nodes}"]


def requeue_signal(plugins: list[Any]) -> int | None:
    """The signal on which a SLURM job requeues itself. A `SLURMEnvironment` plugin can change or end that."""
    if not SLURMEnvironment.detect():
        return None
    slurm = next((p for p in plugins if isinstance(p, SLURMEnvironment)), None) or SLURMEnvironment()
    return slurm.requeue_signal if slurm.auto_requeue else None


def is_first() -> bool:
    """Whether this is rank 0, which alone writes. Lightning knows only once there is a trainer."""
    return not any(
        int(os.environ.get(key) or 0) for key in ("RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID")
    )


def say(*lines: str) -> None:
    """A notice on standard error, once for all processes."""
    if is_first():
        print(*lines, sep="\n", file=sys.stderr)


def gathered(value: _Value) -> list[_Value]:
    """Each process's value, by rank. All of them must call this."""
    if not torch.distributed.is_available() or not torch.distributed.is_initialized():
        return [value]
    values = [value] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(values, value)
    return values


def lost_a_peer(error: RuntimeError) -> bool:
    """Gloo raises no error class of its own for this."""
    return bool(re.search(r"gloo.*(Connection (closed|reset) by peer|Broken pipe)", str(error)))


def hardware(accelerator: Any, precision: Any, prefers_bfloat16: bool = False) -> dict[str, Any]:
    """Fills in what the user left open: a CUDA GPU if there is one, and bfloat16 where it is native."""
    if accelerator == "auto":
        accelerator = "cuda" if torch.cuda.is_available() else "cpu"
    on_gpu = accelerator in ("cuda", "gpu") and torch.cuda.is_available()
    if precision is None and on_gpu and torch.cuda.is_bf16_supported(including_emulation=False):
        precision = "bf16-mixed"
    if precision is None and accelerator == "cpu" and prefers_bfloat16 and has_bfloat16():
        precision = "bf16-mixed"
    return {"accelerator": accelerator, "precision": precision}
