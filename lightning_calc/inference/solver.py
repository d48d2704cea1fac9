"""The Python interface, which `lightning-calc solve` also uses."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import torch

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.decoding.search import Check
from lightning_calc.decoding.settings import MAX_BEAM, PRECISIONS, Precision
from lightning_calc.errors import InputError
from lightning_calc.formats.base import ANSWER_LEAD, SolutionFormat
from lightning_calc.inference import storage
from lightning_calc.inference.model import Model
from lightning_calc.inference.panel import Panel
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.roster import GENERAL, TUTOR, Roster
from lightning_calc.inference.solution import Solution, verdict
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import Step, question_fault

AUTO = "auto"
_AUTO_ORDER = ("probability", "arithmetic", "mathematics", TUTOR, GENERAL)  # those that are bundled take part
_FAILED = ("refused", "unsure", "unfinished", "syntax")  # These say nothing about the question itself.
_ROWS = 256  # hypotheses searched at once
_FEW = 64  # questions at once where they get worked solutions, which take seconds each

Watch = Callable[[str, str | None], None]  # is given a line, and the tool's result in it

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

    def __init__(
        self,
        models: Model | Mapping[str, Model | None],
        precision: Precision = "auto",
        panel: Panel | None = None,
    ) -> None:
        """The first model that accepts a question answers it. One given as None is loaded on first use.

        A `panel` checks what `tutor` writes, and `general` then answers only where `tutor` cannot.
        """
        self.roster = Roster(models if isinstance(models, Mapping) else {"model": models}, precision)
        self.panel = panel

    @classmethod
    def load(cls, model: str | Path = AUTO, precision: Precision = "auto") -> "Solver":
        """Opens a bundled model by its name, an exported folder or a checkpoint.

        With `auto`, each question goes to the first bundled model whose scope accepts it, and a panel
        checks the solutions of `tutor`.
        A large network solves in 8 bits where the CPU can, unless `precision` is `"32"`.
        """
        if precision not in PRECISIONS:
            raise InputError(f'precision must be "auto" or "32", not {precision!r}')
        if model == AUTO:
            names = [name for name in _AUTO_ORDER if name in storage.bundled()]
            return cls(dict.fromkeys(names), precision, Panel.load() if TUTOR in names else None)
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
        first = _configured(self.model(self.roster.names[0]), beam, top, min_confidence)
        waiting = iter([questions] if isinstance(questions, str) else questions)
        is_slow = self.panel is not None or first.format.explains
        while batch := list(islice(waiting, _FEW if is_slow else max(1, _ROWS // first.decoding.beam))):
            attempts = self.attempts(batch, beam, top, scope, min_confidence)
            is_slow = any(attempt.model and attempt.model.format.explains for attempt in attempts)
            yield from (attempt.solution for attempt in attempts)

    def attempts(
        self,
        questions: Sequence[str],
        beam: int | None = None,
        top: int = 0,
        scope: bool = True,
        min_confidence: float | None = None,
        watch: Watch | None = None,
        check: Check | None = None,
    ) -> list[Attempt]:
        """Each model in turn gets the questions that those before it have refused or failed at.

        `watch` is shown the steps of a single question's first worked solution as they are written.
        `check` is called before each step of a search, and stops the work by raising.
        """
        if not 0 <= top <= MAX_BEAM:
            raise InputError(f"top must be from 0 to {MAX_BEAM}, not {top}")
        tidy = [without_item_number(q) if isinstance(q, str) else q for q in questions]
        found: dict[int, Attempt] = {}
        unsettled = list(range(len(questions)))
        for name in self.roster.names:
            reasons = {i: question_fault(tidy[i]) or self._refusal(name, tidy[i], scope) for i in unsettled}
            for i in unsettled:
                if reasons[i] and not (i in found and found[i].model):  # An attempt says more than a refusal.
                    found[i] = Attempt(Solution(questions[i], reason=reasons[i], model=name))
            if taken := [i for i in unsettled if not reasons[i]]:
                model = _configured(_stoppable(self.model(name), check), beam, top, min_confidence)
                if watch and len(questions) == 1 and isinstance(model, Reasoner) and model.format.explains:
                    model = replace(model, watch=_line_by_line(watch, model.format))
                made = self._attempts_of(name, model, [tidy[i] for i in taken], top, min_confidence, check)
                for i, attempt in zip(taken, made, strict=True):
                    solution = replace(attempt.solution, question=questions[i], model=name)
                    found[i] = replace(attempt, solution=solution)
                # The panel has heard `general`, whose word alone will do only where any answer is wanted.
                if self.panel and name == TUTOR and min_confidence != 0:
                    unsettled = [i for i in unsettled if i not in taken]
            unsettled = [
                i for i in unsettled if is_passed_on(found[i].solution, scope) and not question_fault(tidy[i])
            ]
        return [found[i] for i in range(len(questions))]

    def model(self, name: str) -> Model:
        return self.roster.model(name)

    def _attempts_of(
        self,
        name: str,
        model: Model,
        questions: list[str],
        top: int,
        least: float | None,
        check: Check | None,
    ) -> list[Attempt]:
        if not (self.panel and name == TUTOR):
            return [Attempt(verdict(model, found, top), model, found) for found in model.solve(questions)]

        def general() -> Model | None:
            return _stoppable(found, check) if (found := self.roster.available(GENERAL)) else None

        tutor = Reasoner.of(model, "a panel")
        least = self.panel.min_confidence if least is None else least
        decisions = self.panel.decide(questions, tutor, general, least)
        tutor = replace(tutor, watch=None, decoding=replace(tutor.decoding, min_confidence=least))
        return [
            Attempt(replace(verdict(tutor, d.ranking, top), checks=d.checks), tutor, ranking)
            for d, ranking in decisions
        ]

    def _refusal(self, name: str, question: str, scope: bool) -> str | None:
        if not (model := self.roster.available(name)):
            return self.roster.failures[name]
        return model.refusal(question) if scope else model.fault(question)


def is_passed_on(solution: Solution, scope: bool) -> bool:
    """Whether the next model, if there is one, should have a try."""
    return solution.status in (_FAILED if scope else ("refused",))


def _line_by_line(watch: Watch, format: SolutionFormat) -> Callable[[list[Step]], None]:
    """Shows each step of a growing solution once. The answer waits until it has been checked."""
    shown = 0

    def show(steps: list[Step]) -> None:
        nonlocal shown
        for line, result in zip(*format.lines(steps[shown:]), strict=True):
            if not line.startswith(ANSWER_LEAD):
                watch(line, result)
        shown = max(shown, len(steps))

    return show


def _configured(model: Model, beam: int | None, top: int, least: float | None) -> Model:
    own = model.decoding
    beam, least = max(own.beam, top) if beam is None else beam, own.min_confidence if least is None else least
    return replace(model, decoding=replace(own, beam=beam, min_confidence=least))


def _stoppable(model: Model, check: Check | None) -> Model:
    """Only a single network's searches can be stopped."""
    return replace(model, check=check) if check and isinstance(model, Reasoner) else model
