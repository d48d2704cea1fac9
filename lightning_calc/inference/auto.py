"""`auto` as one model, so that it can be scored as the others are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lightning_calc.decoding.ranking import Candidate, Ranker, Ranking
from lightning_calc.decoding.settings import Decoding
from lightning_calc.errors import InputError
from lightning_calc.inference.model import Weightless
from lightning_calc.inference.solver import Attempt, Solver


@dataclass
class Auto(Weightless):
    """Its format only reads the problems. Each of its models writes and is judged in its own."""

    solver: Solver = field(default_factory=Solver.load)

    def __post_init__(self) -> None:
        if replace(self.decoding, beam=1, min_confidence=0.0) != Decoding():
            raise InputError("of model.decoding, auto takes only beam and min_confidence; name one model")
        self.solver.panel = self.solver.panel and replace(self.solver.panel, hears_out=True)

    def attempts(self, questions: Sequence[str]) -> list[Attempt]:
        """A model that cannot be loaded is an error here, or another's scores would pass for those of all."""
        beam, least = self.decoding.beam, self.decoding.min_confidence
        found = self.solver.attempts(questions, beam if beam > 1 else None, min_confidence=least or None)
        for cause in self.solver.roster.failures.values():
            raise InputError(cause)
        return [own if own.ranking else self._refused(own) for own in found]

    def candidates(self, questions: list[str]) -> dict[str, list[Candidate]]:
        return {
            own.solution.question: [own.ranking.winner] for own in self.attempts(questions) if own.ranking
        }

    def _refused(self, attempt: Attempt) -> Attempt:
        nothing = [Candidate([], None, "refused", 0.0, "l2r")]
        return Attempt(
            attempt.solution, self, Ranking(attempt.solution.question, nothing, Ranker(self.decoding))
        )
