"""Shows a comparison in a terminal."""

import json
from dataclasses import fields
from typing import Any

from lightning_calc.tracking.estimates import Accuracy, Interval
from lightning_calc.tracking.scores import accuracy_table, aligned, one_line

_LONGEST = 200  # characters of a question, a solution or a setting


def render(found: dict[str, Any], show: int) -> str:
    names = [side["name"] for side in found["runs"]]
    parts = [runs_table([found["pooled"] | {"name": "together"}] if found["pooled"] else found["runs"])]
    for comparison in found, *found["others"]:
        parts += [_verdict(comparison, several=bool(found["others"])), _groups(comparison)]
        parts += [_wins(comparison, side, show) for side in ("run", "baseline")]
    settings = [[key, *map(setting_text, values)] for key, values in found["settings"].items()]
    parts.append(
        aligned([["setting", *names], *settings], 1 + len(names)) if settings else "No setting differs."
    )
    parts.append("\n".join(f"Note: {one_line(note)}" for note in found["notes"]))
    return "\n\n".join(filter(None, parts))


def runs_table(sides: list[dict[str, Any]]) -> str:
    """Takes what `Pool.to_dict` gives. A pool's seeds stand under it."""
    blocks = []
    for side in sides:
        seeds = f", {side['seeds']} seeds" if side["seeds"] > 1 else ""
        title = f"{side['name']} ({side['stage']}{seeds})"
        each = {f"  {run['name']} (seed {run['seed']})": _score(run) for run in side["each"]}
        blocks.append({title: _score(side)} | (each if seeds else {}))
    return accuracy_table("run", blocks)


def points(share: float) -> str:
    return f"{100 * share:+.1f}"


def points_between(interval: Interval) -> str:
    return f"[{points(interval[0])}, {points(interval[1])}]"


def p_text(p_value: float) -> str:
    return "<0.0001" if p_value < 1e-4 else f"{p_value:.4f}"


def setting_text(value: Any) -> str:
    return _shortened(value if isinstance(value, str) else json.dumps(value, default=str))


def _score(row: dict[str, Any]) -> Accuracy:
    return Accuracy(**{field.name: row[field.name] for field in fields(Accuracy)})


def _verdict(row: dict[str, Any], several: bool) -> str:
    run, baseline = row["run"], row["baseline"]
    problems = f"{row['problems']} problems" + " that they share" * (not row["same_problems"])
    corrected = f" ({p_text(row['adjusted_p_value'])} adjusted for the number of runs)" if several else ""
    winner = run if row["difference"] > 0 else baseline
    lines = [
        f"{run} against {baseline}, on {problems}: {points(row['difference'])} points, "
        f"95% interval {points_between(row['interval'])}",
        f"{run} does better on {row['better']} of them and worse on {row['worse']}.",
        f"The {row['test']} gives the p-value {p_text(row['p_value'])}{corrected}.",
        f"At the 5% level, {winner} is better."
        if row["adjusted_p_value"] < 0.05
        else "At the 5% level, neither is shown to be better.",
    ]
    return "\n".join(map(one_line, lines))


def _groups(comparison: dict[str, Any]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        scores = [f"{score['accuracy']:.1%}" for score in row["accuracies"]]
        gain = [points(row["difference"]), points_between(row["interval"])]
        return [str(row["problems"]), *scores, *gain, p_text(row["p_value"]), p_text(row["adjusted_p_value"])]

    if len(comparison["groups"]) < 2:
        return ""
    lines = [["group", "problems", "baseline", "run", "points", "95% interval", "p", "adjusted p"]]
    lines += [[row["name"], *cells(row)] for row in comparison["groups"]]
    return aligned(lines + [[f"all of {row['name']}", *cells(row)] for row in comparison["folders"]])


def _wins(comparison: dict[str, Any], side: str, show: int) -> str:
    won = [row for row in comparison["disagreements"] if (row["difference"] > 0) == (side == "run")]
    if not won[:show]:
        return ""
    lines = [f"Where {comparison[side]} does better ({len(won[:show])} of {len(won)}):"]
    for row in won[:show]:
        label = row["set"] if row["id"] is None else f"{row['set']}, id {row['id']}"
        lines += [f"  [{label}] {_shortened(row['question'])}", f"    gold answer: {row['gold_answer']}"]
        for key in "baseline", "run":
            own = row[key]
            seeds = f" ({own['correct']} of {own['seeds']} seeds right)" * (own["seeds"] > 1)
            steps = "; ".join(map(str, own["steps"])) if isinstance(own["steps"], list) else ""
            answer = f"no answer ({own['status']})" if own["answer"] is None else own["answer"]
            lines.append(f"    {comparison[key]}{seeds}: {_shortened(steps)}  ->  {answer}")
    return "\n".join(map(one_line, lines))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
