"""What is measured on decoded solutions."""

from collections.abc import Sequence
from typing import Any, get_args

import torch
from torch import Tensor
from torchmetrics import Metric

from lightning_calc.inference.solver import solution
from lightning_calc.inference.vote import Verdict
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.symbolic.errors import ErrorKind
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction

FAILURES = ("wrong_answer", "no_answer", "unfinished", "refused", *get_args(ErrorKind))

Prediction = dict[str, Any]


def judge(name: str, problem: Problem, verdict: Verdict) -> Prediction:
    """One line of predictions.jsonl, from which all metrics follow."""
    best = verdict.best()
    answers = {d: verdict.best(d).answer for d in sorted({c.direction for c in verdict.candidates})}
    gold_steps = [str(step) for step in problem.steps]
    return {
        "set": name,
        **solution(problem.question, verdict).to_dict(),
        "direction": best.direction,
        "gold_answer": problem.answer,
        "gold_equations": problem.equations or None,
        "gold_steps": gold_steps,
        "correct": is_correct(best.answer, problem.answer),
        "exact_steps": [str(step) for step in best.steps] == gold_steps if gold_steps else None,
        **{f"correct_{d}": is_correct(answer, problem.answer) for d, answer in answers.items()},
    }


class Scores(Metric):
    """Shares of the problems. Every problem is either correct or one kind of failure."""

    hits: Tensor
    judged: Tensor

    def __init__(self, directions: Sequence[Direction]) -> None:
        super().__init__()
        self.directions = directions
        self.names = ["accuracy", *(f"accuracy_{d}" for d in directions), "exact_steps"]
        self.names += [f"failures/{kind}" for kind in FAILURES]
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
        return [
            prediction["correct"],
            *(prediction[f"correct_{direction}"] for direction in self.directions),
            prediction["exact_steps"],
            *(not prediction["correct"] and failure == kind for kind in FAILURES),
        ]
