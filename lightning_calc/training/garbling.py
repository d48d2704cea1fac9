"""Swaps a word of some training questions for random letters, so that a model learns to pass over it.

A word that training never shows, such as "five", is spelled out, and would be taken for letters of the bag.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from lightning_calc.errors import InputError
from lightning_calc.text.problem import Problem
from lightning_calc.training.loaders import Problems

_SHARE = 0.25


class Garbled:
    """What happens to a problem depends on its index alone, so a resumed run sees the same."""

    def __init__(self, problems: Problems, pattern: str) -> None:
        self.problems = problems
        try:
            self.pattern = re.compile(pattern, re.IGNORECASE)
        except re.error as error:
            raise InputError(f"data.garble is no regular expression: {error}") from None

    def __len__(self) -> int:
        return len(self.problems)

    def take(self, indices: Sequence[int]) -> list[Problem]:
        return list(map(self._garbled, self.problems.take(indices), indices))

    def _garbled(self, problem: Problem, index: int) -> Problem:
        if (rng := Random(index)).random() >= _SHARE:
            return problem
        letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 5)))
        return replace(problem, question=self.pattern.sub(letters, problem.question))
