"""Chooses among the solutions that the decoders found."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from lightning_calc.symbolic.answers import parse_answer
from lightning_calc.text.problem import Step
from lightning_calc.text.targets import Direction, Target

Vote = Literal["score", "answer"]


@dataclass(frozen=True)
class Candidate:
    steps: list[Step]
    answer: str | None
    status: str
    score: float
    direction: Direction
    target: Target | None = None  # its tokens

    @property
    def values(self) -> object:
        """Equal for answers that differ only in order."""
        return self.answer and frozenset(tuple(sorted(values)) for values in parse_answer(self.answer))


@dataclass(frozen=True)
class Verdict:
    """All that the search found for one question."""

    candidates: list[Candidate]
    vote: Vote = "score"
    plausibility: float = 0.0

    def best(self, direction: Direction | None = None) -> Candidate:
        running = [c for c in self.candidates if direction in (None, c.direction)]
        if self.vote == "score":
            return max(running, key=lambda c: c.score)
        support: dict[object, float] = defaultdict(float)
        for candidate in running:
            if candidate.answer is not None:
                support[candidate.values] += math.exp(
                    candidate.score - self.plausibility * _oddness(candidate.answer)
                )
        return max(running, key=lambda c: (support.get(c.values, -1.0), c.score))

    def ranked(self) -> list[Candidate]:
        """By score, with those that give the winning answer first."""
        winner = self.best().values
        return sorted(self.candidates, key=lambda c: (c.values != winner, -c.score))

    @property
    def confidence(self) -> float:
        """The probability of the solutions that give the winning answer, averaged over the decoders."""
        winner = self.best().values
        mass = sum(math.exp(c.score) for c in self.candidates if c.values == winner is not None)
        return min(1.0, mass / len({c.direction for c in self.candidates}))


def _oddness(answer: str) -> float:
    """People set problems so that the answers come out positive and round; wrong equations seldom do."""
    values = [value for solution in parse_answer(answer) for value in solution]
    denominator = math.lcm(*(value.denominator for value in values))
    uneven = 0.0 if denominator == 1 else 0.5 if 100 % denominator == 0 else 1.0
    return uneven + any(value <= 0 for value in values)
