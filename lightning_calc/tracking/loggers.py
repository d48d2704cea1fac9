"""A run's loggers: W&B, which never prompts, and a CSV file."""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import wandb
from pytorch_lightning.loggers import CSVLogger, WandbLogger
from wandb.sdk import wandb_setup
from wandb.sdk.lib import wbauth

from lightning_calc.errors import InputError
from lightning_calc.training import processes

_USERS_DATA_DIR = os.environ.get("WANDB_DATA_DIR")


@dataclass(frozen=True)
class Wandb:
    """Where W&B logs go.

    Args:
        mode: `auto` follows WANDB_MODE if set, and is otherwise online only if you are logged in.
        project: Defaults to WANDB_PROJECT, or to lightning-calc.
        entity: Your user or team.
        group: Runs that belong together.
        attention_maps: How many are drawn at each validation.
        log_model: Upload the best model of a fit as an artifact, which is not done by default.
    """

    mode: Literal["auto", "online", "offline", "disabled"] = "auto"
    project: str | None = None
    entity: str | None = None
    group: str | None = None
    attention_maps: int = 2
    log_model: bool | None = None


def make_csv_logger(folder: Path, resumed_step: int, owes_validation: bool) -> CSVLogger:
    """CSVLogger starts by deleting its file. Rows past the checkpoint go, as they will be logged again."""
    table, path = CSVLogger(folder, name="", version=""), folder / "metrics.csv"
    if resumed_step and processes.is_first() and path.exists():
        with path.open(newline="") as file:
            rows = [row for row in csv.DictReader(file) if (row.get("step") or "").isdigit()]
        for row in rows:
            repeated = owes_validation and bool(row.get("val/accuracy"))
            if (step := int(row.pop("step"))) < resumed_step - repeated:
                table.log_metrics({key: float(value) for key, value in row.items() if value}, step)
        table.save()
    return table


def make_wandb_logger(folder: Path, settings: Wandb) -> WandbLogger:
    """Starts the W&B run. If it cannot go online, and nobody has asked it to, it is kept offline."""
    # Tables wait here until they are synced.
    os.environ["WANDB_DATA_DIR"] = _USERS_DATA_DIR or str(folder.absolute() / "wandb")
    with reporting_wandb_errors("W&B did not start", ValueError):
        try:
            mode = wandb_mode(settings.mode) if processes.is_first() else "disabled"
            return _started(folder, settings, mode)
        except wandb.errors.CommError as error:
            if _asked_mode(settings.mode):
                raise
            processes.say(f"warning: W&B logs offline, as it cannot go online: {_cause(error)}")
            wandb.teardown()
            return _started(folder, settings, "offline")


@contextmanager
def reporting_wandb_errors(what: str, *others: type[Exception]) -> Iterator[None]:
    kinds: tuple[type[Exception], ...] = (wandb.Error, *others)
    try:
        yield
    except InputError:
        raise
    except kinds as error:
        raise InputError(f"{what}: {_cause(error)}") from None


@contextmanager
def despite_wandb_errors(what: str) -> Iterator[None]:
    """Whatever W&B gets is in the run's folder too, so a failure to send it must not end the run."""
    try:
        yield
    except Exception as error:  # its client raises many kinds that are not a `wandb.Error`
        processes.say(f"warning: W&B did not get {what}: {_cause(error) or type(error).__name__}")


def finish_wandb(failed: bool = False) -> None:
    with despite_wandb_errors("the end of the run"):
        wandb.finish(exit_code=int(failed))


def _cause(error: Exception) -> str:
    return " ".join(str(error).split())[:300]


def _started(folder: Path, settings: Wandb, mode: str | None) -> WandbLogger:
    if mode in ("offline", "disabled"):
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        os.environ.setdefault("WANDB_SILENT", "true")
    where: dict[str, Any] = {"entity": settings.entity, "group": settings.group, "mode": mode, "resume": None}
    # W&B's service would resolve a relative path against the directory in which it first started.
    logger = WandbLogger(
        str(folder).removeprefix("runs/"), folder.absolute(), project=project_name(settings.project), **where
    )
    # Lightning always passes it, and wandb warns that it is obsolete.
    logger._wandb_init.pop("anonymous", None)
    if processes.is_first():
        _ = logger.experiment
    return logger


def project_name(asked: str | None) -> str:
    return asked or os.environ.get("WANDB_PROJECT", "lightning-calc")


def wandb_mode(asked: str) -> str | None:
    """None leaves the choice to W&B, so that a logged-in user's `wandb offline` holds."""
    mode = _asked_mode(asked)
    if mode == "online" and not _logged_in():
        raise InputError("W&B cannot go online: run `wandb login` or set WANDB_API_KEY")
    return mode or (None if _logged_in() else "offline")


def _asked_mode(setting: str) -> str | None:
    return setting if setting != "auto" else os.environ.get("WANDB_MODE")


def _logged_in() -> bool:
    """Asks as `wandb.init` does, for the host of the user's settings, but with no prompt and no network."""
    host = wandb_setup.singleton().settings.base_url
    if wbauth.authenticate_session(host=host, source="lightning-calc", prompt=False):
        return True
    wandb.teardown()  # W&B has now read its variables, and would miss those that silence an offline run
    return False
