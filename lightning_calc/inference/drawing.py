"""Draws an attention map as a picture or as a page."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from torch import Tensor

from lightning_calc.errors import InputError
from lightning_calc.inference.attention_map import AttentionMap
from lightning_calc.inference.display import render
from lightning_calc.pages import save_page
from lightning_calc.plots import check_own_figure, new_figure, save_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ORANGE = "#c2570c"
_INCHES_A_TOKEN, _MOST_INCHES = 0.16, 40
DIRECTION_NAMES = {"l2r": "left to right", "r2l": "right to left"}
_STYLE = f"""
table {{ font: 12px monospace }} td, th {{ padding: 0 2px; font-weight: normal; border: 1px solid #f3f3f3 }}
td {{ min-width: 11px }} thead th {{ writing-mode: vertical-rl; text-align: end; white-space: pre }}
tbody th {{ text-align: end; white-space: pre }} tr.calculator th {{ color: {_ORANGE}; font-weight: bold }}
tbody tr:hover {{ outline: 1px solid #888 }} summary {{ cursor: pointer; margin: .6em 0 }}
"""


def save(attention: AttentionMap, path: Path) -> None:
    if path.suffix.lower() == ".png":
        check_own_figure(path)
        save_figure(figure(attention), path)
    elif path.suffix.lower() in (".html", ".htm"):
        save_page(path, "Attention", _body(attention), _STYLE)
    else:
        raise InputError(f"{path}: the name must end in .png or .html")


def figure(attention: AttentionMap) -> "Figure":
    """The overview."""
    columns, rows = len(attention.read), len(attention.written)
    inches = min(_INCHES_A_TOKEN, _MOST_INCHES / max(columns, rows))
    drawn = new_figure(max(5.5, columns * inches + 2), rows * inches + 2.2)
    axes = drawn.subplots()
    overview = attention.views["overview"]
    image = axes.imshow(overview.numpy(), cmap="Blues", vmin=0, vmax=_darkest(overview), aspect="auto")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    font: dict[str, Any] = {"fontsize": 50 * inches, "family": "monospace", "parse_math": False}
    axes.set_xticks(range(columns), attention.read, **font)
    for label in axes.get_xticklabels():
        label.set_rotation(90 if len(label.get_text()) > 1 else 0)
    axes.set_yticks(range(rows), _row_labels(attention), **font)
    for row, label in enumerate(axes.get_yticklabels()):
        if attention.by_calculator[row]:
            label.set(color=_ORANGE, weight="bold")
            axes.axhspan(row - 0.5, row + 0.5, color=_ORANGE, alpha=0.1, linewidth=0)
    axes.set_xlabel(_legend(attention), fontsize=8)
    drawn.colorbar(image, aspect=40).ax.tick_params(labelsize=8)
    return drawn


def _body(attention: AttentionMap) -> str:
    views = ""
    for name, view in attention.views.items():
        state = " open" if name == "overview" else ""
        views += f"<details{state}><summary>{name}</summary>{_table(attention, view)}</details>"
    return f"<pre>{escape(render(attention.solution))}</pre><p>{_legend(attention)}</p>{views}"


def _table(attention: AttentionMap, view: Tensor) -> str:
    head = "".join(f"<th>{escape(token)}</th>" for token in attention.read)
    rows, darkest = [], _darkest(view)
    for label, marked, weights in zip(_row_labels(attention), attention.by_calculator, view, strict=True):
        kind = ' class="calculator"' if marked else ""
        cells = "".join(_cell(weight, darkest) for weight in weights.tolist())
        rows.append(f"<tr{kind}><th>{escape(label)}</th>{cells}</tr>")
    return f"<table><thead><tr><td></td>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _darkest(view: Tensor) -> float:
    """A mean over many heads is spread thin, and would look blank on a scale that ends at 1."""
    return max(float(view.max()), 0.01)


def _cell(weight: float, darkest: float) -> str:
    shade = f' title="{weight:.2f}" style="background:rgba(8,48,107,{weight / darkest:.2f})"'
    return f"<td{shade if weight >= 0.005 else ''}></td>"


def _row_labels(attention: AttentionMap) -> list[str]:
    pairs = zip(attention.written, attention.by_calculator, strict=True)
    return [f"[{token}]" if marked else token for token, marked in pairs]


def _legend(attention: AttentionMap) -> str:
    legend = f"A row for each token, written {DIRECTION_NAMES[attention.direction]}."
    return legend + "\nThe calculator wrote those in [ ]." * any(attention.by_calculator)
