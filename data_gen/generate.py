"""Runs a generator in parallel. Each chunk has its own seed, so the workers do not change the data."""

import signal
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

from tqdm import tqdm

from lightning_calc.text.problem import Problem

Generator = Callable[[Random, str, int], Problem]  # given the split and the problem's index in it

_CHUNK = 2000


def generate(
    generator: Generator,
    counts: Mapping[str, int],
    seed: int,
    workers: int,
    folder: Path,
    origin: Mapping[str, Any],
) -> None:
    from lightning_calc.data import stored  # slow to import, and the workers do not need it

    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool, tqdm(total=sum(counts.values()), unit=" problems", unit_scale=True, delay=1) as progress:

        def chunks(split: str, count: int) -> Iterator[list[dict[str, Any]]]:
            starts = range(0, count, _CHUNK)
            window = 16 * workers  # bounds the memory that finished chunks take while they wait
            for first in range(0, len(starts), window):
                work = partial(_chunk, generator, seed, split, count)
                for rows in pool.map(work, starts[first : first + window]):
                    progress.update(len(rows))
                    yield rows

        stored.write(folder, {split: chunks(split, count) for split, count in counts.items()}, origin)


def _chunk(generator: Generator, seed: int, split: str, count: int, start: int) -> list[dict[str, Any]]:
    rng = Random(f"{seed}/{split}/{start}")
    return [generator(rng, split, index).to_row() for index in range(start, min(start + _CHUNK, count))]
