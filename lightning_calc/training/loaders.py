"""Batches of problems, which the module encodes. Each process of a distributed run takes its own share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import datasets
import numpy as np

from lightning_calc.model.backbone import estimated_length
from lightning_calc.model.batch import Batch
from lightning_calc.text.problem import Problem

_POOL = 50  # batches that are sorted by length together


class TargetBatch(Batch):
    """Its problems' steps are already those that the model is to write."""


class Problems(Protocol):
    def __len__(self) -> int: ...

    def take(self, indices: Sequence[int]) -> list[Problem]: ...


@dataclass
class Listed:
    problems: list[Problem]

    def __len__(self) -> int:
        return len(self.problems)

    def take(self, indices: Sequence[int]) -> list[Problem]:
        return [self.problems[index] for index in indices]


@dataclass
class Stored:
    """Rows stay memory-mapped until they are taken."""

    rows: datasets.Dataset
    limit: int | None

    def __len__(self) -> int:
        return min(len(self.rows), self.limit or len(self.rows))

    def take(self, indices: Sequence[int]) -> list[Problem]:
        return [Problem.from_row(row) for row in self.rows.with_format("arrow")[indices].to_pylist()]


@dataclass(frozen=True)
class Shard:
    rank: int = 0
    processes: int = 1


class TrainingLoader:
    """Shuffled batches of similar length. A batch depends only on the seed and on how many came before."""

    def __init__(
        self,
        problems: Problems,
        batch_size: int,
        seed: int,
        shard: Shard,
        length: Callable[[Problem], int] = estimated_length,
    ) -> None:
        self.problems, self.batch_size, self.seed, self.shard = problems, batch_size, seed, shard
        self.length, self.served = length, 0
        self.limit: int | float = 1.0  # the batches of an epoch that the trainer takes, or their share
        self.repeat = False  # serve the first epoch again and again

    def __len__(self) -> int:
        # All processes must take equally many steps, so up to `processes - 1` problems sit an epoch out.
        return -(-(len(self.problems) // self.shard.processes) // self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        taken = min(len(self), self.limit if isinstance(self.limit, int) else int(len(self) * self.limit))
        epoch, done = divmod(self.served, taken)
        epoch = 0 if self.repeat else epoch
        order = np.random.default_rng([self.seed, epoch]).permutation(len(self.problems))
        own = order[self.shard.rank :: self.shard.processes][: len(order) // self.shard.processes]
        for pool in range(done // _POOL, -(-taken // _POOL)):
            size = _POOL * self.batch_size
            batches = self._by_length(self.problems.take(own[pool * size : (pool + 1) * size].tolist()))
            shuffled = np.random.default_rng([self.seed, epoch, pool]).permutation(len(batches))
            for index in shuffled[max(0, done - pool * _POOL) : taken - pool * _POOL]:
                self.served += 1
                yield TargetBatch(batches[index])

    def state_dict(self) -> dict[str, int]:
        return {"served": self.served}

    def load_state_dict(self, state: dict[str, int]) -> None:
        self.served = state["served"]

    def _by_length(self, problems: list[Problem]) -> list[list[Problem]]:
        problems.sort(key=self.length)
        return [problems[i : i + self.batch_size] for i in range(0, len(problems), self.batch_size)]


class EvaluationLoader:
    """Every problem exactly once, and in the batches that one process would have, so that scores are equal.

    The processes take batches in turn. They must take equally many, so a last one may be empty.
    """

    def __init__(self, problems: Problems, batch_size: int, shard: Shard) -> None:
        self.problems, self.batch_size, self.shard = problems, batch_size, shard

    def __len__(self) -> int:
        return -(-len(self.problems) // (self.batch_size * self.shard.processes))

    def __iter__(self) -> Iterator[Batch]:
        for turn in range(len(self)):
            start = (turn * self.shard.processes + self.shard.rank) * self.batch_size
            rows = range(start, min(start + self.batch_size, len(self.problems)))
            yield Batch(self.problems.take(rows) if rows else [])
