"""Imports the optional Hugging Face libraries, and finds and loads a pretrained model's files."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from lightning_calc.errors import InputError

SAFE_WEIGHTS = ("*.safetensors",)  # Weights in any other form are pickles.
_OTHER_FILES = ["*.json", "*.txt", "*.model"]
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def import_extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise InputError(
            "a pretrained model needs the `pretrained` extra: pip install transformers peft"
        ) from None


@contextmanager
def offline_transformers() -> Iterator[ModuleType]:
    """Left online, transformers fetches kernels and sends a model's name to a conversion service."""
    transformers, hub = import_extra("transformers"), import_extra("huggingface_hub")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    before, vars(hub.constants)["HF_HUB_OFFLINE"] = hub.constants.HF_HUB_OFFLINE, True
    try:
        yield transformers
    finally:
        vars(hub.constants)["HF_HUB_OFFLINE"] = before


def load_pretrained(kind: str, folder: Path, about: str, **options: Any) -> Any:
    """`kind` names one of transformers' classes. It would fill in missing weights at random."""
    is_model = kind.startswith("AutoModel")
    options |= {"output_loading_info": True, "ignore_mismatched_sizes": True} if is_model else {}
    with offline_transformers() as transformers:
        try:
            loaded = getattr(transformers, kind).from_pretrained(folder, trust_remote_code=False, **options)
        except Exception as error:  # a damaged file raises its own library's kind of error
            raise InputError(f"cannot load {about}: {str(error).strip().splitlines()[0]}") from None
    if not is_model:
        return loaded
    model, report = loaded
    unusable = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
    if needed := sorted(name for name in unusable if not name.startswith("pooler.")):  # We use no pooler.
        raise InputError(
            f"cannot load {about}: {len(needed)} of its weights are missing or have another shape, "
            f"such as {needed[0]}"
        )
    return model


def locate(
    name: str, revision: str | None, weights: tuple[str, ...] = SAFE_WEIGHTS
) -> tuple[Path, str, str | None]:
    """The folder with a model's files, and the name and revision by which to find the same files again.

    Of the patterns for `weights`, the first that the model has is downloaded.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder, str(folder.resolve()), None
    if not _HUB_ID.fullmatch(name):
        raise InputError(
            f"there is no folder {name}; if the model has moved, put it back or name its new place"
        )
    hub = import_extra("huggingface_hub")
    try:
        folder = _cached(hub, name, revision, weights) or _download(hub, name, revision, weights)
    except InputError:
        raise
    except Exception as error:  # the Hub's client raises the errors of several network libraries
        cause = error.__cause__ or error if isinstance(error, hub.errors.DryRunError) else error
        if refusal := _refusal(hub, cause, name, revision):
            raise InputError(refusal) from None
        if revision or not (latest := _latest_cached(hub, name, weights)):
            said = " ".join(str(cause).split())[:150]
            raise InputError(
                f"{name} is neither a folder nor in Hugging Face's cache, and cannot be downloaded ({said}). "
                f"Try again with a network, or run `hf download {name}` elsewhere and copy "
                f"{hub.constants.HF_HUB_CACHE} here"
            ) from None
        folder = latest
    return folder, name, folder.name


def _snapshot(hub: ModuleType, name: str, revision: str | None, weights: str, **options: bool) -> Any:
    wanted = {"allow_patterns": [*_OTHER_FILES, weights], "ignore_patterns": ["*/*"]}
    return hub.snapshot_download(name, revision=revision, **wanted, **options)


def _cached(hub: ModuleType, name: str, revision: str | None, weights: tuple[str, ...]) -> Path | None:
    for pattern in weights:
        with suppress(OSError, ValueError):
            if any(
                (folder := Path(_snapshot(hub, name, revision, pattern, local_files_only=True))).glob(pattern)
            ):
                return folder
    return None


def _latest_cached(hub: ModuleType, name: str, weights: tuple[str, ...]) -> Path | None:
    """A download by commit leaves no note of the branch, so the Hub's client does not find it offline."""
    snapshots = Path(hub.constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}").glob("snapshots/*")
    commits = sorted(snapshots, key=lambda folder: -folder.stat().st_mtime)
    return next(filter(None, (_cached(hub, name, commit.name, weights) for commit in commits)), None)


def _download(hub: ModuleType, name: str, revision: str | None, weights: tuple[str, ...]) -> Path:
    for pattern in weights:
        hub.utils.disable_progress_bars()
        files = _snapshot(hub, name, revision, pattern, dry_run=True)
        if any(Path(file.filename).match(pattern) for file in files):
            if size := sum(file.file_size or 0 for file in files if file.will_download):
                print(f"Downloading {name}, about {size / 1e6:,.0f} MB. This happens once.", file=sys.stderr)
                hub.utils.enable_progress_bars()
            return Path(_snapshot(hub, name, revision, pattern))
    raise InputError(f"{name} has no weights named {' or '.join(weights)}")


def _refusal(hub: ModuleType, error: BaseException, name: str, revision: str | None) -> str | None:
    """What the Hub has answered, if it was reached."""
    if isinstance(error, hub.errors.GatedRepoError):
        return f"{name} is gated: accept its terms on its Hugging Face page, and run `hf auth login`"
    if isinstance(error, hub.errors.RevisionNotFoundError):
        return f"{name} has no revision {revision}"
    if isinstance(error, hub.errors.RepositoryNotFoundError | hub.errors.HFValidationError):
        return (
            f"{name} is neither a folder nor a model on Hugging Face; check its spelling, "
            "or run `hf auth login` if it is private"
        )
    return None
