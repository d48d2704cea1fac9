"""A problem while it is drawn: its sentences, their steps, and the random numbers in them.

The `size` of a number is the decimal logarithm of how many values it may take, so roughly its digits.
DeepMind calls that entropy.
"""

import hashlib
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import NamedTuple

from data_gen.bags import Side
from lightning_calc.text.problem import Step

MAX_QUESTION_LENGTH = 160
MAX_ANSWER_LENGTH = 30
COMPOSED = (1, 3)  # the least and the most definitions of a composed question

# The type of a value decides how it is written, and which sentences may define it.
Value = int | Fraction | Decimal

_LETTERS = "abcdfghijklmnopqrstuvwxyz"  # The data set leaves out e.
_SPAN = re.compile(r"\[(.*?)\]")


class Unfit(Exception):
    """This draw is not like the data set's problems, so another is needed."""


class Wording(NamedTuple):
    sentence: str
    call: str


def wordings(**sentences: str | Sequence[str]) -> list[Wording]:
    """The sentences of each call. Their parts in square brackets are its arguments, in that order.

    No step can therefore ask the network for more than the choice of a call and of its spans.
    """
    return [
        Wording(_SPAN.sub(r"\1", sentence), f"{name}({', '.join(_SPAN.findall(sentence))})")
        for name, each in sentences.items()
        for sentence in ([each] if isinstance(each, str) else each)
    ]


def written(value: Value) -> str:
    # Adding zero turns -0 into 0.
    return f"{value.normalize() + 0:f}" if isinstance(value, Decimal) else str(value)


class Draft:
    """A question takes `extra` definitions besides. It shares the problem's `size` evenly with them."""

    def __init__(self, rng: Random, size: float, extra: int, side: Side) -> None:
        self.rng, self.size, self.extra, self.side = rng, size / (1 + extra), extra, side
        self.letters = list(_LETTERS)
        self.question = ""
        self.steps: list[Step] = []

    def say(self, choices: Sequence[Wording], result: object, **fields: object) -> None:
        """Adds a sentence, and the step that has this `result`."""
        sentence, call = self.rng.choice(choices)
        self.question = f"{self.question} {sentence.format_map(fields)}".lstrip()
        if len(self.question) > MAX_QUESTION_LENGTH:
            raise Unfit
        # A network reads two spaces as one.
        self.steps.append(Step(call.format_map(fields).replace("  ", " "), str(result)))

    def letter(self) -> str:
        """One that the problem has not used."""
        if not self.letters:
            raise Unfit
        return self.letters.pop(self.rng.randrange(len(self.letters)))

    def allows(self, operand: str) -> bool:
        """DeepMind's rule for parting training and test questions in modules that have few."""
        digest = hashlib.md5(operand.encode(), usedforsecurity=False).digest()
        return self.side == ("test" if digest[-1] % 2 else "train")

    def coin(self, chance: float = 0.5) -> bool:
        return self.rng.random() < chance

    def between(self, least: int, most: int) -> int:
        """As `randint`, which takes several times as long."""
        return least + int(self.rng.random() * (most - least + 1))

    def shares(self, size: float, count: int, least: float = 0) -> list[float]:
        """Splits a size at random."""
        weights = [self.rng.expovariate(1) for _ in range(count)]
        scale = size / sum(weights)
        return [max(least, weight * scale) for weight in weights]

    def spread(self, total: int, count: int) -> list[int]:
        """So many whole numbers with that sum."""
        counts = [0] * count
        for _ in range(total):
            counts[self.between(0, count - 1)] += 1
        return counts

    def natural(self, size: float, least: int = 0) -> int:
        return self.between(least, least + math.ceil(10**size))

    def integer(self, size: float) -> int:
        most = math.ceil(10**size / 2)
        return self.between(-most, most)

    def nonzero(self, size: float) -> int:
        return self.between(1, math.ceil((10**size + 1) / 2)) * (1 if self.coin() else -1)

    def fraction(self, size: float) -> Fraction:
        """Never a whole number."""
        above = self.rng.random() * size
        numerator, denominator = self.nonzero(above), self.natural(size - above, 2)
        while math.gcd(numerator, denominator) > 1:
            denominator += 1
        return Fraction(numerator, denominator)

    def decimal(self, size: float, signed: bool = True) -> Decimal:
        """Never a whole number."""
        while True:
            digits = self.nonzero(size) if signed else self.natural(size)
            places = self.between(1, max(1, math.ceil(size)))
            if digits % 10**places:
                return Decimal(digits).scaleb(-places)

    def integer_or_fraction(self, size: float) -> int | Fraction:
        return self.integer(size) if self.coin() else self.fraction(size)

    def integer_or_decimal(self, size: float) -> Decimal:
        return Decimal(self.integer(size)) if self.coin() else self.decimal(size)

    def any_number(self, size: float) -> Value:
        return self.integer_or_fraction(size) if self.coin() else self.integer_or_decimal(size)


class Module(NamedTuple):
    """`sizes` are those of DeepMind's training questions. Its extrapolation questions lie beyond them."""

    ask: Callable[[Draft], None]
    definitions: tuple[int, int] = (0, 0)
    sizes: tuple[float, float] = (3, 10)
    test_size: float = 8


def with_composed(**modules: Callable[[Draft], None]) -> dict[str, Module]:
    return {
        name + ending: Module(ask, definitions)
        for name, ask in modules.items()
        for ending, definitions in (("", (0, 0)), ("_composed", COMPOSED))
    }
