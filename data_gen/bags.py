"""Draws of letters from a bag, distributed as in DeepMind's Mathematics Dataset."""

import hashlib
import string
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from math import factorial, inf, perm, prod
from random import Random
from typing import Literal

Side = Literal["train", "test", "any"]


@dataclass(frozen=True)
class Limits:
    distinct: tuple[int, ...] = (1, 2, 3, 4, 5, 6)  # the number of different letters is one of these
    least: int = 1  # letters in the bag
    total: int = 20
    per_distinct: int = 10  # the bag holds at most this many letters for each different one
    trivial: float = 0.1  # the share of draws that may have probability 0 or 1
    absent: float = 0.0  # the share of draws that may want a letter which the bag lacks
    outcomes: float = 200_000  # an event of more is drawn again


DEEPMIND = Limits()
# DeepMind's bags seldom hold one letter more than 12 times, so those counts are learnt last.
WIDE = Limits(
    (1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 8), total=40, per_distinct=40, trivial=0.5, absent=0.3, outcomes=inf
)


@dataclass(frozen=True)
class Draw:
    bag: dict[str, int]
    letters: str  # the wanted letters
    ordered: bool  # whether they must come in that order

    @cached_property
    def wanted(self) -> dict[str, int]:
        return {letter: self.letters.count(letter) for letter in self.letters}

    @property
    def orders(self) -> int:
        """How many sequences of letters the event allows."""
        if self.ordered:
            return 1
        return factorial(len(self.letters)) // prod(map(factorial, self.wanted.values()))

    @cached_property
    def probability(self) -> Fraction:
        ways = prod(perm(self.bag.get(letter, 0), count) for letter, count in self.wanted.items())
        return Fraction(self.orders * ways, perm(sum(self.bag.values()), len(self.letters)))


@cache
def side_of(counts: tuple[int, ...]) -> Side:
    """DeepMind's split. Any other rule would put the bags of its test files into training."""
    digest = hashlib.md5(str(sorted(counts)).encode(), usedforsecurity=False).hexdigest()
    return "test" if int(digest, 16) % 2 else "train"


def sample_draw(
    rng: Random, ordered: bool, draws: tuple[int, int], side: Side, limits: Limits = DEEPMIND
) -> Draw:
    may_be_trivial = rng.random() < limits.trivial
    while True:
        size = rng.randint(*draws)
        bag = _sample_bag(rng, size, side, limits)
        choices = list(bag)
        if rng.random() < limits.absent:
            choices.append(rng.choice([c for c in string.ascii_lowercase if c not in bag]))
        if ordered:
            letters = "".join(rng.choices(choices, k=size))
        else:
            counts = _composition(rng, size + len(choices), len(choices))
            letters = "".join(c * (n - 1) for c, n in zip(choices, counts, strict=True))
        draw = Draw(bag, letters, ordered)
        outcomes = draw.orders * prod(bag.get(letter, 0) for letter in letters)
        if outcomes <= limits.outcomes and (may_be_trivial or 0 < draw.probability < 1):
            return draw


def _sample_bag(rng: Random, least: int, side: Side, limits: Limits) -> dict[str, int]:
    while True:
        distinct = rng.choice(limits.distinct)
        most = min(limits.total, distinct * limits.per_distinct)
        if (fewest := max(distinct, least, limits.least)) > most:
            continue
        total = rng.randint(fewest, most)
        counts = _composition(rng, total, distinct)
        if side in ("any", side_of(tuple(sorted(counts)))):
            return dict(zip(rng.sample(string.ascii_lowercase, distinct), counts, strict=True))


def _composition(rng: Random, total: int, parts: int) -> list[int]:
    """Positive integers that sum to `total`, uniform over all such lists."""
    cuts = sorted(rng.sample(range(1, total), parts - 1))
    return [end - start for start, end in pairwise([0, *cuts, total])]
