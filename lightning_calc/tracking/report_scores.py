"""The report's tables of scores. Every share has its count and its 95% interval."""

from collections.abc import Sequence
from html import escape

import numpy as np

from lightning_calc.tracking import report_figures
from lightning_calc.tracking.comparison import both_outcomes, mismatches, paired
from lightning_calc.tracking.comparison_text import p_text, points, points_between
from lightning_calc.tracking.estimates import Accuracy, accuracy, difference
from lightning_calc.tracking.pooling import Pool
from lightning_calc.tracking.scores import Prediction, by_folder, measures

Cell = str | Accuracy

_OPEN_SETS = 12  # A folder with more is folded up until it is clicked.
_ANSWERED = {0.25: "Surest quarter", 0.5: "Surest half", 0.75: "Surest three quarters", 1: "Every answer"}
_FAILURES = {
    "ok": "wrong answer",
    "no_answer": "no answer given",
    "unfinished": "solution not finished",
    "refused": "question refused",
    "syntax": "calculation not readable",
    "too_large": "number too large",
    "domain": "value not defined",
    "no_solution": "equations have no solution",
    "underdetermined": "equations have many solutions",
    "unsolved": "equations not solved",
    "timeout": "calculation took too long",
}


def table(name: str, titles: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "\n".join("<tr>" + "".join(map(_cell, row)) + "</tr>" for row in rows)
    named = f' id="{name}"' if name else ""
    return f"<table{named}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" if rows else ""


def failure(row: Prediction) -> str:
    status = str(row.get("status", "ok"))
    return _FAILURES.get(status, status.replace("_", " "))


def overview(pools: Sequence[Pool]) -> str:
    rows: list[list[Cell]] = []
    for pool in pools:
        rows.append([_title(pool), pool.stage, pool.score])
        if len(pool.runs) > 1:
            rows += [[f"\u2003{run.name}", pool.stage, Pool([run]).score] for run in pool.runs]
    legend = "<p>Beside each share stand its count and its 95% interval.</p>"
    return legend + table("scores", ["Run", "Problems", "Accuracy"], rows) if rows else ""


def details(pools: Sequence[Pool], stage: str) -> str:
    """Of runs that were scored at the same stage."""
    parts = {
        "Differences from the first run": _differences(pools),
        "Accuracy by set": _sets(pools),
        "Decoders and steps": _side_by_side(pools, [measures(list(p.problems.values())) for p in pools]),
        "Why answers were wrong": _side_by_side(pools, [_failures(pool) for pool in pools]),
        "Accuracy when unsure answers are withheld": _withheld(pools, stage),
    }
    return "".join(f"<h3>{title}</h3>\n{content}" for title, content in parts.items() if content)


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"<td>{escape(cell)}</td>"
    spread = "" if cell.std is None else f", std of seeds {cell.std:.1%}"
    return (
        f'<td class="score"><b>{cell.accuracy:.1%}</b> <small>{cell.count} {cell.bounds}{spread}</small></td>'
    )


def _title(pool: Pool) -> str:
    return pool.name + f" ({len(pool.runs)} seeds)" * (len(pool.runs) > 1)


def _side_by_side(pools: Sequence[Pool], columns: Sequence[dict[str, Accuracy]]) -> str:
    labels = dict.fromkeys(label for column in columns for label in column)
    rows: list[list[Cell]] = [[label, *(column.get(label, "") for column in columns)] for label in labels]
    return table("", ["", *map(_title, pools)], rows)


def _differences(pools: Sequence[Pool]) -> str:
    rows, notes = [], []
    for pool in pools[1:]:
        notes += mismatches(pools[0], pool)
        if pairs := paired(pools[0], pool):
            found = difference(*both_outcomes(pools[0], pairs))
            counts = map(str, (len(pairs), found.better, found.worse))
            gain = [points(found.difference), points_between(found.interval)]
            rows.append([_title(pool), *gain, f"{p_text(found.p_value)} ({found.test})", *counts])
    titles = [f"Against {_title(pools[0])}", "Points", "95% interval", "p-value", "Shared problems"]
    return table("", [*titles, "Better on", "Worse on"], rows) + "".join(f"<p>{escape(n)}</p>" for n in notes)


def _sets(pools: Sequence[Pool]) -> str:
    each = [{folder.name: folder for folder in by_folder(list(pool.problems.values()))} for pool in pools]
    if len({name for own in each for folder in own.values() for name in folder.sets}) < 2:
        return ""
    means = [
        {f"{f.name}, mean of {len(f.sets)} sets": f.mean for f in own.values() if f.mean} for own in each
    ]
    page = _side_by_side(pools, means)
    for name in dict.fromkeys(name for own in each for name in own):
        columns = [own[name].sets if name in own else {} for own in each]
        state = " open" if max(map(len, columns)) <= _OPEN_SETS else ""
        title = f"The sets of {escape(name)}" if name else "Sets"
        page += f"<details{state}><summary>{title}</summary>{_side_by_side(pools, columns)}</details>"
    return page


def _failures(pool: Pool) -> dict[str, Accuracy]:
    kinds = np.array(
        [["" if row["correct"] else failure(row) for row in own] for own in pool.problems.values()]
    )
    return {str(kind): accuracy((kinds == kind).astype(float)) for kind in np.unique(kinds) if kind}


def _withheld(pools: Sequence[Pool], stage: str) -> str:
    rows: list[list[Cell]] = []
    for run in (run for pool in pools for run in pool.runs):
        if found := report_figures.most_confident(run, list(_ANSWERED)):
            rows.append([run.name, *(score for _, score in found), f"{found[1][0]:.2f}"])
    titles = ["Run", *_ANSWERED.values(), "Least confidence of the surest half"]
    figure = report_figures.coverage(pools, f"Accuracy against the share answered ({stage})") if rows else ""
    return figure + table("", titles, rows)
