"""A run's loggers: W&B, which never prompts, and a CSV file."""

import csv
import netrc
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pytorch_lightning.loggers import CSVLogger, WandbLogger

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
        log_model: Log the best model of a fit as an artifact. By default, only when online.
    """

    mode: Literal["auto", "online", "offline", "disabled"] = "auto"
    project: str | None = None
    entity: str | None = None
    group: str | None = None
    attention_maps: int = 2
    log_model: bool | None = None


def make_csv_logger(folder: Path, resumed_step: int) -> CSVLogger:
    table = CSVLogger(folder, name="", version="")
    if processes.is_first():
        _keep_earlier_rows(table, folder / "metrics.csv", resumed_step)
    return table


def make_wandb_logger(folder: Path, settings: Wandb) -> WandbLogger:
    mode = wandb_mode(settings.mode) if processes.is_first() else "disabled"
    # Tables wait here until they are synced.
    os.environ["WANDB_DATA_DIR"] = _USERS_DATA_DIR or str(folder.absolute() / "wandb")
    if mode in ("offline", "disabled"):
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        os.environ.setdefault("WANDB_SILENT", "true")
    where: dict[str, Any] = {"entity": settings.entity, "group": settings.group, "mode": mode, "resume": None}
    logger = WandbLogger(
        str(folder).removeprefix("runs/"), folder, project=project_name(settings.project), **where
    )
    # Lightning always passes it, and wandb warns that it is obsolete.
    logger._wandb_init.pop("anonymous", None)
    return logger


def project_name(asked: str | None) -> str:
    return asked or os.environ.get("WANDB_PROJECT", "lightning-calc")


def wandb_mode(asked: str) -> str | None:
    """None leaves the choice to W&B, so that a logged-in user's `wandb offline` holds."""
    mode = asked if asked != "auto" else os.environ.get("WANDB_MODE")
    if mode == "online" and not _logged_in():
        raise InputError("W&B cannot go online: run `wandb login` or set WANDB_API_KEY")
    return mode or (None if _logged_in() else "offline")


def _logged_in() -> bool:
    if os.environ.get("WANDB_API_KEY") or os.environ.get("WANDB_IDENTITY_TOKEN_FILE"):
        return True
    host = urlsplit(os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")).netloc
    for path in [os.environ["NETRC"]] if "NETRC" in os.environ else ["~/.netrc", "~/_netrc"]:
        try:
            return host in netrc.netrc(os.path.expanduser(path)).hosts
        except (OSError, netrc.NetrcParseError):
            continue
    return False


def _keep_earlier_rows(table: CSVLogger, path: Path, resumed_step: int) -> None:
    """CSVLogger starts by deleting its file. Rows past the checkpoint go, as they will be logged again."""
    if not resumed_step or not path.exists():
        return
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if (row.get("step") or "").isdigit()]
    for row in rows:
        if (step := int(row.pop("step"))) < resumed_step:
            table.log_metrics({key: float(value) for key, value in row.items() if value}, step)
    table.save()
