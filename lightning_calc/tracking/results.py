"""Reads what a run left in its folder."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lightning_calc.errors import InputError
from lightning_calc.reading import decode, numbered_lines, parse_json, read_bytes, read_json

_FILES = ("metrics.csv", "results.json", "predictions.jsonl")


@dataclass(frozen=True)
class Run:
    name: str
    settings: dict[str, str]  # by dotted key
    curves: dict[str, list[tuple[float, float]]]  # steps and values
    results: dict[str, float]
    predictions: list[dict[str, Any]]


def read_runs(folders: Sequence[Path]) -> list[Run]:
    """A folder stands for the runs under it too, such as a fit's test or a cross-validation's folds."""
    found = []
    for folder in (folder.expanduser() for folder in folders):
        own = sorted({file.parent for name in _FILES for file in folder.rglob(name)})
        own = [path for path in own if not (path / "summary.json").exists()]  # repeats its folds' rows
        if not own:
            raise InputError(f"{folder}: not a run's folder; it has none of {', '.join(_FILES)}")
        found += own
    return [_read(folder) for folder in dict.fromkeys(found)]


def _read(folder: Path) -> Run:
    try:
        results = read_json(folder / "results.json") if (folder / "results.json").exists() else {}
        lines = numbered_lines(_text(folder / "predictions.jsonl"))
        return Run(
            folder.as_posix().removeprefix("runs/"),
            dict(_flat(yaml.safe_load(_text(folder / "config.yaml")) or {})),
            _curves(_text(folder / "metrics.csv")),
            {key: float(value) for key, value in results.items()},
            [dict(parse_json(line, f"{folder / 'predictions.jsonl'}, line {n}")) for n, line in lines],
        )
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, csv.Error, yaml.YAMLError) as error:
        raise InputError(f"{folder}: its files are damaged ({' '.join(str(error).split())[:100]})") from None


def _text(path: Path) -> str:
    return decode(read_bytes(path), path) if path.exists() else ""


def _curves(text: str) -> dict[str, list[tuple[float, float]]]:
    curves = defaultdict(list)
    whole_lines = text[: text.rfind("\n") + 1]  # a running fit may be writing the last one
    for row in csv.DictReader(io.StringIO(whole_lines)):
        for key, value in row.items():
            if value and math.isfinite(float(value)):
                curves[key].append((float(row["step"]), float(value)))
    return dict(curves)


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", str(value)
