"""`tutor` writes a worked solution, and solvers that work differently check it until it is settled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from lightning_calc.decoding.ranking import Candidate, Ranker, Ranking
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference.model import Model
from lightning_calc.inference.panel import opinions
from lightning_calc.inference.panel.opinions import Case, Member, Opinion, agree
from lightning_calc.inference.panel.weighing import Hearing
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.reading import read_json

SETTINGS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Stage:
    member: str
    weights: dict[str, float]  # of all that has been heard, up to and with this member
    settled: float  # From this confidence on, no further member is asked.


@dataclass(frozen=True)
class Decision:
    ranking: Ranking
    checks: list[dict[str, Any]]  # what each member that was heard says of the answer


@dataclass(frozen=True)
class Panel:
    stages: Sequence[Stage]
    min_confidence: float
    hears_out: bool = False  # Scoring also needs what the whole panel makes of a question that is given up.

    @classmethod
    def load(cls) -> Self:
        stored = read_json(SETTINGS)
        return cls([Stage(**stage) for stage in stored["stages"]], stored["min_confidence"])

    def decide(
        self, questions: Sequence[str], tutor: Reasoner, general: Callable[[], Model | None], least: float
    ) -> list[tuple[Decision, Ranking]]:
        """What a user gets who needs at `least` this confidence, and the ranking by all that was heard."""
        firsts, asked = tutor.solve(questions), members(tutor, general)
        hearings = [Hearing(Case.of(r.question, r.winner, tutor.format), tutor.format) for r in firsts]
        verdicts = [(hearing.case.first, 0.0) for hearing in hearings]
        waiting = list(range(len(questions)))
        given_up: dict[int, Decision] = {}
        for stage in self.stages:
            heard = asked[stage.member]([hearings[i].case for i in waiting]) if waiting else []
            for i, opinion in zip(waiting, heard, strict=True):
                hearings[i].opinions[stage.member] = opinion
                verdicts[i] = hearings[i].weigh(stage.weights)
                if least >= self.min_confidence and hearings[i].is_hopeless(verdicts[i][1]):
                    given_up.setdefault(i, _decision(firsts[i], hearings[i], verdicts[i]))
            waiting = [i for i in waiting if verdicts[i][1] < stage.settled]
            waiting = [i for i in waiting if self.hears_out or i not in given_up]
        last = map(_decision, firsts, hearings, verdicts)
        return [(given_up.get(i, decision), decision.ranking) for i, decision in enumerate(last)]


def members(tutor: Reasoner, general: Callable[[], Model | None]) -> dict[str, Member]:
    """`general` is loaded only for a question that equations can answer, and may be missing."""

    def ask_general(cases: Sequence[Case]) -> list[Opinion]:
        model = general() if any(case.suits_equations for case in cases) else None
        return opinions.equations(model, cases) if model else [Opinion() for _ in cases]

    own = {"equations": opinions.own_equations, "samples": opinions.samples}
    return {"general": ask_general, **{name: partial(member, tutor) for name, member in own.items()}}


class _Decided(Ranker):
    def __init__(self, winner: Candidate, chance: float) -> None:
        super().__init__(Decoding())
        self.winner, self.chance = winner, chance

    def choose(self, question: str, candidates: Sequence[Candidate]) -> Candidate:
        return self.winner

    def confidence(self, winner: Candidate, candidates: Sequence[Candidate]) -> float:
        return self.chance


def _decision(first: Ranking, hearing: Hearing, verdict: tuple[Candidate, float]) -> Decision:
    winner, chance = verdict
    distinct = {tuple(c.steps): c for c in [*first.candidates, *hearing.solutions]}
    ranking = replace(first, candidates=list(distinct.values()), ranker=_Decided(winner, chance))
    stated, checks = hearing.format.stated(first.question, winner.steps), []
    for name, opinion in hearing.opinions.items():
        if winner.answer and stated and (favourite := opinion.favourite):
            agrees, share = agree(stated.answer, favourite.meaning), opinion.share(stated.answer)
            checks.append({"by": name, "agrees": agrees, "share": round(share, 2)})
    return Decision(ranking, checks)
