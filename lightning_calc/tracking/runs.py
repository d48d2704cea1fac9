"""Where a run starts from and where it writes."""

import argparse
import json
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.training import processes, recipes


@dataclass(frozen=True)
class Start:
    arguments: list[str]
    checkpoint: Path | None = None
    step: int = 0  # that a resumed fit starts from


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
    peek.add_argument("--config", type=Path, action="append", default=[])
    for config in map(recipes.read, peek.parse_known_args(resolved)[0].config):
        peek.set_defaults(**{key: str(config[key]) for key in ("ckpt_path", "run_dir") if config.get(key)})
    given, _ = peek.parse_known_args(resolved)
    resolved += processes.launcher_arguments()
    path = _checkpoint(command, given.ckpt_path, given.run_dir)
    if path is None:
        return Start(resolved)
    checkpoint = storage.read_checkpoint(path)
    inherited = _inherited(command, checkpoint)
    step = checkpoint["global_step"] if command == "fit" else 0
    return Start([f"--config={json.dumps(inherited)}", *resolved], path, step)


def folder(command: str, name: str, asked: str | None, root: str | Path | None, start: Start) -> Path:
    """A new folder, except that a resumed fit carries on in its own. Only rank 0 makes it."""
    resumed = start.checkpoint if command == "fit" else None
    own = resumed.parents[1] if resumed and (resumed.parents[1] / "config.yaml").exists() else None
    if asked:
        path = Path(asked).expanduser()
        if any(path.glob("checkpoints/*.ckpt")) and path.resolve() != own:
            hint = "add --ckpt_path last to resume it, or " if command == "fit" else ""
            raise InputError(f"{path} holds an earlier fit; {hint}choose another --run_dir")
    elif own and resumed and resumed.name == "last.ckpt":
        path = own
    else:
        kind = "" if command == "fit" else f"-{command}"
        path = Path(root or "runs", f"{name}{kind}-{time.strftime('%Y%m%d-%H%M%S')}")
        return _claim(path) if processes.is_first() else path
    return path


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
        path = Path(run_dir, "checkpoints", "last.ckpt").expanduser()
        return path.resolve() if path.exists() else None  # so one command both starts and resumes
    return storage.checkpoint_in(
        Path(str(given)).expanduser(), "last" if command == "fit" else "best"
    ).resolve()


def _inherited(command: str, checkpoint: dict[str, Any]) -> dict[str, Any]:
    config = checkpoint.get(storage.CONFIG_KEY, {})
    path = Path(config.get("data", {}).get("path", "")).expanduser()
    if not path.exists() and (original := config.get("started_in", "") / path).exists():
        config["data"]["path"] = str(original)  # a relative path, and we are in another folder now
    keys = ["name", "seed_everything", "model", "data"]
    if command != "fit":
        return {key: config[key] for key in keys if key in config}
    # Callbacks, loggers and plugins name classes to import, which a checkpoint must not be able to do.
    plain = {k: v for k, v in config.get("trainer", {}).items() if _is_plain(k, v)}
    return {
        key: config[key] for key in [*keys, "checkpoint_every", "reinforce", "wandb"] if key in config
    } | {"trainer": plain}


def _is_plain(key: str, value: object) -> bool:
    return isinstance(value, int | float | None) or (
        key in ("precision", "max_time") and isinstance(value, str)
    )
