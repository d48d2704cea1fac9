"""From the members' opinions to the chance that each answer is right, by a multinomial logit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from lightning_calc.decoding.ranking import Candidate
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference.panel.opinions import Case, Opinion, agree
from lightning_calc.inference.panel.signs import Features, signs
from lightning_calc.tasks.answer import Stated

_HOPELESS = 0.3  # From below this, further members hardly ever bring an answer up to the default threshold.


@dataclass
class Hearing:
    """All that has been said about one question."""

    case: Case
    format: SolutionFormat
    opinions: dict[str, Opinion] = field(default_factory=dict)

    @property
    def solutions(self) -> list[Candidate]:
        """The worked ones. Only these can be shown, so equations merely speak for or against them."""
        worked = (c for opinion in self.opinions.values() for c, _ in opinion.votes)
        return [self.case.first, *sorted((c for c in worked if c.task == self.format.task), key=_rank)]

    def answers(self) -> list[tuple[Candidate, Features]]:
        """One solution for each answer: the first one, or else the most probable that the tool bears out."""
        stated = [(c, self.format.stated(self.case.question, c.steps)) for c in self.solutions if c.answer]
        found: dict[object, tuple[Candidate, Stated]] = {}
        for candidate, says in sorted(stated, key=lambda pair: not (pair[1] and pair[1].is_supported)):
            if says:
                found.setdefault(candidate.meaning, (candidate, says))
        return [(candidate, self._features(candidate, says)) for candidate, says in found.values()]

    def weigh(self, weights: Mapping[str, float]) -> tuple[Candidate, float]:
        """The likeliest solution and its chance. That all are wrong has the score 0."""
        if not (answers := self.answers()):
            return self.case.first, 0.0
        odds = [math.exp(sum(weights.get(key, 0) * x for key, x in own.items())) for _, own in answers]
        return answers[odds.index(max(odds))][0], max(odds) / (1 + sum(odds))

    def is_hopeless(self, chance: float) -> bool:
        """There is still hope where all who have voted favour one answer, and where there are options."""
        heard = [opinion for opinion in self.opinions.values() if opinion.votes]
        meanings = (c.meaning for opinion in heard for c, _ in opinion.votes if c.meaning is not None)
        shared = (min(opinion.share(meaning) for opinion in heard) for meaning in meanings)
        return bool(heard) and not self.case.choice and max([chance, *shared]) < _HOPELESS

    def _features(self, candidate: Candidate, stated: Stated) -> Features:
        answer, features = stated.answer, signs(self.case.stem, candidate, stated)
        features["first"] = float(candidate.agrees_with(self.case.first))
        for name, opinion in self.opinions.items():
            share = opinion.share(answer)
            others = (opinion.share(c.meaning) for c, _ in opinion.votes if c.meaning is not None)
            favourite = opinion.favourite
            features[name] = math.sqrt(share)
            is_against = favourite is not None and not agree(answer, favourite.meaning)
            features[f"{name} against"] = max(others, default=0.0) * is_against
        return features


def _rank(candidate: Candidate) -> float:
    return -candidate.score
