"""Runs a command once for each of several seeds, and sums the seeds up."""

import argparse
import os
import re
from pathlib import Path
from typing import Any

import yaml

from lightning_calc.cli import lightning as cli
from lightning_calc.cli import series
from lightning_calc.cli.crossval import crossval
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


def run(command: str, arguments: list[str]) -> None:
    """Without `--seeds` or a folder of seeds, the command runs once as it is."""
    peek = argparse.ArgumentParser(f"lightning-calc {command}", add_help=False, allow_abbrev=False)
    peek.add_argument("--seeds", type=int, nargs="+")
    only_prints = any(a in ("-h", "--help") or a.startswith("--print_config") for a in arguments)
    asked, arguments = peek.parse_known_args(arguments)
    peek.add_argument("--run_dir", type=lambda text: Path(text).expanduser())
    peek.add_argument("--ckpt_path", type=lambda text: Path(text).expanduser())
    given, rest = peek.parse_known_args(arguments)
    of_seeds = given.ckpt_path and folders.kind_of(given.ckpt_path) == "series of seeds"
    if only_prints or not (asked.seeds or of_seeds):
        crossval(arguments) if command == "crossval" else cli.run(command, arguments)
    elif command not in ("fit", "crossval"):
        if not of_seeds:
            raise InputError(
                f"{command} takes --seeds only if --ckpt_path is the folder of a fit with --seeds"
            )
        _evaluate(command, given.ckpt_path, asked.seeds, given.run_dir, rest)
    elif given.ckpt_path not in (None, Path("last")):
        raise InputError("to carry on with several seeds, repeat their command, without --ckpt_path")
    else:
        _train(command, list(dict.fromkeys(asked.seeds)), given.run_dir, rest)


def _train(command: str, seeds: list[int], run_dir: Path | None, options: list[str]) -> None:
    if not all(0 <= seed < 2**32 for seed in seeds):
        raise InputError(f"a seed must be from 0 to {2**32 - 1}")
    peek = argparse.ArgumentParser(f"lightning-calc {command}", add_help=False, allow_abbrev=False)
    if command == "crossval":
        peek.add_argument("--folds", nargs="+")
    config = cli.parsed(peek.parse_known_args(options)[1])
    series.check_one_device(config, "--seeds", "own seeds")
    usual = Path(config["trainer"]["default_root_dir"] or "runs", f"{config['name']}-seeds")
    folder, settings = Path(run_dir or config["run_dir"] or usual).expanduser(), _settings(command, config)
    with folders.claimed(folder, "series of seeds", wait=True):  # briefly, as processes may share the seeds
        series.keep_settings(folder, settings)
    group = series.wandb_group(config, folder)
    for seed in seeds:
        own = folder / f"seed{seed}"
        arguments = [*options, *series.wandb_flags(group), f"--seed_everything={seed}", f"--run_dir={own}"]
        if _is_finished(own):
            print(f"Seed {seed} is done: {own}")
        elif command == "crossval":
            crossval(arguments)
        else:
            cli.run("fit", [*arguments, "--ckpt_path=last"])
            folders.record(own, finished=True)
    _summarize(folder, list(_finished(folder).values()), group)


def _evaluate(
    command: str, source: Path, seeds: list[int] | None, run_dir: Path | None, options: list[str]
) -> None:
    fits = {seed: path for seed, path in _finished(source).items() if folders.kind_of(path) == "fit"}
    if missing := [seed for seed in seeds or () if seed not in fits] or not fits:
        raise InputError(f"{source} holds no finished fit" + (f" of the seeds {missing}" if seeds else ""))
    series.check_one_device(cli.parsed(options, command), f"{command} of several seeds", "own --seeds")
    if run_dir:
        folders.check(run_dir, "series of seeds")
    done = []
    for fit in (fit for seed, fit in fits.items() if seed in (seeds or fits)):
        own, group = run_dir / fit.name if run_dir else fit / command, _wandb_of(fit).group
        cli.run(command, [f"--wandb.group={group}", *options, f"--ckpt_path={fit}", f"--run_dir={own}"])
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


def _is_finished(run: Path) -> bool:
    return bool(folders.manifest(run).get("finished")) or (run / "summary.json").exists()


def _finished(folder: Path) -> dict[int, Path]:
    named = {int(path.name[4:]): path for path in folder.glob("seed*") if re.fullmatch(r"seed\d+", path.name)}
    return {seed: path for seed, path in sorted(named.items()) if _is_finished(path)}


def _wandb_of(run: Path) -> Wandb:
    return Wandb(**yaml.safe_load((run / "config.yaml").read_bytes())["wandb"])


def _summarize(folder: Path, paths: list[Path], group: Wandb) -> None:
    runs = [read_run(Path(os.path.abspath(path)), common_parent([folder])) for path in paths]
    if not (scored := [run for run in runs if run.predictions]):  # as without validation problems
        return
    pool = Pool(scored)
    summary, score = pool.to_dict(), pool.score
    with folders.claimed(folder, "series of seeds", wait=True):
        write_json(folder / "summary.json", summary)
        spread = {} if score.std is None else {f"seeds/{pool.stage}/std": score.std}
        series.log_summary(folder, group, {f"seeds/{pool.stage}/mean": score.accuracy, **spread})
    print(f"\n{accuracy_table('set', set_blocks(list(pool.problems.values())))}\n\n{runs_table([summary])}")
    print(f"\nWrote {folder / 'summary.json'}")
