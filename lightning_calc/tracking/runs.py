"""Where a run starts from and where it writes."""

import argparse
import hashlib
import json
import os
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.tracking import folders
from lightning_calc.tracking.inheriting import inherited
from lightning_calc.tracking.validating import OWED_KEY
from lightning_calc.training import processes, recipes


@dataclass(frozen=True)
class Start:
    arguments: list[str]
    job: str | None = None  # names this fit within its SLURM job
    folder: Path | None = None  # that a fit carries on in, unless it is given another
    checkpoint: Path | None = None
    step: int = 0  # that a resumed fit starts from
    owes_validation: bool = False  # whether that step is validated again
    data: dict[str, Any] = field(default_factory=dict)  # the checkpoint's settings of its data
    fit: dict[str, Any] = field(default_factory=dict)  # the configuration that made an evaluated checkpoint


def prepare(command: str, arguments: list[str]) -> Start:
    """Resolves recipe names. A checkpoint's settings go first, so that configs and flags override them."""
    resolved: list[str] = []
    for argument in arguments:
        flag, _, value = argument.partition("=")
        if resolved[-1:] in (["--config"], ["-c"]):
            resolved[-1:] = [f"--config={path}" for path in recipes.chain(argument)]
        elif flag == "--config" and value:
            resolved += [f"--config={path}" for path in recipes.chain(value)]
        else:
            resolved.append(argument)
    peek = argparse.ArgumentParser(f"lightning-calc {command}", add_help=False, allow_abbrev=False)
    peek.add_argument("--ckpt_path")
    peek.add_argument("--run_dir")
    peek.add_argument("--trainer.default_root_dir", dest="root")
    peek.add_argument("--config", type=Path, action="append", default=[])
    for config in map(recipes.read, peek.parse_known_args(resolved)[0].config):
        root = config["trainer"].get("default_root_dir") if isinstance(config.get("trainer"), dict) else None
        found = {"ckpt_path": config.get("ckpt_path"), "run_dir": config.get("run_dir"), "root": root}
        peek.set_defaults(**{key: str(value) for key, value in found.items() if value})
    given, _ = peek.parse_known_args(resolved)
    resolved += processes.launcher_arguments()
    job = _job(arguments) if command == "fit" else None
    own = _earlier_attempt(job, given.run_dir, given.root) if job else None
    if own and storage.checkpoints_in(own):
        given.ckpt_path = str(own)
    path = _checkpoint(command, given.ckpt_path, given.run_dir)
    if path is None:
        return Start(resolved, job, own)
    checkpoint = storage.read_checkpoint(path)
    settings = inherited(command, checkpoint)
    resolved.insert(0, f"--config={json.dumps(settings)}")
    if command != "fit":
        return Start(resolved, checkpoint=path, fit=checkpoint.get(storage.CONFIG_KEY, {}))
    home = _home(path)
    if not own and folders.kind_of(home) == "fit" and storage.checkpoint_in(home, "last") == path:
        own = home
    step, owed = checkpoint["global_step"], bool(checkpoint.get(OWED_KEY))
    return Start(resolved, job, own, path, step, owed, settings.get("data", {}))


def folder(command: str, name: str, asked: str | None, root: str | Path | None, start: Start) -> Path:
    """A new folder, except that a resumed fit carries on in its own. Only rank 0 makes it."""
    if asked:
        path = Path(asked).expanduser()
        resumed = command == "fit" and start.checkpoint and _home(start.checkpoint) == path.resolve()
        if storage.checkpoints_in(path) and not resumed:
            hint = "add --ckpt_path last to resume it, or " if command == "fit" else ""
            raise InputError(f"{path} holds an earlier fit; {hint}choose another --run_dir")
        return path
    if start.folder:
        return start.folder
    kind = "" if command == "fit" else f"-{command}"
    path = Path(root or "runs", f"{name}{kind}-{time.strftime('%Y%m%d-%H%M%S')}")
    return _claim(path) if processes.is_first() else path


def _claim(wanted: Path) -> Path:
    for attempt in count(1):
        path = wanted if attempt == 1 else wanted.with_name(f"{wanted.name}-{attempt}")
        try:
            path.mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return path


def _checkpoint(command: str, given: str | None, run_dir: str | None) -> Path | None:
    if given in (None, "null"):
        return None
    if given == "last" and command == "fit":
        if run_dir is None:
            raise InputError("--ckpt_path last needs --run_dir")
        if not storage.checkpoints_in(Path(given := run_dir).expanduser()):
            return None  # so one command both starts and resumes
    return storage.checkpoint_in(
        Path(str(given)).expanduser(), "last" if command == "fit" else "best"
    ).resolve()


def _home(checkpoint: Path) -> Path:
    return checkpoint.parents[1] if checkpoint.parent.name == "checkpoints" else checkpoint.parent


def _job(arguments: list[str]) -> str | None:
    """A requeued job keeps its id and repeats its commands."""
    digest = hashlib.sha256(json.dumps(arguments).encode()).hexdigest()[:16]
    return f"{os.environ['SLURM_JOB_ID']}-{digest}" if "SLURM_JOB_ID" in os.environ else None


def _earlier_attempt(job: str, run_dir: str | None, root: str | None) -> Path | None:
    if run_dir:
        places = [Path(run_dir).expanduser()]
    else:  # within one attempt, the same command again is a new run
        places = sorted(Path(root or "runs").glob("*")) if os.environ.get("SLURM_RESTART_COUNT") else []
    return next((place for place in reversed(places) if folders.manifest(place).get("job") == job), None)
