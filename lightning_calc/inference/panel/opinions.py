"""The members of the panel, and what each makes of a question."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from lightning_calc.decoding.ranking import Candidate
from lightning_calc.decoding.settings import Decoding
from lightning_calc.formats import FORMATS, SolutionFormat
from lightning_calc.formats.prompt import AS_EQUATIONS
from lightning_calc.inference.model import Model
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.tasks import Task
from lightning_calc.tasks.answer import Answer
from lightning_calc.text.options import without_options
from lightning_calc.text.problem import NO_ANSWER
from lightning_calc.tools import DEFAULT_TOOL, TOOLS

SAMPLES = 4

_TEMPERATURE = 0.7
_EQUATIONS = Decoding(beam=4, max_tokens=80, grammar=True)
_MARGIN = 2.0  # Equations that fall further behind have too small a share to matter, and take many passes.
_UNFOUND = 0.05  # stands for the answers that a beam did not reach
_ROUNDING = Fraction(2, 1000)  # One solver may round to cents where another does not.


@dataclass(frozen=True)
class Opinion:
    """A member's solutions, each with its share of the member's vote. It has none if it was not asked."""

    votes: Sequence[tuple[Candidate, float]] = ()

    def share(self, answer: Answer) -> float:
        return sum(share for candidate, share in self.votes if agree(answer, candidate.meaning))

    @property
    def favourite(self) -> Candidate | None:
        answered = [(c, self.share(c.meaning)) for c, _ in self.votes if c.meaning is not None]
        return max(answered, key=lambda vote: vote[1], default=(None, 0))[0]


@dataclass(frozen=True)
class Case:
    question: str
    first: Candidate  # the worked solution that `tutor` writes first
    choice: str | None  # its option

    @classmethod
    def of(cls, question: str, first: Candidate, format: SolutionFormat) -> Self:
        stated = format.stated(question, first.steps)
        return cls(question, first, stated.choice if stated else None)

    @property
    def stem(self) -> str:
        return without_options(self.question) if self.choice else self.question

    @property
    def suits_equations(self) -> bool:
        """They give only numbers."""
        answer = self.first.meaning
        return answer is None or len(answer.numbers) == sum(map(len, answer.solutions))


def agree(answer: Answer, other: Answer | None) -> bool:
    """Units do not count. Equations give bare numbers in any order, and may give 25% as 0.25."""
    if other is None or answer == other or not (answer.numbers and other.numbers):
        return answer == other
    if len(answer.numbers) != len(other.numbers) or (other.is_ordered and _texts(answer) != _texts(other)):
        return False
    has_percent = any(part.unit in ("%", "cents") for parts in answer.solutions for part in parts)
    pairs = list(zip(_numbers(answer, other.is_ordered), _numbers(other, other.is_ordered), strict=True))
    return any(all(_is_near(a, b * scale) for a, b in pairs) for scale in (1, 100)[: 1 + has_percent])


def _texts(answer: Answer) -> list[str]:
    return [part.value for parts in answer.solutions for part in parts if isinstance(part.value, str)]


def _numbers(answer: Answer, in_order: bool) -> list[Fraction]:
    """An equation's solutions have no order, even where their parts have."""
    numbers = [n for row in sorted(Answer.of(*parts).numbers for parts in answer.solutions) for n in row]
    return numbers if in_order else sorted(numbers)


def _is_near(a: Fraction, b: Fraction) -> bool:
    return a == b or (
        a.denominator * b.denominator > 1 and abs(a - b) <= min(abs(a) * _ROUNDING, Fraction(1, 2))
    )


def equations(model: Model, cases: Sequence[Case], lead: str = "") -> list[Opinion]:
    model = replace(model, decoding=replace(model.decoding, margin=_MARGIN))
    stems = [case.stem if case.suits_equations and not model.refusal(case.stem) else "" for case in cases]
    rankings = iter(model.solve([lead + stem for stem in stems if stem]))
    asked = zip(cases, stems, strict=True)
    return [_by_probability(next(rankings).candidates, case) if stem else Opinion() for case, stem in asked]


def own_equations(tutor: Reasoner, cases: Sequence[Case]) -> list[Opinion]:
    """The same network has learnt to write bare equations, when a question asks for them."""
    format = FORMATS["equations"](Task(), TOOLS[DEFAULT_TOOL]())
    return equations(replace(tutor, format=format, decoding=_EQUATIONS, watch=None), cases, AS_EQUATIONS)


def samples(tutor: Reasoner, cases: Sequence[Case]) -> list[Opinion]:
    sampler = replace(tutor, decoding=replace(tutor.decoding, beam=SAMPLES), watch=None)
    found = sampler.candidates(list(dict.fromkeys(case.question for case in cases)), True, _TEMPERATURE)
    return [Opinion([(candidate, 1 / SAMPLES) for candidate in found[case.question]]) for case in cases]


def _by_probability(candidates: Sequence[Candidate], case: Case) -> Opinion:
    """Equations also say `none` where they cannot express a question, so that counts only as support."""
    candidates = [c for c in candidates if c.answer != NO_ANSWER or case.first.answer == NO_ANSWER]
    total = sum(math.exp(c.score) for c in candidates if c.answer) + _UNFOUND
    return Opinion([(c, math.exp(c.score) / total) for c in candidates if c.answer])


Member = Callable[[Sequence[Case]], list[Opinion]]
