"""Starts word vectors from a GloVe text file."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from lightning_calc.errors import InputError


def start_from_glove(file: str, words: Sequence[str], table: Tensor) -> None:
    if not (path := Path(file).expanduser()).is_file():
        raise InputError(f"{path}: no such file; put GloVe there, or pass --model.glove PATH or null")
    print(f"GloVe has {load_glove(path, words, table):,} of the {len(words):,} words")


@torch.no_grad()
def load_glove(path: Path, words: Sequence[str], table: Tensor) -> int:
    """Fills the rows of `table` whose lower-case `words` the file has, and returns how many.

    The 840B file is cased and sorted by frequency, so each word takes its first spelling.
    """
    size = table.size(1)
    missing = {word: row for row, word in enumerate(words)}
    table.normal_(std=0.4)  # about the spread of GloVe's own values
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for number, line in enumerate(file, 1):
            if number > 1 and line.partition(" ")[0].lower() not in missing:
                continue
            word, *values = line.rstrip().rsplit(" ", size)  # some tokens, such as ". . .", hold spaces
            try:
                vector = torch.tensor([float(value) for value in values]).view(size)
                if number == 1 and " " in word:
                    raise ValueError
            except (ValueError, RuntimeError):
                raise InputError(f"{path}, line {number}: expected a word and {size} numbers") from None
            if word.lower() in missing:
                table[missing.pop(word.lower())] = vector
    if len(missing) == len(words):
        raise InputError(f"{path}: holds none of the training words")
    return len(words) - len(missing)
