"""Pools the members' answers, and multiplies the probabilities that the members give each of them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lightning_calc.decoding.ranking import Candidate, Ranking, Support
from lightning_calc.experimental.combination.scoring import FLOOR, Written, probabilities, translated
from lightning_calc.inference.reasoner import Reasoner

_LEAST = math.exp(FLOOR)

Rankings = Mapping[str, Ranking]  # for one question, by the names of the members that took it


def pooled(
    members: Mapping[str, Reasoner], found: Mapping[str, Rankings], answers: int
) -> dict[str, list[Candidate]]:
    """For each question, a candidate for each of the members' best `answers`, with its `support`."""
    offers = {
        question: {name: _best_answers(ranking, answers) for name, ranking in rankings.items()}
        for question, rankings in found.items()
    }
    chances = {name: _chances(name, members, found, offers) for name in members}
    pools = {}
    for question, offered in offers.items():
        pool: dict[object, Candidate] = {}
        for name, candidates in offered.items():
            for rank, candidate in enumerate(candidates):
                key = (question, candidate.meaning)
                scores = {n: math.log(max(own[key], _LEAST)) for n, own in chances.items() if key in own}
                first = pool.setdefault(candidate.meaning, replace(candidate, support=Support({}, scores)))
                assert first.support
                first.support.ranks[name] = rank
        pools[question] = list(pool.values())
    return pools


def product(pool: Sequence[Support], weights: Mapping[str, float]) -> list[float]:
    """Each answer's weighted mean of log-probabilities, over the members that scored any answer."""
    columns = {name: own for name in weights if (own := scores_of(name, pool))}
    total = sum(weights[name] for name in columns)
    return [sum(weights[name] * own[i] for name, own in columns.items()) / total for i in range(len(pool))]


def scores_of(member: str, pool: Sequence[Support]) -> list[float]:
    """An answer that the member cannot express ties with the one that it finds least probable.

    So a model that lacks a function neither rules out the answers that need it nor favours them.
    """
    known = [support.scores[member] for support in pool if member in support.scores]
    return [support.scores.get(member, min(known)) for support in pool] if known else []


def _best_answers(ranking: Ranking, count: int) -> list[Candidate]:
    """The best solution for each answer. The first has the answer that the member would give alone."""
    best: dict[object, Candidate] = {}
    for candidate in ranking.ranked():
        if candidate.answer is not None:
            best.setdefault(candidate.meaning, candidate)
    return list(best.values())[:count]


def _chances(
    name: str,
    members: Mapping[str, Reasoner],
    found: Mapping[str, Rankings],
    offers: Mapping[str, Mapping[str, list[Candidate]]],
) -> dict[tuple[str, object], float]:
    """A member's probability of each answer: that of its own solutions for it, or else of the others'."""
    member, chances = members[name], defaultdict[tuple[str, object], float](float)
    foreign: dict[str, dict[Written, object]] = {}
    for question in (question for question in found if name in found[question]):
        for own in found[question][name].candidates:
            chances[question, own.meaning] += math.exp(own.score) / len(member.directions)
        foreign[question] = {
            steps: candidate.meaning
            for source, candidates in offers[question].items()
            for candidate in candidates
            if (question, candidate.meaning) not in chances
            and (steps := translated(question, candidate, members[source], member))
        }
    for (question, steps), chance in probabilities(member, {q: list(s) for q, s in foreign.items()}).items():
        chances[question, foreign[question][steps]] += chance
    return dict(chances)
