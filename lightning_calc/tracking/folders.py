"""A run takes its folder for itself: it shares it with no running command, and replaces no one's files."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Literal

import yaml
from filelock import FileLock, Timeout

from lightning_calc.errors import InputError, check_format
from lightning_calc.files import write_json, write_text
from lightning_calc.inference import storage
from lightning_calc.reading import decode, read_bytes, read_json
from lightning_calc.training.processes import say

FORMAT_VERSION = 1
MANIFEST = "run.json"

Kind = Literal["fit", "evaluation", "cross-validation", "series of seeds"]

_LOCK = ".lightning-calc.lock"
_CONFIG = "config.yaml"
_OUTPUTS = ("metrics.csv", "results.json", "predictions.jsonl", "hparams.yaml")
_CROSSVAL_SETTINGS = {"seed_everything", "model", "data", "reinforce", "length"}
_NAMES = {
    "fit": (_CONFIG, *_OUTPUTS),
    "evaluation": (_CONFIG, *_OUTPUTS),
    "cross-validation": ("settings.json", "summary.json", "predictions.jsonl"),
    "series of seeds": ("settings.json", "summary.json"),
}


def manifest(folder: Path) -> dict[str, Any]:
    """Empty unless a run has written it."""
    found = _mapping(folder / MANIFEST)
    if found.get("written_by") != "lightning-calc":
        return {}
    check_format(found.get("format_version"), FORMAT_VERSION, folder)
    return found


def kind_of(folder: Path) -> Kind | None:
    """Folders from before the manifest are known by their files."""
    if found := manifest(folder):
        return found.get("kind")
    if _mapping(folder / "settings.json").keys() == _CROSSVAL_SETTINGS:
        return "cross-validation"
    config = _mapping(folder / _CONFIG)
    # A user's own config may be a copy of a run's, but then no output lies beside it.
    if {"trainer", "checkpoint_every", "reinforce", "wandb"} <= config.keys() and "run_dir" not in config:
        if storage.checkpoints_in(folder) or "train/lr" in _first_line(folder / "metrics.csv"):
            return "fit"
        if '"gold_answer"' in _first_line(folder / "predictions.jsonl"):
            return "evaluation"
    return None


def check(folder: Path, kind: Kind) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; choose another --run_dir")
    if (found := kind_of(folder)) is None:
        for path in (folder / name for name in (MANIFEST, *_NAMES[kind])):
            if os.path.lexists(path):
                raise InputError(f"{path} is not a run's, and would be replaced; choose another --run_dir")
    elif found != kind:
        raise InputError(f"{folder} holds an earlier {found}; choose another --run_dir")


@contextmanager
def claimed(folder: Path, kind: Kind, job: str | None = None, wait: bool = False) -> Iterator[None]:
    """The system releases the lock if the process dies. `job` lets a requeued job find its folder."""
    check(folder, kind)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=wait)
    except Timeout:
        raise InputError(f"another run is using {folder}; wait for it or choose another --run_dir") from None
    with lock:
        record(folder, written_by="lightning-calc", format_version=FORMAT_VERSION, kind=kind, job=job)
        yield


def record(folder: Path, **facts: Any) -> None:
    """Adds to the manifest."""
    write_json(folder / MANIFEST, manifest(folder) | facts)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    """A config that the user has edited since the last run wrote it is kept under another name."""
    path, found, text = folder / _CONFIG, manifest(folder), yaml.safe_dump(config, sort_keys=False)
    if path.is_file() and (earlier := path.read_text("utf-8", "replace")) != text:
        # Without a digest, as in older folders, only comments and layout give an edit away.
        written = found.get("config_sha256") or _digest(yaml.safe_dump(_mapping(path), sort_keys=False))
        if _digest(earlier) != written:
            names = (folder / f"config-edited-{number}.yaml" for number in count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            say(f"{path} was edited, and is kept as {kept.name}")
    write_text(path, text)
    record(folder, config_sha256=_digest(text))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _first_line(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open(errors="replace") as file:
        return file.readline(100_000)


def _mapping(path: Path) -> dict[str, Any]:
    """The file may be anyone's, so whatever is no mapping counts as an empty one."""
    if not path.is_file():
        return {}
    try:
        found = read_json(path) if path.suffix == ".json" else yaml.safe_load(decode(read_bytes(path), path))
    except (ValueError, RecursionError, yaml.YAMLError):
        return {}
    return found if isinstance(found, dict) else {}
