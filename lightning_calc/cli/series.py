"""What the commands that make several runs share: one folder, one recipe and one W&B group."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lightning_calc.cli.run import run
from lightning_calc.cli.settings import Settings
from lightning_calc.errors import InputError
from lightning_calc.files import write_json
from lightning_calc.reading import read_json
from lightning_calc.tracking import runs
from lightning_calc.tracking.loggers import Wandb, finish_wandb, make_wandb_logger, reporting_wandb_errors


def check_one_device(settings: Settings, command: str, option: str) -> None:
    """Lightning starts further processes by running the whole command again."""
    if (str(settings.config.trainer.devices), settings.config.trainer.num_nodes) != ("1", 1):
        raise InputError(f"{command} takes one device; to use more, start several and give each its {option}")


def in_folder(settings: Settings, suffix: str = "") -> tuple[Path, Settings]:
    """The series' folder, and the settings of its runs, whose W&B group is by default named after it."""
    config = settings.config
    usual = Path(config.trainer.default_root_dir or "runs", config.name + suffix)
    folder = Path(config.run_dir or usual).expanduser()
    return folder, settings.changed({"wandb.group": config.wandb.group or folder.resolve().name})


def fit(settings: Settings, folder: Path) -> None:
    """Starts or resumes one fit of a series."""
    run(replace(settings.changed({"run_dir": str(folder)}), start=runs.start("fit", "last", str(folder))))


def log_summary(folder: Path, settings: Wandb, metrics: Mapping[str, float]) -> None:
    with reporting_wandb_errors("W&B failed"):
        make_wandb_logger(folder, settings).log_metrics(metrics)
        finish_wandb()


def keep_settings(folder: Path, settings: dict[str, Any]) -> None:
    """Runs that were trained under different settings must not end up in one summary."""
    path = folder / "settings.json"
    if path.exists() and any(folder.glob("**/checkpoints/*.ckpt")):
        earlier = read_json(path)
        if changed := [key for key, now in settings.items() if not _agrees(earlier.get(key, now), now)]:
            what = "problems" if changed == ["problems"] else f"settings of {changed[0]}"
            raise InputError(f"{folder} was started with other {what}; choose another --run_dir")
    write_json(path, settings)


def _agrees(earlier: Any, now: Any) -> bool:
    """An earlier release knew fewer settings."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return all(_agrees(value, now.get(key)) for key, value in earlier.items())
    return bool(earlier == now)
