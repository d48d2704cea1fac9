"""The command that tells whether one run is better than another."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    compare = add("compare", help="test whether runs differ in accuracy, and show on which problems")
    compare.add_argument(
        "runs", type=Path, nargs="+", metavar="RUN", help="a run's folder; the first is the baseline"
    )
    compare.add_argument("--by", metavar="COLUMN", help="group by this column of your data (default: by set)")
    compare.add_argument(
        "--show",
        type=int,
        default=5,
        metavar="N",
        help="list N problems that each run wins (default: 5; --json has all)",
    )
    compare.add_argument("--json", action="store_true", help="print one JSON object")
    compare.set_defaults(run=_compare)


def _compare(args: Namespace) -> None:
    from lightning_calc.tracking.comparison import compare
    from lightning_calc.tracking.comparison_text import render

    found = compare(args.runs, args.by)
    print(json.dumps(found, default=str) if args.json else render(found, max(args.show, 0)))
