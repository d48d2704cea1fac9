"""Reads what a run left in its folder."""

import csv
import io
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lightning_calc.errors import InputError
from lightning_calc.reading import decode, parse_json, read_bytes, read_json

_FILES = ("metrics.csv", "results.json", "predictions.jsonl")
_OF_THE_FIT = ("trainer", "reinforce", "checkpoint_every", "wandb")  # A test has other values for these.


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    folder: Path
    settings: dict[str, Any]  # by dotted key; those of a test include its fit's, if they are known
    curves: dict[str, list[tuple[float, float]]]  # steps and values
    results: dict[str, float]
    predictions: list[dict[str, Any]]

    @property
    def is_crossval(self) -> bool:
        """Whether it is a finished cross-validation, whose predictions repeat those of its folds."""
        return _is_crossval(self.folder)

    @property
    def stage(self) -> str:
        """Which problems its predictions are of."""
        if self.is_crossval:
            return "cross-validation"
        return "validation" if "val/accuracy" in self.results else "test"


def read_runs(folders: Sequence[Path]) -> list[Run]:
    """Those of `all_runs` in which no prediction stands twice."""
    return [run for run in all_runs(folders) if not run.is_crossval]


def all_runs(folders: Sequence[Path]) -> list[Run]:
    """A folder stands for the runs under it too, such as a fit's test or a cross-validation's folds."""
    found = dict.fromkeys(path for folder in folders for path in run_folders(folder))
    return [read_run(path, common_parent(folders)) for path in found]


def run_folders(folder: Path) -> list[Path]:
    own = sorted({file.parent for name in _FILES for file in _absolute(folder).rglob(name)})
    if not own:
        raise InputError(f"{folder}: not a run's folder; it has none of {', '.join(_FILES)}")
    return own


def common_parent(folders: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([_absolute(folder).parent for folder in folders]))


def read_run(folder: Path, parent: Path) -> Run:
    """The run is named by its path from `parent`."""
    try:
        return Run(
            folder.relative_to(parent).as_posix(),
            folder,
            dict(_flat(_settings(folder))),
            _curves(_text(folder / "metrics.csv")),
            {key: float(value) for key, value in _json(folder / "results.json").items()},
            list(_predictions(folder / "predictions.jsonl")),
        )
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, csv.Error, yaml.YAMLError) as error:
        raise InputError(f"{folder}: its files are damaged ({' '.join(str(error).split())[:100]})") from None


def _absolute(folder: Path) -> Path:
    """A link keeps its name, which the user chose."""
    return Path(os.path.abspath(folder.expanduser()))


def _is_crossval(folder: Path) -> bool:
    return (folder / "summary.json").exists() and not (folder / "config.yaml").exists()


def _settings(folder: Path) -> dict[str, Any]:
    if _is_crossval(folder):
        config = next(map(_config, sorted(folder.glob("fold*/"))), {})
        config.get("data", {}).pop("fold", None)
        return config
    if not (own := _config(folder)) or _is_fit(folder):
        return own
    # A test of version 0.1 did not record its fit, which is then known only if the test lies in its folder.
    recorded = _json(folder / "run.json")
    fit = recorded.get("fit") or (_config(folder.parent) if _is_fit(folder.parent) else {})
    own = {key: value for key, value in own.items() if key not in _OF_THE_FIT}
    own |= {key: fit[key] for key in (*_OF_THE_FIT, "seed_everything") if key in fit}
    return own | {"checkpoint": recorded.get("checkpoint")}


def _is_fit(folder: Path) -> bool:
    """Only a fit needs a length. A test that was given a recipe has one too, and says what it is."""
    trainer, kind = _config(folder).get("trainer", {}), _json(folder / "run.json").get("kind", "fit")
    return kind == "fit" and any(
        trainer.get(f"max_{k}") not in (None, -1) for k in ("steps", "epochs", "time")
    )


def _config(folder: Path) -> dict[str, Any]:
    return yaml.safe_load(_text(folder / "config.yaml")) or {}


def _json(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def _text(path: Path) -> str:
    return decode(read_bytes(path), path) if path.exists() else ""


def _predictions(path: Path) -> Iterator[dict[str, Any]]:
    """Line by line, since those of a large test exceed the limit on files that are read whole."""
    if path.exists():
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield dict(parse_json(line, f"{path}, line {number}"))


def _curves(text: str) -> dict[str, list[tuple[float, float]]]:
    curves = defaultdict(list)
    whole_lines = text[: text.rfind("\n") + 1]  # a running fit may be writing the last one
    for row in csv.DictReader(io.StringIO(whole_lines)):
        for key, value in row.items():
            if value and math.isfinite(float(value)):
                curves[key].append((float(row["step"]), float(value)))
    return dict(curves)


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
