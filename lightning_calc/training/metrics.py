"""What is measured on decoded solutions."""

import json
import math
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, get_args

import torch
from torch import Tensor
from torchmetrics import Metric, SumMetric

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference.solution import solution
from lightning_calc.symbolic.errors import ErrorKind
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction

FAILURES = ("wrong_answer", "no_answer", "unfinished", "refused", *get_args(ErrorKind))
_LAST_STEP = 6  # mistakes in later steps are counted with it
_RESERVED = ("fold", "correct_l2r", "correct_r2l")  # keys that only some predictions have

Prediction = dict[str, Any]


def judge(name: str, problem: Problem, ranking: Ranking, format: SolutionFormat) -> Prediction:
    """One line of predictions.jsonl, from which all metrics follow."""
    best, is_correct = ranking.winner, format.task.is_correct
    answers = {d: ranking.best(d).answer for d in sorted({c.direction for c in ranking.candidates})}
    gold_steps = [str(step) for step in problem.steps]
    solved = solution(ranking, format).to_dict()
    del solved["top"], solved["model"], solved["parts"]
    row = {
        "set": name,
        "group": problem.group,
        **solved,
        "direction": best.direction,
        "gold_answer": problem.answer,
        "gold_equations": problem.equations or None,
        "gold_steps": gold_steps,
        "correct": is_correct(best.answer, problem.answer),
        "exact_steps": [str(step) for step in best.steps] == gold_steps if gold_steps else None,
        "first_wrong_step": _first_wrong_step(best.steps, problem.steps) if gold_steps else None,
        **{f"correct_{d}": is_correct(answer, problem.answer) for d, answer in answers.items()},
    }
    # A Parquet file's dates and a missing number's NaN have no place in JSON.
    extra = json.loads(json.dumps(dict(problem.extra), default=str), parse_constant=lambda _: None)
    return row | {f"input_{k}" if k in row or k in _RESERVED else k: value for k, value in extra.items()}


def _first_wrong_step(steps: Sequence[Step], gold: Sequence[Step]) -> int | None:
    """Counted from 1. A step that has the gold step's terms in another order is not wrong."""

    def terms(step: Step | None) -> tuple[list[str], str]:
        text, _, result = str(step or "").rpartition("=")
        return sorted(re.findall(r"[a-z]:\d+|\d+|\S", text or result)), result if text else ""

    return next((n for n, (a, b) in enumerate(zip_longest(steps, gold), 1) if terms(a) != terms(b)), None)


class Scores(Metric):
    """Shares of the problems. Every problem is either correct or one kind of failure."""

    hits: Tensor
    judged: Tensor

    def __init__(self, directions: Sequence[Direction]) -> None:
        super().__init__()
        self.directions = directions
        self.names = ["accuracy", *(f"accuracy_{d}" for d in directions), "exact_steps"]
        self.names += [f"failures/{kind}" for kind in FAILURES]
        self.names += ["right_by_wrong_steps", *(f"wrong_from_step/{n + 1}" for n in range(_LAST_STEP))]
        for state in ("hits", "judged"):
            self.add_state(state, torch.zeros(len(self.names), dtype=torch.long), dist_reduce_fx="sum")

    def update(self, predictions: Sequence[Prediction]) -> None:
        for index, column in enumerate(zip(*map(self._outcomes, predictions), strict=True)):
            self.hits[index] += column.count(True)
            self.judged[index] += len(column) - column.count(None)

    def compute(self) -> dict[str, float]:
        totals = zip(self.names, self.hits.tolist(), self.judged.tolist(), strict=True)
        return {name: hits / judged for name, hits, judged in totals if judged}

    def _outcomes(self, prediction: Prediction) -> list[bool | None]:
        failure = "wrong_answer" if prediction["status"] == "ok" else prediction["status"]
        step = min(prediction["first_wrong_step"] or 0, _LAST_STEP)
        by_step = [prediction["correct"] and step > 0]
        by_step += [not prediction["correct"] and step == n + 1 for n in range(_LAST_STEP)]
        return [
            prediction["correct"],
            *(prediction[f"correct_{direction}"] for direction in self.directions),
            prediction["exact_steps"],
            *(not prediction["correct"] and failure == kind for kind in FAILURES),
            *(outcome if prediction["gold_steps"] else None for outcome in by_step),
        ]


class Evaluation:
    """The scores of one pass over the `val` or `test` sets: for each set, and for all together."""

    def __init__(
        self, stage: str, sets: Sequence[str], directions: Sequence[Direction], device: torch.device
    ) -> None:
        # `MeanMetric` ignores its weights when it is told to let NaN through.
        self.loss, self.count = (SumMetric(nan_strategy="disable").to(device) for _ in range(2))
        self.stage = stage
        self.scores = {
            prefix: Scores(directions).to(device) for prefix in (stage, *(f"{stage}/{s}" for s in sets))
        }
        self.add(predictions=[])
        self.add_loss(0.0, 0)

    def add(self, predictions: list[Prediction]) -> list[Prediction]:
        for prefix, scores in self.scores.items():
            scores.update([p for p in predictions if prefix in (self.stage, f"{self.stage}/{p['set']}")])
        return predictions

    def add_loss(self, loss: Tensor | float, problems: int) -> None:
        self.loss.update(float(loss) * problems)
        self.count.update(problems)

    def compute(self) -> dict[str, float]:
        values = {
            f"{prefix}/{name}": v for prefix, own in self.scores.items() for name, v in own.compute().items()
        }
        loss = (self.loss.compute() / self.count.compute()).item()
        return values | ({} if math.isnan(loss) else {f"{self.stage}/loss": loss})
