"""The Python interface, which `lightning-calc solve` also uses."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import torch

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.decoding.settings import MAX_BEAM, PRECISIONS, Precision
from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.inference.model import Model
from lightning_calc.inference.solution import Solution, verdict
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import question_fault

AUTO = "auto"
_AUTO_ORDER = ("probability", "arithmetic", "mathematics", "general")  # those that are bundled take part
_FAILED = ("refused", "unsure", "unfinished", "syntax")  # These say nothing about the question itself.
_ROWS = 256  # hypotheses searched at once

# A forked child inherits OpenMP's pool without its threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


@dataclass(frozen=True)
class Attempt:
    """A solution, with the model that found it and all that it found. A refusal has only the solution."""

    solution: Solution
    model: Model | None = None
    ranking: Ranking | None = None


class Solver:
    """Answers questions with a trained model. Make one with `Solver.load`."""

    def __init__(self, models: Model | Mapping[str, Model | None], precision: Precision = "auto") -> None:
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
        first = _configured(self.model(next(iter(self._models))), beam, top, min_confidence)
        waiting = iter([questions] if isinstance(questions, str) else questions)
        while batch := list(islice(waiting, max(1, _ROWS // first.decoding.beam))):
            for attempt in self.attempts(batch, beam, top, scope, min_confidence):
                yield attempt.solution

    def attempts(
        self,
        questions: Sequence[str],
        beam: int | None = None,
        top: int = 0,
        scope: bool = True,
        min_confidence: float | None = None,
    ) -> list[Attempt]:
        """Each model in turn gets the questions that those before it have refused or failed at."""
        tidy = [without_item_number(q) if isinstance(q, str) else q for q in questions]
        found: dict[int, Attempt] = {}
        unsettled, passed_on = list(range(len(questions))), _FAILED if scope else ("refused",)
        for name in self._models:
            reasons = {i: question_fault(tidy[i]) or self._refusal(name, tidy[i], scope) for i in unsettled}
            for i in unsettled:
                if reasons[i] and not (i in found and found[i].model):  # An attempt says more than a refusal.
                    found[i] = Attempt(Solution(questions[i], reason=reasons[i], model=name))
            if taken := [i for i in unsettled if not reasons[i]]:
                model = _configured(self.model(name), beam, top, min_confidence)
                for i, ranking in zip(taken, model.solve([tidy[i] for i in taken]), strict=True):
                    solution = replace(verdict(model, ranking, top), question=questions[i], model=name)
                    found[i] = Attempt(solution, model, ranking)
            unsettled = [
                i for i in unsettled if found[i].solution.status in passed_on and not question_fault(tidy[i])
            ]
        return [found[i] for i in range(len(questions))]

    def _refusal(self, name: str, question: str, scope: bool) -> str | None:
        """A model that cannot be loaded, as when it needs a download, must not stop the others."""
        if name in self.failures:
            return self.failures[name]
        try:
            model = self.model(name)
        except InputError as error:
            return self.failures.setdefault(name, str(error))
        return model.refusal(question) if scope else model.fault(question)

    def model(self, name: str) -> Model:
        model = self._models[name] = self._models[name] or storage.load(name, self._precision)
        return model


def _configured(model: Model, beam: int | None, top: int, least: float | None) -> Model:
    own = model.decoding
    beam, least = max(own.beam, top) if beam is None else beam, own.min_confidence if least is None else least
    return replace(model, decoding=replace(own, beam=beam, min_confidence=least))
