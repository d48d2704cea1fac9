"""Rebuilds the article's table in docs/publications.md from the files of `make article`."""

import re
import sys
from pathlib import Path
from statistics import fmean

from article_runs import FOLDER, TABLE

from lightning_calc.errors import InputError, exit_status
from lightning_calc.files import write_text
from lightning_calc.reading import read_json

_PAGE = Path("docs", "publications.md")
_START, _END = "<!-- article -->\n", "<!-- end -->"
_TESTS = [f"{split}.*{kind}" for split in ("interpolat", "extrapolat") for kind in ("level_set", "sequence")]
_TITLES = ["Here (published)", "Level set", "Sequence", "Level set, 5 draws", "Sequence, 5 draws"]
_ROWS = {  # with the article's figures; it read those of Saxton et al. off a bar chart
    "answers": ("Answer only", ["~77", "~73", "~5.7", "~4.5"]),
    "no-calculator": ("The article's steps", ["70.1", "67.5", "7.4", "6.5"]),
    "calculator": ("The article's steps and calculator", ["99.7", "99.7", "5.5", "5.8"]),
    "seed0": ("Ours (`table-ours`)", []),
}


def main() -> None:
    if missing := [run for run in TABLE if not _results(run).exists()]:
        raise InputError(f"{FOLDER} lacks {', '.join(missing)}; run `make article`")
    lines = [_TITLES, ["---", *["--:"] * len(_TESTS)], *map(_row, TABLE)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    before, start, rest = _PAGE.read_text(encoding="utf-8").partition(_START)
    write_text(_PAGE, before + start + table + rest[rest.index(_END) :])
    print(f"Wrote {_PAGE}")


def _results(run: str) -> Path:
    return FOLDER / run / "test" / "results.json"


def _row(run: str) -> list[str]:
    results, (title, published) = read_json(_results(run)), _ROWS[run]
    cells = [title]
    for column, sets in enumerate(_TESTS):
        found = fmean(value for key, value in results.items() if re.fullmatch(f"test/{sets}.*/accuracy", key))
        cells.append(f"{100 * found:.1f}" + (f" ({published[column]})" if published else ""))
    return cells


if __name__ == "__main__":
    sys.exit(exit_status(main))
