"""Writes files whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lightning_calc.errors import InputError
from lightning_calc.reading import (  # noqa: F401
    decode,
    numbered_lines,
    parse_json,
    read_bytes,
    read_json,
    read_stream,
)


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, which takes the place of `path` on success."""
    named, path = path, path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}-", dir=path.parent))
    draft, old = scratch / "new", scratch / "old"
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(old)
        draft.replace(path)
    except OSError as error:
        if error.errno and (not error.filename or str(scratch) in str(error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(named)) from None  # as on a full disk
        raise
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)


def check_replaceable(folder: Path, own: set[str], what: str) -> None:
    """Refuses to replace a folder that holds anything but the entries that we write there."""
    if folder.exists() and not (folder.is_dir() and {entry.name for entry in folder.iterdir()} <= own):
        raise InputError(f"{folder} exists and is not just {what}; choose another folder")
