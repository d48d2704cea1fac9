"""Runs a command once for each of several seeds, and sums the seeds up."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from lightning_calc.cli import series
from lightning_calc.cli.crossval import crossval
from lightning_calc.cli.run import run
from lightning_calc.cli.settings import Request, Settings, parse
from lightning_calc.data.entries import Columns
from lightning_calc.errors import InputError
from lightning_calc.files import write_json
from lightning_calc.tracking import folders
from lightning_calc.tracking.comparison_text import runs_table
from lightning_calc.tracking.loggers import Wandb
from lightning_calc.tracking.pooling import Pool, recipe
from lightning_calc.tracking.results import common_parent, read_run
from lightning_calc.tracking.scores import accuracy_table, set_blocks
from lightning_calc.training.datamodule import ProblemData
from lightning_calc.training.fingerprint import fingerprint


def train(command: str, settings: Settings, seeds: list[int], folds: list[int] | None) -> None:
    if not all(0 <= seed < 2**32 for seed in seeds):
        raise InputError(f"a seed must be from 0 to {2**32 - 1}")
    series.check_one_device(settings, "--seeds", "own seeds")
    folder, settings = series.in_folder(settings, "-seeds")
    config = settings.plain()
    shared = _settings(command, config)
    with folders.claimed(folder, "series of seeds", wait=True):  # briefly, as processes may share the seeds
        series.keep_settings(folder, shared)
    for seed in dict.fromkeys(seeds):
        own = folder / f"seed{seed}"
        seeded = settings.changed({"seed_everything": seed, "run_dir": str(own)})
        if _is_finished(own):
            print(f"Seed {seed} is done: {own}")
        elif command == "crossval":
            crossval(seeded, folds)
        else:
            series.fit(seeded, own)
            folders.record(own, finished=True)
    _summarize(folder, list(_finished(folder).values()), Wandb(**config["wandb"]))


def evaluate(command: str, request: Request, source: Path) -> None:
    """Each seed's checkpoint brings its own settings, over which the arguments are laid."""
    seeds, run_dir = request.seeds, Path(request.run_dir).expanduser() if request.run_dir else None
    fits = {seed: path for seed, path in _finished(source).items() if folders.kind_of(path) == "fit"}
    if missing := [seed for seed in seeds or () if seed not in fits] or not fits:
        raise InputError(f"{source} holds no finished fit" + (f" of the seeds {missing}" if seeds else ""))
    if run_dir:
        folders.check(run_dir, "series of seeds")
    done = []
    for fit in (fit for seed, fit in fits.items() if seed in (seeds or fits)):
        own = run_dir / fit.name if run_dir else fit / command
        arguments = [f"--wandb.group={_wandb_of(fit).group}", *request.arguments]
        settings = parse(command, Request(arguments, ckpt_path=str(fit), run_dir=str(own)))
        series.check_one_device(settings, f"{command} of several seeds", "own --seeds")
        run(settings)
        done.append(own)
    if command != "predict":
        _summarize(run_dir or source, done, _wandb_of(done[0]))


def _settings(command: str, config: dict[str, Any]) -> dict[str, Any]:
    """What all seeds must share. A subclass of the data may find its problems elsewhere than at its path."""
    data, trainer = config["data"], {f"trainer.{key}": value for key, value in config["trainer"].items()}
    settings = {"command": command, **{key: config[key] for key in ("model", "data", "reinforce")}}
    settings["trainer"] = [list(item) for item in recipe(trainer).items()]
    if Path(data["path"]).expanduser().exists():
        problems = ProblemData(data["path"], Columns(**data["columns"]))
        settings["problems"] = fingerprint(problems.splits.values())
    return settings


def _is_finished(folder: Path) -> bool:
    return bool(folders.manifest(folder).get("finished")) or (folder / "summary.json").exists()


def _finished(folder: Path) -> dict[int, Path]:
    named = {int(path.name[4:]): path for path in folder.glob("seed*") if re.fullmatch(r"seed\d+", path.name)}
    return {seed: path for seed, path in sorted(named.items()) if _is_finished(path)}


def _wandb_of(folder: Path) -> Wandb:
    return Wandb(**yaml.safe_load((folder / "config.yaml").read_bytes())["wandb"])


def _summarize(folder: Path, paths: list[Path], group: Wandb) -> None:
    runs = [read_run(Path(os.path.abspath(path)), common_parent([folder])) for path in paths]
    if not (scored := [own for own in runs if own.predictions]):  # as without validation problems
        return
    pool = Pool(scored)
    summary, score = pool.to_dict(), pool.score
    with folders.claimed(folder, "series of seeds", wait=True):
        write_json(folder / "summary.json", summary)
        spread = {} if score.std is None else {f"seeds/{pool.stage}/std": score.std}
        series.log_summary(folder, group, {f"seeds/{pool.stage}/mean": score.accuracy, **spread})
    print(f"\n{accuracy_table('set', set_blocks(list(pool.problems.values())))}\n\n{runs_table([summary])}")
    print(f"\nWrote {folder / 'summary.json'}")
