"""Imports the optional Hugging Face libraries, and finds a pretrained model's files."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from lightning_calc.errors import InputError

# Weights in any other form than safetensors are pickles, which can run code.
_FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]
_SUBFOLDERS = ["*/*"]


def import_extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise InputError(
            "a pretrained model needs the `pretrained` extra: pip install transformers peft"
        ) from None


def import_transformers() -> ModuleType:
    transformers = import_extra("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def locate(name: str, revision: str | None) -> tuple[Path, str, str | None]:
    """The folder with a model's files, and the name and revision by which to find the same files again."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder, str(folder.resolve()), None
    hub = import_extra("huggingface_hub")
    wanted = {"revision": revision, "allow_patterns": _FILES, "ignore_patterns": _SUBFOLDERS}
    try:
        folder = Path(hub.snapshot_download(name, **wanted, local_files_only=True))
        if any(folder.glob("*.safetensors")):
            return folder, name, folder.name
    except (OSError, ValueError):
        pass
    try:
        hub.utils.disable_progress_bars()
        files = hub.snapshot_download(name, **wanted, dry_run=True)
        size = sum(file.file_size or 0 for file in files if file.will_download)
        print(f"Downloading {name}, about {size / 1e6:,.0f} MB. This happens once.", file=sys.stderr)
        hub.utils.enable_progress_bars()
        folder = Path(hub.snapshot_download(name, **wanted))
    except Exception as error:  # the Hub's client raises the errors of several network libraries
        cause = " ".join(str(error).split())[:150]
        raise InputError(
            f"{name} is neither a folder nor in Hugging Face's cache, and cannot be downloaded ({cause}). "
            f"Try again with a network, or run `hf download {name}` elsewhere and copy "
            f"{hub.constants.HF_HUB_CACHE} here"
        ) from None
    return folder, name, folder.name
