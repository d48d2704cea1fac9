"""Batches of problems. Each process of a distributed run takes its own share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lightning_calc.text.problem import Problem

_POOL = 50  # batches that are sorted by length together


class Problems(Protocol):
    def __len__(self) -> int: ...

    def take(self, indices: Sequence[int]) -> list[Problem]: ...


@dataclass(frozen=True)
class Share:
    rank: int = 0
    processes: int = 1


class TrainingLoader:
    """Shuffled batches of similar length. A batch depends only on the seed and on how many came before."""

    def __init__(self, problems: Problems, batch_size: int, seed: int, share: Share) -> None:
        self.problems, self.batch_size, self.seed, self.share = problems, batch_size, seed, share
        self.served = 0

    def __len__(self) -> int:
        # All processes must take equally many steps, so up to `processes - 1` problems sit an epoch out.
        return -(-(len(self.problems) // self.share.processes) // self.batch_size)

    def __iter__(self) -> Iterator[list[Problem]]:
        epoch, done = divmod(self.served, len(self))
        order = np.random.default_rng([self.seed, epoch]).permutation(len(self.problems))
        own = order[self.share.rank :: self.share.processes][: len(order) // self.share.processes]
        for pool in range(done // _POOL, -(-len(self) // _POOL)):
            size = _POOL * self.batch_size
            batches = self._by_length(self.problems.take(own[pool * size : (pool + 1) * size].tolist()))
            shuffled = np.random.default_rng([self.seed, epoch, pool]).permutation(len(batches))
            for index in shuffled[max(0, done - pool * _POOL) :]:
                self.served += 1
                yield batches[index]

    def state_dict(self) -> dict[str, int]:
        return {"served": self.served}

    def load_state_dict(self, state: dict[str, int]) -> None:
        self.served = state["served"]

    def _by_length(self, problems: list[Problem]) -> list[list[Problem]]:
        problems.sort(key=_length)
        return [problems[i : i + self.batch_size] for i in range(0, len(problems), self.batch_size)]


class EvaluationLoader:
    """Every problem exactly once, and in the batches that one process would have, so that scores are equal.

    The processes take batches in turn. They must take equally many, so a last one may be empty.
    """

    def __init__(self, problems: Problems, batch_size: int, share: Share) -> None:
        self.problems, self.batch_size, self.share = problems, batch_size, share

    def __len__(self) -> int:
        return -(-len(self.problems) // (self.batch_size * self.share.processes))

    def __iter__(self) -> Iterator[list[Problem]]:
        for turn in range(len(self)):
            start = (turn * self.share.processes + self.share.rank) * self.batch_size
            rows = range(start, min(start + self.batch_size, len(self.problems)))
            yield self.problems.take(rows) if rows else []


def _length(problem: Problem) -> int:
    """Most of the work is in a word problem's question, and otherwise in the steps."""
    if problem.equations:
        return len(re.findall(r"[^\W\d]+|\d{1,3}|\S", problem.question))
    return sum(len(step.text) for step in problem.steps)
