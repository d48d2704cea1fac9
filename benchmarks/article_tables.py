"""Rebuilds the tables and the plot of docs/probability.md from the files of `make article`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from article_runs import FOLDER, RUNS

from lightning_calc.errors import InputError, exit_status
from lightning_calc.files import write_text
from lightning_calc.plots import new_figure, save_figure
from lightning_calc.reading import read_json

_PAGE = Path("docs", "probability.md")
_PLOT = Path("docs", "images", "extrapolation.png")
_TESTS = [f"{split}.*{kind}" for split in ("interpolat", "extrapolat") for kind in ("level_set", "sequence")]
_TITLES = ["Level set", "Sequence", "Level set, 5 draws", "Sequence, 5 draws"]
_ARTICLE = {  # with the article's figures; it read those of Saxton et al. off a bar chart
    "answers": ("Answer only", ["~77", "~73", "~5.7", "~4.5"]),
    "no-calculator": ("The article's steps", ["70.1", "67.5", "7.4", "6.5"]),
    "calculator": ("The article's steps and calculator", ["99.7", "99.7", "5.5", "5.8"]),
    "seed0": ("Ours (`table-ours`)", []),
}
_ABLATION = {
    "calculator": "The article's steps and calculator",
    "per-letter": "Per-letter steps with references",
    "positions": "+ `word_positions`",
    "counting": "+ `counting_head`",
    "seed0": "+ `pointer`, which is `table-ours`",
    "seed1": "`table-ours`, seed 1",
    "seed2": "`table-ours`, seed 2",
    "ungarbled": "`table-ours` without `garble`",
    "bundled": "The bundled model",
}
_PLOTTED = {"bundled": "bundled model", "seed0": "quickstart", "calculator": "the article's steps"}


def main() -> None:
    if missing := [name for name in RUNS if not (FOLDER / name / "longer" / "results.json").exists()]:
        raise InputError(f"{FOLDER} lacks {', '.join(missing)}; run `make article`")
    text = _PAGE.read_text(encoding="utf-8")
    for name, table in {"article": _article(), "seeds": _seeds(), "ablation": _ablation()}.items():
        before, start, rest = text.partition(f"<!-- {name} -->\n")
        text = before + start + table + rest[rest.index("<!-- end -->") :]
    write_text(_PAGE, text)
    _plot()
    print(f"Wrote {_PAGE} and {_PLOT}")


def _accuracies(run: str, stage: str, sets: str) -> dict[str, float]:
    """In per cent, of the sets whose names start as the pattern `sets` does."""
    results = read_json(FOLDER / run / stage / "results.json")
    matches = {key: re.fullmatch(rf"test/({sets}.*)/accuracy", key) for key in results}
    return {match[1]: 100 * results[key] for key, match in matches.items() if match}


def _cells(run: str, stage: str, patterns: Iterable[str]) -> list[str]:
    return [f"{fmean(_accuracies(run, stage, sets).values()):.1f}" for sets in patterns]


def _table(titles: list[str], rows: Iterable[list[str]]) -> str:
    lines = [titles, ["---", *["--:"] * (len(titles) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _article() -> str:
    rows = []
    for run, (title, published) in _ARTICLE.items():
        notes = [f" ({figure})" for figure in published] or [""] * len(_TESTS)
        rows.append([title, *map(str.__add__, _cells(run, "test", _TESTS), notes)])
    return _table(["Here (published)", *_TITLES], rows)


def _seeds() -> str:
    return _table(["Seed", *_TITLES], ([seed, *_cells(f"seed{seed}", "test", _TESTS)] for seed in "012"))


def _ablation() -> str:
    sets = {"2 to 4 draws": "draws/0[234]", **{f"{n} draws": f"draws/{n:02}" for n in (5, 7, 10)}}
    rows = ([title, *_cells(run, "longer", sets.values())] for run, title in _ABLATION.items())
    return _table(["", *sets], rows)


def _plot() -> None:
    figure = new_figure(9, 3.4)
    panels = figure.subplots(1, 2, sharey=True)
    kinds = [("draws", "letters drawn", 4), ("bags", "letters in the bag", 20)]
    for axes, (split, label, trained) in zip(panels, kinds, strict=True):
        for run, title in _PLOTTED.items():
            points = sorted((int(s[-2:]), value) for s, value in _accuracies(run, "longer", split).items())
            axes.plot(*zip(*points, strict=True), marker="o" if run == "bundled" else ".", label=title)
        axes.axvspan(points[0][0], trained, color="0.92", label="DeepMind's training range")
        axes.set(xlabel=label, ylim=(-3, 103))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("accuracy (%)")
    panels[0].legend(fontsize=9)
    save_figure(figure, _PLOT)


if __name__ == "__main__":
    sys.exit(exit_status(main))
