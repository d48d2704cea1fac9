"""The Python interface, which `lightning-calc solve` also uses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.vote import Verdict
from lightning_calc.text.problem import Step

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

    def solve(self, questions: str | Iterable[str], beam: int | None = None) -> list[Solution]:
        """One solution for each question, in order. `beam` overrides the model's own setting."""
        return list(self.stream(questions, beam))

    def stream(self, questions: str | Iterable[str], beam: int | None = None) -> Iterator[Solution]:
        """Like `solve`, but yields the solutions batch by batch."""
        reasoner = self._reasoner
        if beam is not None:
            reasoner = replace(reasoner, decoding=replace(reasoner.decoding, beam=beam))
        waiting = iter([questions] if isinstance(questions, str) else questions)
        while batch := list(islice(waiting, max(1, _ROWS // reasoner.decoding.beam))):
            for question, verdict in zip(batch, reasoner.solve(batch), strict=True):
                found = solution(question, verdict)
                yield replace(found, reason=reasoner.fault(question)) if found.status == "refused" else found


def solution(question: str, verdict: Verdict) -> Solution:
    best = verdict.best()
    return Solution(
        question,
        steps=_with_values(best.steps),
        answer=best.answer,
        status=best.status,
        confidence=round(verdict.confidence, 4),
        calculated=[step.result or None for step in best.steps],
    )


def _with_values(steps: Sequence[Step]) -> list[str]:
    """The lines as people read them: each reference is replaced by the result that it stands for."""
    values: dict[str, str] = {}
    lines = []
    for step in steps:
        lines.append(re.sub(r"#\d+", lambda match: values.get(match[0], match[0]), str(step)))
        if step.result:
            values[f"#{len(values) + 1}"] = step.result if step.result.isdigit() else f"({step.result})"
    return lines
