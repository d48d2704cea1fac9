"""The Python interface, which `lightning-calc solve` also uses."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import Any

import torch

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.decoding.settings import MAX_BEAM, PRECISIONS, Precision
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import NO_ANSWER, question_fault
from lightning_calc.text.targets import Direction

AUTO = "auto"
_AUTO_ORDER = ("probability", "arithmetic", "mathematics", "general")  # those that are bundled take part
_ROWS = 256  # hypotheses searched at once

# A forked child inherits OpenMP's pool without its threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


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
    model: str | None = None
    exact: bool = True

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class PooledSolution(Solution):
    """A combination's result, which also lists every answer that a member offered."""

    pool: list[dict[str, Any]] = field(default_factory=list)


class Solver:
    """Answers questions with a trained model. Make one with `Solver.load`."""

    def __init__(
        self, models: Reasoner | Mapping[str, Reasoner | None], precision: Precision = "auto"
    ) -> None:
        """The first model that accepts a question answers it. One given as None is loaded on first use."""
        self._models = dict(models) if isinstance(models, Mapping) else {"model": models}
        self._precision = precision
        self.failures: dict[str, str] = {}  # why a model could not be loaded

    @classmethod
    def load(cls, model: str | Path = AUTO, precision: Precision = "auto") -> "Solver":
        """Opens a bundled model by its name, an exported folder or a checkpoint.

        With `auto`, each question goes to the first bundled model whose scope accepts it.
        A large network solves in 8 bits where the CPU can, unless `precision` is `"32"`.
        """
        if precision not in PRECISIONS:
            raise InputError(f'precision must be "auto" or "32", not {precision!r}')
        if model == AUTO:
            return cls(dict.fromkeys(name for name in _AUTO_ORDER if name in storage.bundled()), precision)
        return cls({str(model): storage.load(model, precision)})

    def solve(
        self,
        questions: str | Iterable[str],
        beam: int | None = None,
        top: int = 0,
        scope: bool = True,
        min_confidence: float | None = None,
    ) -> list[Solution]:
        """One solution for each question, in order.

        Args:
            beam: Overrides the model's own beam width.
            top: List so many of the beam's solutions. The beam is widened to that, unless it is given.
            scope: Refuse questions outside the model's task and range.
            min_confidence: Overrides the model's own threshold, below which an answer is withheld.
        """
        return list(self.stream(questions, beam, top, scope, min_confidence))

    def stream(
        self,
        questions: str | Iterable[str],
        beam: int | None = None,
        top: int = 0,
        scope: bool = True,
        min_confidence: float | None = None,
    ) -> Iterator[Solution]:
        """Like `solve`, but yields the solutions batch by batch."""
        if not 0 <= top <= MAX_BEAM:
            raise InputError(f"top must be from 0 to {MAX_BEAM}, not {top}")
        asked = {"beam": beam, "min_confidence": min_confidence}
        settings: dict[str, Any] = {key: value for key, value in asked.items() if value is not None}

        def configured(name: str) -> Reasoner:
            own = self.reasoner(name)
            widened = replace(own.decoding, beam=max(own.decoding.beam, top))
            return replace(own, decoding=replace(widened, **settings))

        size = max(1, _ROWS // configured(next(iter(self._models))).decoding.beam)
        waiting = iter([questions] if isinstance(questions, str) else questions)
        while written := list(islice(waiting, size)):
            batch = [without_item_number(q) if isinstance(q, str) else q for q in written]
            choices = [self.choose(question, scope) for question in batch]
            accepted: dict[str, list[str]] = {}
            for question, (name, reason) in zip(batch, choices, strict=True):
                if not reason:
                    accepted.setdefault(name, []).append(question)
            found = {name: _answers(configured(name), own, top) for name, own in accepted.items()}
            for question, (name, reason) in zip(written, choices, strict=True):
                result = Solution(question, reason=reason) if reason else next(found[name])
                yield replace(result, question=question, model=name)

    def choose(self, question: str, scope: bool = True) -> tuple[str, str | None]:
        """The model that takes the question, or else the last that was tried and its reason not to."""
        for name in self._models:
            if fault := question_fault(question):
                return name, fault
            if not (reason := self._refusal(name, question, scope)):
                break
        return name, reason

    def _refusal(self, name: str, question: str, scope: bool) -> str | None:
        """A model that cannot be loaded, as when it needs a download, must not stop the others."""
        if name in self.failures:
            return self.failures[name]
        try:
            reasoner = self.reasoner(name)
        except InputError as error:
            return self.failures.setdefault(name, str(error))
        return reasoner.refusal(question) if scope else reasoner.fault(question)

    def reasoner(self, name: str) -> Reasoner:
        reasoner = self._models[name] = self._models[name] or storage.load(name, self._precision)
        return reasoner


def solution(
    ranking: Ranking, format: SolutionFormat, direction: Direction | None = None, top: int = 0
) -> Solution:
    best = ranking.best(direction)
    steps, calculated = format.lines(best.steps)
    listed = [
        {
            "steps": format.lines(candidate.steps)[0],
            "answer": candidate.answer,
            "exact": format.is_exact(candidate.steps, candidate.answer),
            "status": candidate.status,
            "score": round(candidate.score, 4),
            "direction": candidate.direction,
            "equivalent": candidate.values == best.values is not None,
        }
        for candidate in (ranking.ranked()[:top] if top else ())
    ]
    confidence = round(ranking.confidence, 4)
    found = Solution(ranking.question, steps, best.answer, best.status, confidence, calculated, top=listed)
    found = replace(found, exact=format.is_exact(best.steps, best.answer))
    pool = [
        {"steps": format.lines(c.steps)[0], "answer": c.answer, "score": c.score, **asdict(c.support)}
        | {"exact": format.is_exact(c.steps, c.answer)}
        for c in ranking.candidates
        if c.support
    ]
    return PooledSolution(**vars(found), pool=pool) if pool else found


def verdict(reasoner: Reasoner, ranking: Ranking, top: int = 0) -> Solution:
    """The solution as a user gets it, without an answer that the model denies or is unsure of."""
    found, least = solution(ranking, reasoner.format, top=top), reasoner.decoding.min_confidence
    if found.answer == NO_ANSWER:
        reason = "the model finds that a fact is missing, or that this is no math question"
        return replace(found, steps=[], calculated=[], answer=None, status="no_answer", reason=reason)
    if found.answer is not None and found.confidence < least:
        digits = next(n for n in count(2) if round(found.confidence, n) < round(least, n))
        reason = f"the confidence is {found.confidence:.{digits}f}, and an answer needs {least:.{digits}f}"
        return replace(found, answer=None, status="unsure", reason=reason)
    return found


def _answers(reasoner: Reasoner, questions: list[str], top: int) -> Iterator[Solution]:
    return (verdict(reasoner, ranking, top) for ranking in reasoner.solve(questions))
