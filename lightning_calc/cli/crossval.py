"""Fits and tests a recipe on each fold, and sums the folds up."""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from lightning_calc.cli import lightning as cli
from lightning_calc.data.entries import Columns
from lightning_calc.errors import InputError
from lightning_calc.files import write_json, write_text
from lightning_calc.reading import read_json
from lightning_calc.tracking import folders
from lightning_calc.tracking.loggers import Wandb, finish_wandb, make_wandb_logger, reporting_wandb_errors
from lightning_calc.training.datamodule import ProblemData
from lightning_calc.training.fingerprint import fingerprint
from lightning_calc.training.metrics import Prediction


def crossval(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "lightning-calc crossval",
        description="Fit and test on each fold. Run it again to carry on where it stopped.",
        epilog="Other options go to `fit`.",
        allow_abbrev=False,
    )
    parser.add_argument("--config", "-c", required=True, action="append", help="a recipe's name or path")
    parser.add_argument("--run_dir", type=Path, help="default: runs/NAME")
    parser.add_argument("--folds", type=int, nargs="+", help="only these, as when processes share the work")
    args, rest = parser.parse_known_args(arguments)
    options = [*(f"--config={name}" for name in args.config), *rest]
    config = cli.parsed(options)
    if (str(config["trainer"]["devices"]), config["trainer"]["num_nodes"]) != ("1", 1):
        raise InputError("crossval takes one device; to use more, start several and give each its --folds")
    folder = (args.run_dir or Path("runs", config["name"])).expanduser()
    data = ProblemData(
        config["data"]["path"], Columns(**config["data"]["columns"]), 0, config["data"]["folds"]
    )
    folds = sorted(int(name[4:]) for name in data.splits if name.startswith("fold") and name[4:].isdecimal())
    if not folds or not set(args.folds or ()) <= set(folds):
        raise InputError(f"{data.path} has " + (f"only the folds {folds}" if folds else "no folds"))
    with folders.claimed(folder, "cross-validation", wait=True):  # briefly, as processes may share the folds
        for fold in folds:
            folders.check(folder / f"fold{fold}", "fit")
            folders.check(_results(folder, fold).parent, "evaluation")
        _keep_settings(folder, config, fingerprint(data.splits.values()))

    settings = Wandb(**config["wandb"] | {"group": config["wandb"]["group"] or folder.name})
    shared = [f"--wandb.{key}={value}" for key, value in vars(settings).items() if value is not None]
    for fold in args.folds or folds:
        run = folder / f"fold{fold}"
        if not _results(folder, fold).exists():
            cli.run("fit", [*options, *shared, f"--data.fold={fold}", f"--run_dir={run}", "--ckpt_path=last"])
            cli.run("test", [*shared, f"--ckpt_path={run}", f"--run_dir={run / 'test'}"])
    waiting = [fold for fold in folds if not _results(folder, fold).exists()]
    if waiting:
        print(f"The summary waits for the folds {waiting}.")
    else:
        with folders.claimed(folder, "cross-validation", wait=True), reporting_wandb_errors("W&B failed"):
            _summarize(folder, folds, data.manifest.get("published", {}), settings)


def summary(predictions: list[Prediction], published: dict[str, int]) -> dict[str, Any]:
    """`floor` counts the published problems that have no text as wrong."""
    sets = sorted({row["set"] for row in predictions} - {"all"})
    rows = {"vote": ("correct", predictions)}
    rows |= {d: (f"correct_{d}", predictions) for d in ("l2r", "r2l") if f"correct_{d}" in predictions[0]}
    rows |= {name: ("correct", [row for row in predictions if row["set"] == name]) for name in sets}
    result = {}
    for name, (key, own) in rows.items():
        folds = sorted({row["fold"] for row in own})
        by_fold = [statistics.mean(row[key] for row in own if row["fold"] == fold) for fold in folds]
        correct, total = sum(row[key] for row in own), published.get(name, sum(published.values()))
        result[name] = {
            "mean": statistics.fmean(by_fold),
            "std": statistics.stdev(by_fold) if len(by_fold) > 1 else 0.0,
            "folds": by_fold,
            "correct": correct,
            "problems": len(own),
            "floor": correct / total if total else None,
        }
    return result


def _results(folder: Path, fold: int) -> Path:
    return folder / f"fold{fold}" / "test" / "results.json"


def _keep_settings(folder: Path, config: dict[str, Any], problems: str) -> None:
    """Folds that were trained under different settings must not end up in one summary."""
    settings = {key: config[key] for key in ("seed_everything", "model", "data", "reinforce")}
    settings["length"] = [config["trainer"][key] for key in ("max_steps", "max_epochs")]
    settings["problems"] = problems
    path = folder / "settings.json"
    if path.exists() and any(folder.glob("fold*/checkpoints/*.ckpt")):
        earlier = read_json(path)
        if changed := [
            key for key in settings if not _agrees(earlier.get(key, settings[key]), settings[key])
        ]:
            what = "problems" if changed == ["problems"] else f"settings of {changed[0]}"
            raise InputError(f"{folder} was started with other {what}; choose another --run_dir")
    write_json(path, settings)


def _agrees(earlier: Any, now: Any) -> bool:
    """An earlier release knew fewer settings."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return all(_agrees(value, now.get(key)) for key, value in earlier.items())
    return bool(earlier == now)


def _summarize(folder: Path, folds: list[int], published: dict[str, int], settings: Wandb) -> None:
    predictions = [
        {"fold": fold, **json.loads(line)}
        for fold in folds
        for line in _results(folder, fold).with_name("predictions.jsonl").read_text().splitlines()
    ]
    result = summary(predictions, published)
    write_text(folder / "predictions.jsonl", "".join(json.dumps(row) + "\n" for row in predictions))
    write_json(folder / "summary.json", result)
    logger = make_wandb_logger(folder, settings)
    logger.log_metrics(
        {f"crossval/{name}/{key}": row[key] for name, row in result.items() for key in ("mean", "std")}
    )
    finish_wandb()
    print(f"\n{'':<8}{'mean':>8}{'std':>7}{'correct':>14}{'floor':>8}  folds")
    for name, row in result.items():
        floor = "-" if row["floor"] is None else f"{row['floor']:.1%}"
        counts, each = f"{row['correct']}/{row['problems']}", " ".join(f"{a:.1%}" for a in row["folds"])
        print(f"{name:<8}{row['mean']:>8.1%}{row['std']:>7.1%}{counts:>14}{floor:>8}  {each}")
    print(f"\nWrote {folder / 'summary.json'} and {folder / 'predictions.jsonl'}")
