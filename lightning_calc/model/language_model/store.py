"""Keeps a network's merged and rounded weights in the user's cache folder, so that they are made only once.

An entry is a folder with the files of each linear layer, and the logits that they gave on a short text.
It is used only if it gives those logits again to the last bit. Anything else is made anew.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from lightning_calc.files import replacing
from lightning_calc.model import cpu
from lightning_calc.model.language_model.int8 import Int8Linear
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.model.language_model.rounding import Rounding
from lightning_calc.version import __version__

_LEAST_BYTES = 50e6  # A smaller network is rounded in no time.
_MOST_BYTES = 8e9  # of all entries. Those that were used longest ago make room.
_SPARE_BYTES = 2e9  # of the disk stay free
_ENTRIES = "*" + "[0-9a-f]" * 64 + "*"  # and the drafts of a process that was killed
_PROBE = "probe.safetensors"
_FAILURES = OSError, SafetensorError, RuntimeError, LookupError, ValueError


class Entry:
    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size = folder, size

    @classmethod
    def of(
        cls, files: LlamaFiles, adapter: Mapping[str, Tensor], scale: float, trial: list[int]
    ) -> "Entry | None":
        """None if the network is not worth storing, or LIGHTNING_CALC_CACHE is empty."""
        root = os.environ.get("LIGHTNING_CALC_CACHE", user_cache_path("lightning-calc", appauthor=False))
        size = sum(shape[0] * shape[-1] for shape in files.shapes().values() if len(shape) == 2)
        if not (root and _LEAST_BYTES <= size <= _MOST_BYTES):
            return None
        status = (path := (files.folder / "model.safetensors").resolve()).stat()
        base = str(path), status.st_size, status.st_mtime_ns, files.config
        # oneDNN's layout, and the order in which the exact trial adds, may depend on the threads.
        arithmetic = __version__, torch.__version__, cpu.has_vnni(), torch.get_num_threads()
        key = hashlib.sha256(repr((base, arithmetic, scale, trial)).encode())
        for name in sorted(adapter):
            key.update(adapter[name].detach().float().contiguous().numpy().data)
        return cls(Path(os.path.expanduser(root), "rounded", key.hexdigest()), size)

    def load(self, layers: Sequence[Rounding], probe: Callable[[], Tensor]) -> bool:
        """Whether the `layers` now have the stored weights. If not, they are of no further use."""
        try:
            wanted = load_file(self.folder / _PROBE)["logits"]
            for index, layer in enumerate(layers):
                layer.take(_read(self.folder / str(index)))
            with suppress(OSError):
                os.utime(self.folder)
            return torch.equal(probe(), wanted)
        except _FAILURES:
            return False

    def save(self, layers: Sequence[Rounding], probe: Callable[[], Tensor]) -> None:
        with suppress(*_FAILURES):  # The disk is full or read-only, or another process does the same.
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            self._make_room()
            if shutil.disk_usage(self.folder.parent).free < self.size + _SPARE_BYTES:
                return
            with replacing(self.folder) as draft:
                draft.mkdir()
                for index, layer in enumerate(layers):
                    _write(layer.layer, draft / str(index))
                save_file({"logits": probe()}, draft / _PROBE)

    def _make_room(self) -> None:
        total, others = self.size, set(self.folder.parent.glob(_ENTRIES)) - {self.folder}
        for other in sorted(others, key=os.path.getmtime, reverse=True):
            total += sum(path.stat().st_size for path in other.rglob("*.*"))
            if total > _MOST_BYTES:
                shutil.rmtree(other, ignore_errors=True)


def _write(layer: Int8Linear, stem: Path) -> None:
    """The matrix has a file of its own, so that it is aligned in memory once that is mapped."""
    stored = layer.stored()
    stem.with_suffix(".int8").write_bytes(stored.pop("data").numpy().data)
    save_file(stored, stem.with_suffix(".safetensors"))


def _read(stem: Path) -> Int8Linear:
    path = stem.with_suffix(".int8")
    data = torch.from_file(str(path), shared=False, size=path.stat().st_size, dtype=torch.int8)
    return Int8Linear.restore(load_file(stem.with_suffix(".safetensors")) | {"data": data})
