"""What is measured on decoded solutions."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, SupportsFloat, get_args

from lightning_calc.decoding.ranking import Ranking
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference.solution import solution
from lightning_calc.symbolic.errors import ErrorKind
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction
from lightning_calc.training.processes import gathered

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


def _hits(prediction: Prediction) -> dict[str, bool]:
    """The metrics that apply to a prediction. Every problem is either correct or one kind of failure."""
    correct, status = prediction["correct"], prediction["status"]
    directions = [d for d in get_args(Direction) if f"correct_{d}" in prediction]
    hits = {"accuracy": correct} | {f"accuracy_{d}": prediction[f"correct_{d}"] for d in directions}
    failure = None if correct else "wrong_answer" if status == "ok" else status
    hits |= {f"failures/{kind}": kind == failure for kind in FAILURES}
    if prediction["gold_steps"]:
        step = min(prediction["first_wrong_step"] or 0, _LAST_STEP)
        hits |= {"exact_steps": prediction["exact_steps"], "right_by_wrong_steps": correct and step > 0}
        hits |= {f"wrong_from_step/{n}": not correct and step == n for n in range(1, _LAST_STEP + 1)}
    return hits


class Evaluation:
    """Means over the problems of one pass: for all sets together, and under its name for each set."""

    def __init__(self) -> None:
        self._sums: Counter[str] = Counter()
        self._problems: Counter[str] = Counter()

    def add(self, predictions: list[Prediction]) -> list[Prediction]:
        for prediction in predictions:
            hits = _hits(prediction)
            hits |= {f"{prediction['set']}/{name}": hit for name, hit in hits.items()}
            self._sums.update(hits)
            self._problems.update(hits.keys())
        return predictions

    def add_loss(self, loss: SupportsFloat, problems: int) -> None:
        self._sums.update({"loss": float(loss) * problems})
        self._problems.update(loss=problems)

    def compute(self) -> dict[str, float]:
        """The means over all processes, each of which must call this."""
        sums, problems = Counter[str](), Counter[str]()
        for own in gathered(self):
            sums.update(own._sums)
            problems.update(own._problems)
        return {name: total / problems[name] for name, total in sums.items() if not math.isnan(total)}
