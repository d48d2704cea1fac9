"""Scores `solve` on questions with known answers, with the model's threshold and without it.

python benchmarks/school.py data_gen/school/test/*.jsonl data/svamp/test --most 200
"""

import argparse
import json
import time
from itertools import product
from pathlib import Path
from random import Random

import datasets

from lightning_calc import Solver, Task
from lightning_calc.decoding.settings import PRECISIONS
from lightning_calc.text.problem import NO_ANSWER

_HEAD = (
    "| Set | Questions | Right, with no threshold | With it: right | Wrong | Withheld | Seconds |\n"
    "|---|--:|--:|--:|--:|--:|--:|"
)


def read(path: Path, group: str | None, most: int) -> list[dict[str, str]]:
    """A file of JSON lines, or the folder of a data set's split. A larger set is sampled with seed 0."""
    if path.is_dir():
        rows = datasets.load_from_disk(path).to_list()
    else:
        rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    rows = [row for row in rows if group in (None, row.get("group"))]
    return rows if len(rows) <= most else Random(0).sample(rows, most)


def outcomes(solver: Solver, rows: list[dict[str, str]]) -> list[tuple[bool, str]]:
    """Whether each is right with no threshold, and what the user gets. Denying an answer can be right."""
    found = []
    solutions = solver.solve((row["question"] for row in rows), min_confidence=0)
    for solution, row in zip(solutions, rows, strict=True):
        answer = NO_ANSWER if solution.status == "no_answer" else solution.answer
        right = Task().is_correct(answer, row["answer"] or NO_ANSWER)
        least = solver.model(solution.model).decoding.min_confidence
        given = solution.answer is not None and solution.confidence >= least
        shown = "right" if right and (given or answer == NO_ANSWER) else "wrong" if given else "withheld"
        found.append((right, shown))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="each has a `question` and an `answer` in a row")
    parser.add_argument("--model", default="general", help="one model; panel.py measures auto")
    parser.add_argument("--precision", choices=PRECISIONS, default="auto")
    parser.add_argument("--most", type=int, default=1000, help="questions from each set")
    parser.add_argument("--groups", nargs="+", default=[None], help="a row for each of these groups")
    args = parser.parse_args()
    solver = Solver.load(args.model, args.precision)
    print(_HEAD)
    for path, group in product(args.sets, args.groups):
        rows, started = read(path, group, args.most), time.perf_counter()
        right, shown = zip(*outcomes(solver, rows), strict=True)
        counts = sum(right), *map(shown.count, ("right", "wrong", "withheld"))
        cells = " | ".join(f"{count} ({count / len(rows):.1%})" for count in counts)
        name = f"{path}, {group}" if group else path
        print(f"| {name} | {len(rows)} | {cells} | {time.perf_counter() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
