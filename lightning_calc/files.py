"""Writes files whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from lightning_calc.errors import InputError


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


def check_replaceable(folder: Path, own: Collection[str], what: str) -> None:
    """Refuses to replace a folder that holds, at any depth, more than the files that we wrote there."""
    if not folder.exists():
        return
    others = (
        path
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir()) and path.relative_to(folder).as_posix() not in own
    )
    if other := next(others, None) if folder.is_dir() else folder:
        raise InputError(f"{folder} exists and is not just {what} ({other}); choose another folder")


def check_own_file(path: Path, mark: bytes, what: str) -> None:
    """Refuses to replace a file unless it is empty, or has near its start the `mark` that we write there."""
    if path.is_file():
        with path.open("rb") as file:
            if not (start := file.read(1024)) or mark in start:
                return
    if path.exists():
        raise InputError(f"{path} exists and is not {what}; delete it or choose another name")
