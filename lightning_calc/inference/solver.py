"""The Python interface, which `lightning-calc solve` also uses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from lightning_calc.decoding.ranking import Verdict
from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import MAX_BEAM, Reasoner
from lightning_calc.text import marks
from lightning_calc.text.numbers import COMMA_DECIMAL
from lightning_calc.text.problem import Step
from lightning_calc.text.targets import Direction

_ROWS = 256  # hypotheses searched at once


@dataclass(frozen=True)
class Solution:
    """The result for one question. docs/solving.md describes the fields."""

    question: str
    steps: list[str] = field(default_factory=list)
    answer: str | None = None
    status: str = "refused"
    confidence: float = 0.0
    calculated: list[str | None] = field(default_factory=list)
    reason: str | None = None
    top: list[dict[str, Any]] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Solver:
    """Answers questions with a trained model. Make one with `Solver.load`."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner

    @classmethod
    def load(cls, model: str | Path = "probability") -> "Solver":
        """Opens a bundled model by its name, an exported folder or a checkpoint."""
        return cls(storage.load(model))

    def solve(
        self, questions: str | Iterable[str], beam: int | None = None, top: int = 0, scope: bool = True
    ) -> list[Solution]:
        """One solution for each question, in order.

        Args:
            beam: Overrides the model's own beam width.
            top: List so many of the beam's solutions. The beam is widened to that, unless it is given.
            scope: Refuse questions outside the model's task and range.
        """
        return list(self.stream(questions, beam, top, scope))

    def stream(
        self, questions: str | Iterable[str], beam: int | None = None, top: int = 0, scope: bool = True
    ) -> Iterator[Solution]:
        """Like `solve`, but yields the solutions batch by batch."""
        if not 0 <= top <= MAX_BEAM:
            raise InputError(f"top must be from 0 to {MAX_BEAM}, not {top}")
        decoding = self._reasoner.decoding
        width = max(decoding.beam, top) if beam is None else beam
        reasoner = replace(self._reasoner, decoding=replace(decoding, beam=width))
        waiting = iter([questions] if isinstance(questions, str) else questions)
        while batch := list(islice(waiting, max(1, _ROWS // width))):
            reasons = [reasoner.fault(q) or (out_of_scope(reasoner, q) if scope else None) for q in batch]
            asked = [question for question, reason in zip(batch, reasons, strict=True) if not reason]
            verdicts = iter(reasoner.solve(asked))
            for question, reason in zip(batch, reasons, strict=True):
                yield (
                    Solution(question, reason=reason)
                    if reason
                    else solution(question, next(verdicts), top=top)
                )


def out_of_scope(reasoner: Reasoner, question: str) -> str | None:
    if reasoner.writes_equations and (found := COMMA_DECIMAL.search(question)):
        return f"{found[0]} may be one number or two; write {found[1]}.{found[2]} or {found[1]}, {found[2]}"
    return reasoner.scope.fault(question, reasoner.tokenizer.tokens) if reasoner.scope else None


def solution(question: str, verdict: Verdict, direction: Direction | None = None, top: int = 0) -> Solution:
    best = verdict.best(direction)
    steps, calculated = _lines(best.steps)
    listed = [
        {
            "steps": _lines(candidate.steps)[0],
            "answer": candidate.answer,
            "status": candidate.status,
            "score": round(candidate.score, 4),
            "direction": candidate.direction,
            "equivalent": candidate.values == best.values is not None,
        }
        for candidate in (verdict.ranked()[:top] if top else ())
    ]
    return Solution(
        question, steps, best.answer, best.status, round(verdict.confidence, 4), calculated, top=listed
    )


def _lines(steps: Sequence[Step]) -> tuple[list[str], list[str | None]]:
    """The lines as people read them, and the calculator's results in each.

    A reference is replaced by the result that it stands for, and prose is joined up again.
    """
    values: dict[str, str] = {}
    lines: list[str] = []
    results: list[list[str]] = []
    for step in steps:
        if not (lines and step.text.startswith(marks.CLOSE)):
            lines.append("")
            results.append([])
        expression = "" if step.result is None else marks.expression_of(str(step))
        lines[-1] += str(step).removesuffix(expression)
        lines[-1] += re.sub(r"#\d+", lambda match: values.get(match[0], match[0]), expression)
        if step.result:
            values[f"#{len(values) + 1}"] = step.result if step.result.isdigit() else f"({step.result})"
            results[-1].append(step.result)
    return lines, ["; ".join(own) or None for own in results]
