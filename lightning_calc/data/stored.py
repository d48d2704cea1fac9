"""The stored form of a data set: a Hugging Face `DatasetDict` with a manifest beside it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

import datasets
import pyarrow as pa

from lightning_calc.errors import InputError, check_format
from lightning_calc.files import check_replaceable, replacing, write_json
from lightning_calc.reading import read_json
from lightning_calc.text.problem import Problem

FORMAT_VERSION = 1

_MANIFEST = "manifest.json"
_INDEX = "dataset_dict.json"
# Answers are text: Arrow has no fractions, and no integers past 64 bits.
_SCHEMA = pa.schema(
    {
        "question": pa.string(),
        "steps": pa.list_(pa.string()),
        "masked_steps": pa.list_(pa.string()),
        "answer": pa.string(),
        "group": pa.string(),
        "equations": pa.string(),
    }
)

Chunks = Iterable[list[dict[str, Any]]]


def write(folder: Path, splits: Mapping[str, Chunks], origin: Mapping[str, Any]) -> None:
    """Streams chunks of `Problem.to_row()` to disk. `origin` says how to make the data again."""
    check_replaceable(folder, _own_files(folder), "a data set")
    datasets.disable_progress_bars()
    with replacing(folder) as draft:
        # `save_to_disk` would map all rows into memory, so it only lays the folder out.
        datasets.DatasetDict({name: _stand_in() for name in splits}).save_to_disk(draft)
        counts = {name: _stream(chunks, *(draft / name).glob("*.arrow")) for name, chunks in splits.items()}
        contents = {
            "format_version": FORMAT_VERSION,
            **origin,
            "counts": counts,
            "sha256": {p.relative_to(draft).as_posix(): _sha256(p) for p in sorted(draft.glob("*/*.arrow"))},
        }
        write_json(draft / _MANIFEST, contents)
        check_replaceable(folder, _own_files(folder), "a data set")  # again, as writing can take minutes


def in_memory(problems: Iterable[Problem]) -> datasets.Dataset:
    """Unlike a data set on disk, it keeps each problem's `extra`, as JSON."""
    try:
        rows = [p.to_row() | {"extra": json.dumps(dict(p.extra), default=str)} for p in problems]
        return datasets.Dataset(pa.Table.from_pylist(rows, _SCHEMA.append(pa.field("extra", pa.string()))))
    except (AttributeError, TypeError) as error:
        raise InputError(
            f"expected `Problem`s with text as their answers and `Step`s as their steps ({error})"
        ) from None


def is_stored(path: Path) -> bool:
    return (path / _MANIFEST).is_file()


def manifest(folder: Path) -> dict[str, Any]:
    if not is_stored(folder):
        command = f"python -m data_gen {folder.name if folder.parent.name == 'data' else '--help'}"
        raise InputError(f"no data set at {folder}; to make one, run `{command}`")
    found = read_json(folder / _MANIFEST)
    check_format(found.get("format_version"), FORMAT_VERSION, folder)
    return found


def read(folder: Path) -> dict[str, datasets.Dataset]:
    found = manifest(folder)
    try:
        for name, digest in found.get("sha256", {}).items():
            if not (folder / name).is_file() or _sha256(folder / name) != digest:
                raise ValueError(f"{name[:100]} is not as it was written")
        return {name: datasets.Dataset.load_from_disk(folder / name) for name in found.get("counts", {})}
    except (AttributeError, OSError, KeyError, ValueError) as error:
        raise InputError(f"{folder}: the data set is damaged ({error}); make it again") from None


def _own_files(folder: Path) -> set[str]:
    """Those of the data set that is stored there, with the caches that `datasets` leaves beside them."""
    found = read_json(folder / _MANIFEST) if is_stored(folder) else {}
    if "format_version" not in found or not isinstance(found.get("sha256"), dict):
        return set()
    own = {_MANIFEST, _INDEX, *found["sha256"]}
    for split in {name.partition("/")[0] for name in found["sha256"]}:
        caches = [path.name for path in (folder / split).glob("cache-*.arrow")]
        own |= {f"{split}/{name}" for name in ("state.json", "dataset_info.json", *caches)}
    return own


def _stand_in() -> datasets.Dataset:
    """With a fingerprint of its own, by which `datasets` tells its caches apart."""
    return datasets.Dataset(
        pa.Table.from_pylist([Problem("", "").to_row()], _SCHEMA), fingerprint=uuid4().hex
    )


def _stream(chunks: Chunks, path: Path) -> int:
    count = 0
    with path.open("wb") as file, pa.ipc.new_stream(file, _SCHEMA) as writer:
        for rows in chunks:
            writer.write_batch(pa.RecordBatch.from_pylist(rows, schema=_SCHEMA))
            count += len(rows)
    return count


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
