"""The models that the page offers, shared by all visitors."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from lightning_calc.decoding.ranking import Candidate, Ranking
from lightning_calc.errors import InputError
from lightning_calc.inference import drawing, storage
from lightning_calc.inference.attention_map import attention_map
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.inference.solver import AUTO, Solution, Solver, verdict
from lightning_calc.text.items import without_item_number

_LARGE = "general"  # the bundled model that is slow to load
_LEAST_BEAM = 4  # of the search for other candidates
_OTHERS = 5


@dataclass(frozen=True)
class Attempt:
    """A solution, and what the page needs besides. A refusal has only the solution."""

    solution: Solution
    reasoner: Reasoner | None = None
    ranking: Ranking | None = None
    others: list[Candidate] = field(default_factory=list)


@dataclass(kw_only=True)
class _Solved(Reasoner):
    """Spares the picture a second search, which would double the time of a large model."""

    ranking: Ranking

    def solve(self, questions: Sequence[str]) -> list[Ranking]:
        return [self.ranking]


class Models:
    """One thread does all the work, in the order of asking, since models and plots are not thread-safe."""

    def __init__(self, named: Sequence[str] = ()) -> None:
        """Models that are named are loaded now, and the others on first use."""
        self.names = list(dict.fromkeys(named)) or [AUTO, *storage.bundled()]
        self._solvers = {AUTO: Solver.load()}
        self._answered: set[str | None] = set()
        self._worker = ThreadPoolExecutor(1)
        for name in named:
            self._solver(name)

    def may_be_slow(self, model: str) -> bool:
        """Whether a question to this model may have to wait for the large one to load."""
        return model in (AUTO, _LARGE) and _LARGE not in self._answered

    def accepts(self, question: str, model: str) -> bool:
        return self._worker.submit(lambda: not self._solver(model).choose(question)[1]).result()

    def solve(self, questions: Sequence[str], model: str, top: int = 0) -> list[Solution]:
        solutions = self._worker.submit(lambda: self._solver(model).solve(questions, top=top)).result()
        self._answered.update(solution.model for solution in solutions)
        return solutions

    def attempt(self, question: str, model: str) -> Attempt:
        attempt = self._worker.submit(self._attempt, without_item_number(question), model).result()
        self._answered.add(attempt.solution.model)
        return attempt

    def picture(self, reasoner: Reasoner, ranking: Ranking) -> bytes:
        """The attention of the winning solution, as a PNG."""
        return self._worker.submit(_picture, reasoner, ranking).result()

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _solver(self, name: str) -> Solver:
        if name not in self.names:
            raise InputError(f"there is no model {name[:60]!r} here; choose from {', '.join(self.names)}")
        if name not in self._solvers:
            # `auto` holds the bundled models, so that each is in memory once.
            is_bundled, auto = name in storage.bundled(), self._solvers[AUTO]
            self._solvers[name] = Solver({name: auto.reasoner(name)}) if is_bundled else Solver.load(name)
        return self._solvers[name]

    def _attempt(self, question: str, model: str) -> Attempt:
        solver = self._solver(model)
        name, reason = solver.choose(question)
        if reason:
            return Attempt(Solution(question, reason=reason, model=name))
        reasoner = solver.reasoner(name)
        # The model's own beam gives the answer, as in `solve`. A wider one could change it.
        [ranking] = [wide] = reasoner.solve([question])
        if reasoner.decoding.beam < _LEAST_BEAM:
            [wide] = replace(reasoner, decoding=replace(reasoner.decoding, beam=_LEAST_BEAM)).solve(
                [question]
            )
        winner = ranking.winner
        others = [c for c in wide.candidates if (c.steps, c.direction) != (winner.steps, winner.direction)]
        others.sort(key=lambda candidate: -candidate.score)
        return Attempt(replace(verdict(reasoner, ranking), model=name), reasoner, ranking, others[:_OTHERS])


def _picture(reasoner: Reasoner, ranking: Ranking) -> bytes:
    attention = attention_map(_Solved(**vars(reasoner), ranking=ranking), ranking.question)
    with tempfile.TemporaryDirectory() as folder:
        drawing.save(attention, path := Path(folder, "attention.png"))
        return path.read_bytes()
