"""Scores `solve` on files of questions and answers, with the model's threshold and without it.

python benchmarks/school.py data_gen/school/test/*.jsonl tests/cases/everyday.jsonl
"""

import argparse
import json
import time
from pathlib import Path

from lightning_calc import Solver, Task
from lightning_calc.decoding.settings import PRECISIONS
from lightning_calc.text.problem import NO_ANSWER

_HEAD = (
    "| File | Questions | Right, with no threshold | With it: right | Wrong | Withheld | Seconds |\n"
    "|---|--:|--:|--:|--:|--:|--:|"
)


def outcomes(solver: Solver, rows: list[dict[str, str]]) -> list[tuple[bool, bool]]:
    """Whether each is right, and whether the user sees an answer. Saying that there is none can be right."""
    found = []
    for solution, row in zip(
        solver.solve((r["question"] for r in rows), min_confidence=0), rows, strict=True
    ):
        answer = NO_ANSWER if solution.status == "no_answer" else solution.answer
        least = solver.reasoner(solution.model).decoding.min_confidence
        given = solution.answer is not None and solution.confidence >= least
        found.append((Task().is_correct(answer, row["answer"] or NO_ANSWER), given))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines with `question` and `answer`")
    parser.add_argument("--model", default="auto")
    parser.add_argument("--precision", choices=PRECISIONS, default="auto")
    args = parser.parse_args()
    solver = Solver.load(args.model, args.precision)
    print(_HEAD)
    for path in args.files:
        rows, started = (
            list(map(json.loads, path.read_text(encoding="utf-8").splitlines())),
            time.perf_counter(),
        )
        found, unanswerable = outcomes(solver, rows), [row["answer"] in (None, NO_ANSWER) for row in rows]
        kept = sum(
            right and (given or none) for (right, given), none in zip(found, unanswerable, strict=True)
        )
        wrong = sum(given and not right for right, given in found)
        counts = sum(right for right, _ in found), kept, wrong, len(rows) - kept - wrong
        cells = " | ".join(f"{count} ({count / len(rows):.1%})" for count in counts)
        print(f"| {path} | {len(rows)} | {cells} | {time.perf_counter() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
