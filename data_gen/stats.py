"""The article's analysis of a training set: how few answers cover how much of it."""

import argparse
import os
import tempfile
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from data_gen.generate import generate
from data_gen.probability import Probability
from lightning_calc.arguments import positive
from lightning_calc.errors import InputError
from lightning_calc.plots import check_own_figure, new_figure, save_figure

_SHARES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Stats:
    questions: int  # unique ones
    covered: list[int]  # by the commonest answer, the two commonest, and so on

    def answers_for(self, share: float) -> int:
        return bisect_left(self.covered, share * self.covered[-1]) + 1


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, nargs="?", help="a data set (default: newly generated probability problems)")
    add("--split", default="train", help="default: train")
    add("--examples", type=positive, default=10**6, help="to generate for each module (default: 1,000,000)")
    add("--plot", type=Path, default=Path("runs", "answers.png"), help="default: runs/answers.png")
    parser.set_defaults(run=_run)


def count(folder: Path, split: str) -> dict[str, Stats]:
    """The counts of each group."""
    import pyarrow.compute as pc

    from lightning_calc.data import stored  # slow to import

    splits = stored.read(folder)
    if split not in splits:
        raise InputError(f"{folder} has no split {split}; choose --split from {', '.join(splits)}")
    table = splits[split].with_format("arrow")[:].select(["group", "question", "answer"])
    found = {}
    for group in sorted(table["group"].unique().to_pylist()):
        rows = table.filter(pc.equal(table["group"], group))
        uses = sorted(rows["answer"].value_counts().field("counts").to_pylist(), reverse=True)
        found[group] = Stats(pc.count_distinct(rows["question"]).as_py(), list(accumulate(uses)))
    return found


def _run(args: argparse.Namespace) -> None:
    check_own_figure(args.plot)
    with tempfile.TemporaryDirectory() as scratch:
        folder, split = args.folder or Path(scratch, "data"), args.split if args.folder else "train"
        if not args.folder:
            workers = min(8, os.cpu_count() or 1)
            generate(Probability("answer-only"), {split: 2 * args.examples}, 0, workers, folder, {})
        groups = count(folder, split)
    width = max(map(len, ["group", *groups]))
    titles = ["examples", "unique questions", "unique answers", *(f"answers for {s:.0%}" for s in _SHARES)]
    print(f"{'group':<{width}}", *(f"{title:>17}" for title in titles))
    for group, stats in groups.items():
        cells = [stats.covered[-1], stats.questions, len(stats.covered), *map(stats.answers_for, _SHARES)]
        print(f"{group:<{width}}", *(f"{cell:>17,}" for cell in cells))
    _plot(groups, args.plot)
    print(f"Wrote {args.plot}")


def _plot(groups: dict[str, Stats], path: Path) -> None:
    figure = new_figure(6, 3.6)
    axes = figure.subplots()
    for group, stats in groups.items():
        shares = [100 * covered / stats.covered[-1] for covered in stats.covered]
        axes.plot(range(1, len(shares) + 1), shares, label=group.replace("$", r"\$"))
    axes.set(
        xscale="log", xlabel="commonest answers", ylabel="examples covered (%)", yticks=range(0, 101, 25)
    )
    axes.grid(alpha=0.3)
    axes.legend()
    save_figure(figure, path)
