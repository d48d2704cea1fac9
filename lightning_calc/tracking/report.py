"""One page with the runs' scores, curves, differing settings and mistakes."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from lightning_calc.pages import save_page
from lightning_calc.tracking.comparison_text import setting_text
from lightning_calc.tracking.pooling import by_recipe, common_name, differing_settings, pooled, recipe
from lightning_calc.tracking.report_figures import curves
from lightning_calc.tracking.report_scores import details, failure, overview, table
from lightning_calc.tracking.results import Run, all_runs
from lightning_calc.tracking.scores import set_name

_MOST_MISTAKES = 1000  # of a run
_STAGES = ("test", "cross-validation", "validation")
_FILTERS = ("run", "set", "kind")
_STYLE = """
td, th { border-bottom: 1px solid #ddd; padding: .3em .7em; text-align: start; vertical-align: top }
#mistakes td { white-space: pre-wrap; overflow-wrap: anywhere }
td.score { white-space: nowrap } small { color: #595959 } table { margin: .6em 0 } summary { cursor: pointer }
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
    found = all_runs(folders)
    runs, wholes = [run for run in found if not run.is_crossval], {r.folder for r in found if r.is_crossval}
    pools = pooled([run for run in found if run.predictions and wholes.isdisjoint(run.folder.parents)])
    by_stage = {stage: own for stage in _STAGES if (own := [p for p in pools if p.stage == stage])}
    folds = [
        run for run in runs if run.predictions and run.stage == "test" and wholes & {*run.folder.parents}
    ]
    sections = {
        "Accuracy": overview([pool for own in by_stage.values() for pool in own] + pooled(folds)),
        "Training curves": curves(runs),
        **{f"On the {stage} problems": details(own, stage) for stage, own in by_stage.items()},
        "Settings that differ": _settings([run for run in runs if run.settings]),
        "Mistakes": _mistakes(runs),
    }
    body = "\n".join(f"<h2>{title}</h2>\n{content}" for title, content in sections.items() if content)
    save_page(path, "lightning-calc runs", body, _STYLE, _SCRIPT)


def _settings(runs: list[Run]) -> str:
    """A test has no column of its own if it changed none of the settings of the fit that it lies in."""
    recipes = {run.folder: recipe(run.settings, ["checkpoint"]) for run in runs}
    groups = by_recipe([run for run in runs if recipes[run.folder] != recipes.get(run.folder.parent)])
    rows = [[key, *map(setting_text, values)] for key, values in differing_settings(groups).items()]
    return table("settings", ["", *map(common_name, groups)], rows)


def _mistakes(runs: list[Run]) -> str:
    rows, notes = [], ""
    for run in runs:
        wrong = [row for row in run.predictions if not row.get("correct")]
        evenly = wrong[:: -(-len(wrong) // _MOST_MISTAKES) or 1]
        rows += [[run.name, *_mistake(row)] for row in evenly]
        if len(evenly) < len(wrong):
            notes += f"<p>{escape(run.name)}: {len(evenly):,} of its {len(wrong):,} mistakes are listed.</p>"
    menus = "".join(_menu(name, (row[index] for row in rows)) for index, name in enumerate(_FILTERS))
    titles = [*_FILTERS, "question", "steps", "answer", "gold steps", "gold answer", "id"]
    controls = f'<p>{menus}<label>search <input type="search"></label><output></output></p>'
    return notes + controls + table("mistakes", titles, rows)


def _mistake(row: dict[str, Any]) -> list[str]:
    kind = failure(row)
    if row.get("status") == "ok" and row.get("first_wrong_step"):
        kind = f"wrong from step {row['first_wrong_step']}"
    gold = row.get("gold_steps") or row.get("gold_equations")
    solved = map(row.get, ("question", "steps", "answer"))
    cells = [set_name([row]), kind, *solved, gold, row.get("gold_answer"), str(row.get("id", ""))]
    return ["\n".join(map(str, cell)) if isinstance(cell, list) else str(cell or "") for cell in cells]


def _menu(name: str, values: Iterable[str]) -> str:
    options = "".join(f'<option value="{v}">{v}</option>' for v in map(escape, sorted(set(values))))
    return f'<label>{name} <select name="{name}"><option>all</option>{options}</select></label>'
