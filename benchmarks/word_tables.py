"""Prints the tables of whatever word_runs.py has finished. Other rankers are applied to the stored pools."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from word_runs import FOLDER, MEMBERS, PARTS, SETS

from data_gen.school.splits import School
from lightning_calc import RANKERS, Task
from lightning_calc.data.repeats import Repeats
from lightning_calc.decoding.settings import Decoding
from lightning_calc.experimental.combination.pooling import product
from lightning_calc.experimental.combination.verifier import pool_of
from lightning_calc.reading import read_json
from lightning_calc.tracking.estimates import counted
from lightning_calc.training import recipes

Prediction = dict[str, Any]

_WEIGHTS = recipes.read(recipes.find("combined/product"))["model"]["backbone"]["weights"]
_RANKER = RANKERS["answer"](Decoding(**recipes.read(recipes.find("combination"))["model"]["decoding"]))


def main() -> None:
    found = {name: FOLDER / name / "verified" / ("" if SETS[name].folds[1:] else "test") for name in SETS}
    found["svamp-tuned"] = FOLDER / "svamp-tuned" / "product" / "test"
    written = [
        line for path in School.folder.glob("written/*.jsonl") for line in path.read_bytes().splitlines()
    ]
    school = Repeats(json.loads(line)["question"] for line in written if line.strip())
    columns = {name: outcomes(rows, school) for name, run in found.items() if (rows := _predictions(run))}
    totals = {name: len(column["verifier"]) for name, column in columns.items()}
    if tuned := columns.get("svamp-tuned"):  # which has no verifier
        columns["svamp-tuned"] = {row: right for row, right in tuned.items() if "verifier" not in row}
    if "dolphin" in columns:
        published = read_json(found["dolphin"] / "summary.json")["vote"]["published"]
        columns["floor of dolphin"], totals["floor of dolphin"] = columns["dolphin"], published
    if columns:
        print("| Per cent right | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for row in next(iter(columns.values()), {}):
        cells = (f"{100 * sum(c[row]) / totals[name]:.1f}" if row in c else "" for name, c in columns.items())
        print(f"| {row} | " + " | ".join(cells) + " |")
    print("\n| Run | Right, with the 95% interval |\n|---|---|")
    others = (FOLDER / part for part in PARTS if part not in SETS)
    for run in (path.parent for folder in others for path in sorted(folder.rglob("predictions.jsonl"))):
        if rows := _predictions(run):
            print(
                f"| {run.relative_to(FOLDER)} | {counted(sum(row['correct'] for row in rows), len(rows))} |"
            )


def outcomes(rows: Sequence[Prediction], school: Repeats) -> dict[str, list[bool]]:
    """For each way to choose among the answers, whether it gets each problem right.

    `general` may have learnt the `school` problems, and a few test problems are near copies of those.
    """
    groups = [group for size in range(1, len(MEMBERS) + 1) for group in combinations(MEMBERS, size)]
    is_correct = Task().is_correct
    return {
        **{" × ".join(g): [is_correct(_answer(row, g), row["gold_answer"]) for row in rows] for g in groups},
        "verifier": [row["correct"] for row in rows],
        "verifier, with school's near copies as wrong": [
            r["correct"] and r["question"] not in school for r in rows
        ],
        "any in the pool": [
            any(is_correct(c.answer, row["gold_answer"]) for c in pool_of(row)) for row in rows
        ],
    }


def _answer(row: Prediction, members: Sequence[str]) -> str | None:
    """That of one member alone, or of the product of several over the answers that they offered."""
    pool = [c for c in pool_of(row) if c.support and c.support.ranks.keys() & members]
    supports = [candidate.support for candidate in pool if candidate.support]
    if len(members) == 1 or not pool:
        return next(
            (c.answer for c, own in zip(pool, supports, strict=True) if not own.ranks[members[0]]), None
        )
    scores = product(supports, {member: _WEIGHTS.get(member, 1.0) for member in members})
    scored = [replace(candidate, score=score) for candidate, score in zip(pool, scores, strict=True)]
    return _RANKER.choose(row["question"], scored).answer


def _predictions(run: Path) -> list[Prediction]:
    path = run / "predictions.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


if __name__ == "__main__":
    main()
