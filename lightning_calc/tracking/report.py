"""One page with the runs' scores, curves, differing settings and mistakes."""

import base64
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from lightning_calc.pages import save_page
from lightning_calc.plots import new_figure
from lightning_calc.tracking.results import Run, read_runs

_MOST_MISTAKES = 1000  # of a run
_CURVES = {
    "train/loss": "Training loss",
    "val/loss": "Validation loss",
    "val/accuracy": "Validation accuracy",
    "rl/reward": "REINFORCE reward",
    "train/lr": "Learning rate",
    "train/examples_per_second": "Examples a second",
}
_SCORE = re.compile(r"(val|test)/(accuracy_\w+|exact_steps|(.+/)?accuracy|failures/\w+)")
_FILTERS = ("run", "set", "kind")
_STYLE = """
td, th { border-bottom: 1px solid #ddd; padding: .3em .7em; text-align: start; vertical-align: top }
#mistakes td { white-space: pre-wrap; overflow-wrap: anywhere }
img { max-width: 100% } label { margin-right: 1em }
#mistakes { width: 100%; table-layout: fixed } #mistakes th:nth-child(4) { width: 28% }
#mistakes th:nth-child(5), #mistakes th:nth-child(7) { width: 18% }
"""
_SCRIPT = """
const rows = [...document.querySelectorAll("#mistakes tbody tr")];
const menus = [...document.querySelectorAll("select")], search = document.querySelector("input");
function filter() {
  for (const row of rows) {
    const chosen = menus.every((m, i) => !m.selectedIndex || m.value === row.cells[i].textContent);
    row.hidden = !chosen || !row.textContent.toLowerCase().includes(search.value.toLowerCase());
  }
  document.querySelector("output").value = `${rows.filter(row => !row.hidden).length} shown`;
}
document.addEventListener("input", filter);
filter();
"""


def write_report(folders: Sequence[Path], path: Path) -> None:
    runs = read_runs(folders)
    sections = {
        "Scores": _scores(runs),
        "Curves": "".join(_curve(runs, key, title) for key, title in _CURVES.items()),
        "Settings that differ": _settings(runs),
        "Mistakes": _mistakes(runs),
    }
    body = "\n".join(f"<h2>{title}</h2>\n{content}" for title, content in sections.items() if content)
    save_page(path, "lightning-calc runs", body, _STYLE, _SCRIPT)


def _scores(runs: list[Run]) -> str:
    runs = [run for run in runs if run.results]
    scored = (item for run in runs for item in run.results.items() if _SCORE.fullmatch(item[0]))
    keys = sorted({key for key, value in scored if value or "/failures/" not in key})
    rows = [[key, *(f"{r.results[key]:.1%}" if key in r.results else "" for r in runs)] for key in keys]
    return _table("scores", ["", *(run.name for run in runs)], rows)


def _settings(runs: list[Run]) -> str:
    fits = [run for run in runs if "train/lr" in run.curves and run.settings]
    keys = dict.fromkeys(key for run in fits for key in run.settings)
    rows = [[key, *(run.settings.get(key, "") for run in fits)] for key in keys]
    return _table("settings", ["", *(run.name for run in fits)], [r for r in rows if len(set(r[1:])) > 1])


def _curve(runs: list[Run], key: str, title: str) -> str:
    if not any(key in run.curves for run in runs):
        return ""
    figure = new_figure(5.5, 3.3)
    axes = figure.subplots()
    drawn = [(index, run) for index, run in enumerate(r for r in runs if r.curves) if key in run.curves]
    for index, run in drawn:
        steps, values = zip(*run.curves[key], strict=True)
        axes.plot(steps, values, color=f"C{index}", marker="." if len(steps) < 30 else "")
    for label in axes.legend(axes.lines, [run.name[-40:] for _, run in drawn], fontsize=7).get_texts():
        label.set_parse_math(False)
    axes.set(title=title, xlabel="step")
    axes.grid(alpha=0.3)
    figure.savefig(svg := io.BytesIO(), format="svg")
    return f'<img alt="{title}" src="data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}">'


def _mistakes(runs: list[Run]) -> str:
    rows, notes = [], ""
    for run in runs:
        wrong = [row for row in run.predictions if not row.get("correct")]
        evenly = wrong[:: -(-len(wrong) // _MOST_MISTAKES) or 1]
        rows += [[run.name, *_mistake(row)] for row in evenly]
        if len(evenly) < len(wrong):
            notes += f"<p>{escape(run.name)}: {len(evenly):,} of its {len(wrong):,} mistakes are listed.</p>"
    menus = "".join(_menu(name, (row[index] for row in rows)) for index, name in enumerate(_FILTERS))
    titles = [*_FILTERS, "question", "steps", "answer", "gold steps", "gold answer"]
    controls = f'<p>{menus}<label>search <input type="search"></label><output></output></p>'
    return notes + controls + _table("mistakes", titles, rows)


def _mistake(row: dict[str, Any]) -> list[str]:
    kind = "wrong answer" if row.get("status") == "ok" else row.get("status")
    if kind == "wrong answer" and row.get("first_wrong_step"):
        kind = f"wrong from step {row['first_wrong_step']}"
    gold = row.get("gold_steps") or row.get("gold_equations")
    cells = [
        row.get("set"),
        kind,
        *map(row.get, ("question", "steps", "answer")),
        gold,
        row.get("gold_answer"),
    ]
    return ["\n".join(map(str, cell)) if isinstance(cell, list) else str(cell or "") for cell in cells]


def _menu(name: str, values: Iterable[str]) -> str:
    options = "".join(f'<option value="{v}">{v}</option>' for v in map(escape, sorted(set(values))))
    return f'<label>{name} <select name="{name}"><option>all</option>{options}</select></label>'


def _table(name: str, titles: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "\n".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table id="{name}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>' if rows else ""
