"""Tells whether two fits read the same problems."""

import hashlib
from collections.abc import Iterable

import datasets
import pyarrow as pa
import pyarrow.compute as pc

_ROWS = 50_000  # joined at once


def fingerprint(splits: Iterable[datasets.Dataset]) -> str:
    """Depends on the problems and their order, and not on where or in which chunks they are stored."""
    digest = hashlib.sha256()
    for split in splits:
        for table in split.with_format("arrow").iter(_ROWS):
            for name in "question", "answer", "steps", "equations":
                column = table[name].combine_chunks()
                texts = pc.binary_join(column, "\n") if name == "steps" else column
                rows = pa.ListArray.from_arrays([0, len(texts)], texts.fill_null(""))
                digest.update(pc.binary_join(rows, "\0")[0].as_buffer())
        digest.update(b"\1")
    return digest.hexdigest()
