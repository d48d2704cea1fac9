"""An answer as a task understands it. Two answers are equal if they say the same."""

from dataclasses import dataclass, field
from fractions import Fraction

Value = Fraction | str  # Whatever is no number is text, in the one spelling that its task gives it.


@dataclass(frozen=True)
class Part:
    """One thing that a question asks for."""

    value: Value
    unit: str | None = None
    name: str | None = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Answer:
    """A row of parts for each solution; an equation may have several. With none, there is no answer."""

    solutions: tuple[tuple[Part, ...], ...] = ()
    is_ordered: bool = True  # whether the parts must stand in the order asked

    @classmethod
    def of(cls, *parts: Part) -> "Answer":
        return cls((parts,))

    @property
    def numbers(self) -> list[Fraction]:
        return [part.value for parts in self.solutions for part in parts if isinstance(part.value, Fraction)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> frozenset[tuple[tuple[str, str], ...]]:
        rows = ([(repr(part.value), part.unit or "") for part in parts] for parts in self.solutions)
        return frozenset(tuple(row if self.is_ordered else sorted(row)) for row in rows)


@dataclass(frozen=True)
class Stated:
    """An answer as a solution's last line states it, with names and units."""

    answer: Answer
    choice: str | None = None  # the letter of the question's option
    reason: str | None = None  # why there is no answer
    is_exact: bool = True
    is_supported: bool = True  # whether the tool gave its numbers, and its option is one of the question's
