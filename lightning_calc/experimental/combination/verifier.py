"""A log-linear model of which answer in a pool is right, or whether none is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from lightning_calc.decoding.ranking import Candidate, Support
from lightning_calc.errors import InputError
from lightning_calc.experimental.combination.pooling import scores_of
from lightning_calc.formats.constraints import spell
from lightning_calc.reading import decode, numbered_lines, parse_json, read_bytes, read_json
from lightning_calc.symbolic.answers import parse_answer
from lightning_calc.tasks import Task
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.problem import Step

_FEWEST = 20  # problems to train on
_RIDGE = 1.0  # pulls the weights towards those of the product of experts
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")

Weights = dict[str, float]  # by the name of the feature


def verified(question: str, pool: Sequence[Candidate], weights: Weights) -> list[float]:
    """Each answer's log-probability of being the right one. That none is right has the logit 0."""
    logits = [sum(weights.get(k, 0.0) * v for k, v in own.items()) for own in _features(question, pool)]
    return torch.tensor([0.0, *logits]).log_softmax(0)[1:].tolist()


def train(runs: Sequence[str], shares: Mapping[str, float], task: Task) -> Weights:
    """Fits the weights to the pools in the validations of combinations whose members have these `shares`."""
    pools, outcomes = [], []
    for question, gold, pool in (example for run in runs for example in _examples(Path(run), shares)):
        right = [task.is_correct(candidate.answer, gold) for candidate in pool]
        pools.append([{}, *_features(question, pool)])
        outcomes.append(torch.tensor([not any(right), *right]))
    if len(pools) < _FEWEST:
        raise InputError(f"a verifier needs at least {_FEWEST} predictions with an answer, not {len(pools)}")
    names = sorted({name for pool in pools for own in pool for name in own})
    tables = [torch.tensor([[float(own.get(n, 0)) for n in names] for own in pool]) for pool in pools]
    inputs, correct = pad_sequence(tables, batch_first=True), pad_sequence(outcomes, batch_first=True)
    real = pad_sequence([torch.ones_like(own) for own in outcomes], batch_first=True)
    product = {f"score/{member}": share / sum(shares.values()) for member, share in shares.items()}
    start = torch.tensor([product.get(name, 0.0) for name in names])
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        log_probs = (inputs @ weights).masked_fill(~real, -torch.inf).log_softmax(1)
        value = -log_probs.masked_fill(~correct, -torch.inf).logsumexp(1).sum()
        (value := value + _RIDGE * (weights - start).square().sum()).backward()
        return value

    optimizer.step(loss)
    return {name: round(weight, 4) for name, weight in zip(names, weights.tolist(), strict=True)}


def pool_of(prediction: Mapping[str, Any]) -> list[Candidate]:
    """The candidates that a line of predictions.jsonl lists."""
    return [
        Candidate(
            [Step(line) for line in entry["steps"]],
            entry["answer"],
            "ok",
            entry["score"],
            "l2r",
            support=Support(dict(entry["ranks"]), dict(entry["scores"])),
        )
        for entry in prediction.get("pool", [])
    ]


def _examples(run: Path, members: Mapping[str, float]) -> Iterator[tuple[str, str, list[Candidate]]]:
    """Only a validation will do, since members know their training problems and tests stay unseen."""
    results, path = run.expanduser() / "results.json", run.expanduser() / "predictions.jsonl"
    if not results.is_file() or "val/accuracy" not in read_json(results):
        raise InputError(f"{run}: a verifier learns from the validation of a combination, and this is none")
    for number, line in numbered_lines(decode(read_bytes(path), path)):
        row = parse_json(line, place := f"{path}, line {number}")
        try:
            question, gold, pool = row["question"], row["gold_answer"], pool_of(row)
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{place}: not a prediction") from None
        if others := {name for c in pool if c.support for name in c.support.ranks} - members.keys():
            raise InputError(f"{place}: the combination has no member called {others.pop()!r}")
        if pool:
            yield question, gold, pool


def _features(question: str, pool: Sequence[Candidate]) -> list[dict[str, float]]:
    supports = [candidate.support for candidate in pool if candidate.support]
    features = [_surface_features(question, candidate) for candidate in pool]
    for member in {name for support in supports for name in support.scores}:
        for own, support, score in zip(features, supports, scores_of(member, supports), strict=True):
            own[f"score/{member}"] = score
            own[f"first/{member}"] = support.ranks.get(member) == 0
            own[f"unscored/{member}"] = member not in support.scores
    return features


def _surface_features(question: str, candidate: Candidate) -> dict[str, float]:
    """What gives a wrong solution away without a model: an odd answer, or numbers unused or made up."""
    values = [value for solution in parse_answer(candidate.answer or "") for value in solution]
    text, numbers = ";".join(map(str, candidate.steps)), extract_numbers(question)
    spellings = [
        set(_NUMERAL.findall(f"{spell(n.value, '')} {spell(n.value, question[n.start : n.end])}"))
        for n in numbers
    ]
    written = set(_NUMERAL.findall(text))
    return {
        "any": 1,
        "whole": all(value.denominator == 1 for value in values),
        "hundredths": all(100 % value.denominator == 0 for value in values),
        "positive": all(value > 0 for value in values),
        "several": len(values) > 1,
        "given": any(number.value in values for number in numbers),
        "unused": sum(not own & written for own in spellings) / max(len(numbers), 1),
        "constants": len(written.difference(*spellings)),
        "operations": sum(map(text.count, "+-*/^")) / 4,
    }
