"""LightningCLI's fit, validate, test and predict, with shipped recipes and a folder for each run."""

import io
import json
import logging
import signal
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NoReturn

import pytorch_lightning as pl
import torch
import yaml
from jsonargparse.typing import PositiveInt
from pytorch_lightning.callbacks import ProgressBar
from pytorch_lightning.cli import LightningArgumentParser, LightningCLI, SaveConfigCallback
from pytorch_lightning.loggers import WandbLogger
from pytorch_lightning.utilities.exceptions import MisconfigurationException, SIGTERMException

from lightning_calc.arguments import PLUGIN_HELP
from lightning_calc.cli.subclasses import choose_classes, class_paths
from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.model import BACKBONES
from lightning_calc.tracking import folders, runs
from lightning_calc.tracking.callbacks import Predictions, Progress, Throughput
from lightning_calc.tracking.checkpoints import LastAndBest, WholeFileIO
from lightning_calc.tracking.loggers import (
    Wandb,
    finish_wandb,
    make_csv_logger,
    make_wandb_logger,
    reporting_wandb_errors,
)
from lightning_calc.tracking.media import WandbMedia
from lightning_calc.tracking.stopping import StopOnSignal
from lightning_calc.tracking.validating import CompleteValidation
from lightning_calc.training import processes
from lightning_calc.training.reinforce import Reinforce, Reinforcement
from lightning_calc.training.rounding import RoundFrozenLayers
from lightning_calc.training.unused import warn_unused

SEEDS_HELP = "--seeds S [S ...] runs once for each seed, as one W&B group, and sums the seeds up."

_TRAINER_DEFAULTS = {
    "devices": 1,  # more would multiply the recipe's batch size
    "use_distributed_sampler": False,  # the loaders share the data out themselves
    "num_sanity_val_steps": 0,
    "enable_model_summary": False,
}
_SOURCES = ("path", "extra", "columns", "fold", "folds")  # the settings of `data` that choose its problems
_LENGTHS = {
    "fit": ("max_steps", "max_epochs", "limit_train_batches"),
    "validate": ("limit_val_batches",),
    "test": ("limit_test_batches",),
    "predict": ("limit_predict_batches",),
}
_NOISE = (
    "Experiment logs directory .* exists and is not empty",
    ".*`LeafSpec` is deprecated|.*isinstance.treespec, LeafSpec",
    "LightningCLI's args parameter is intended",
    "The number of training batches .* is smaller than the logging interval",
    "Be aware that when using `ckpt_path`, callbacks used to create the checkpoint",
    "`training_step` returned `None`",  # as that of a combination does
)


def run(command: str, arguments: list[str]) -> None:
    # Sharp attention makes denormal numbers, on which a CPU is many times slower.
    torch.set_flush_denormal(True)
    processes.never_return_memory()
    logging.getLogger("pytorch_lightning.utilities.rank_zero").setLevel(logging.WARNING)
    for message in _NOISE:
        warnings.filterwarnings("ignore", message)
    start = runs.prepare(command, arguments)
    with ExitStack() as held, reporting_wandb_errors("W&B failed"), _plain_errors():
        try:
            _CLI(command, start, held)
        except BaseException:
            finish_wandb(failed=True)
            raise
        finish_wandb()


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except SIGTERMException:  # its status is 0; it comes before the first step, when there is nothing to save
        raise SystemExit(128 + signal.SIGTERM) from None
    except SystemExit as stop:
        if isinstance(stop.__context__, KeyboardInterrupt):  # Lightning exits with no word, and goes deaf
            signal.signal(signal.SIGINT, signal.default_int_handler)
            raise KeyboardInterrupt from None
        raise
    except MisconfigurationException as error:
        raise InputError(str(error)) from None
    except RuntimeError as error:
        if not processes.lost_a_peer(error):
            raise
        raise InputError("another process of this run has stopped; resume with --ckpt_path") from None
    except ValueError as error:
        if "`val_check_interval`" in str(error):
            raise InputError(str(error).strip()) from None
        if "parameter group" in str(error):
            raise InputError("the checkpoint's fit tuned other weights; use --model.init_from") from None
        raise


def parsed(arguments: list[str], command: str = "fit") -> dict[str, Any]:
    """The whole configuration that the command would run with."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            run(command, [*arguments, "--print_config"])
        except SystemExit as stop:
            if stop.code:
                raise
    return yaml.safe_load(printed.getvalue())


class _Parser(LightningArgumentParser):
    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        if self.exit_on_error:
            raise SystemExit(f"error: {message}")  # without the usage text, which fills a screen
        super().error(message, ex)


class _SaveConfig(SaveConfigCallback):
    """Puts the run's whole configuration into config.yaml, W&B and every checkpoint."""

    def save_config(self, trainer: pl.Trainer, pl_module: pl.LightningModule, stage: str) -> None:
        folders.write_config(Path(trainer.default_root_dir), self._plain(trainer))
        for logger in trainer.loggers:
            if isinstance(logger, WandbLogger):
                logger.log_hyperparams(self._plain(trainer))

    def on_save_checkpoint(
        self, trainer: pl.Trainer, module: pl.LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        checkpoint[storage.CONFIG_KEY] = self._plain(trainer) | {"started_in": str(Path.cwd())}

    def _plain(self, trainer: pl.Trainer) -> dict[str, Any]:
        """Without what is this run's alone, so that `--config config.yaml` repeats it in a new folder."""
        config = yaml.safe_load(self.parser.dump(self.config, skip_unset=False))
        own = ("extends", "plugin", "run_dir", "ckpt_path", "verbose", "return_predictions")
        for section, path in class_paths(trainer).items():
            config[section]["class_path"] = path
        return {key: value for key, value in config.items() if key not in own}


class _CLI(LightningCLI):
    def __init__(self, command: str, start: runs.Start, held: ExitStack) -> None:
        self.command, self.start, self.held = command, start, held
        classes, arguments = choose_classes(start.arguments, inherits=start.checkpoint is not None)
        super().__init__(
            classes["model"],
            classes["data"],
            save_config_callback=_SaveConfig,
            save_config_kwargs={"save_to_log_dir": False},
            trainer_defaults=_TRAINER_DEFAULTS,
            seed_everything_default=0,
            parser_class=_Parser,
            parser_kwargs={"prog": "lightning-calc"},
            args=[command, *arguments],
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
        )

    def subcommands(self) -> dict[str, set[str]]:  # type: ignore[override]
        """Only the one that runs, since each parser is slow to build."""
        return {self.command: super().subcommands()[self.command]}

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add("--extends", type=str | None, default=None, help="In a config file: a recipe that it builds on.")
        add("--plugin", type=str | None, default=None, help=PLUGIN_HELP)
        add("--name", type=str, default="run", help="The start of the run folder's name.")
        add("--run_dir", type=str | None, default=None, help="The run's folder. Default: runs/NAME-TIME.")
        add("--checkpoint_every", type=PositiveInt, default=200, help="Steps between saves of last.ckpt.")
        add("--reinforce", type=Reinforcement, default=Reinforcement())
        add("--wandb", type=Wandb, default=Wandb())
        # As an option of this parser, it would make the abbreviation `--seed` ambiguous.
        parser.epilog = SEEDS_HELP
        parser.link_arguments("seed_everything", "data.seed", compute_fn=int)

    def _parse_ckpt_path(self) -> None:
        """Lightning would let the checkpoint override explicit flags; `runs.prepare` puts it before them."""

    def before_instantiate_classes(self) -> None:
        config = self.config[str(self.subcommand)]
        if config.plugin:
            raise InputError("a plugin is named on the command line, by --plugin, and not in a config")
        if "{fold}" in (backbone := json.dumps(config.model.backbone, default=str)):  # in a member's place
            config.model.backbone = json.loads(backbone.replace("{fold}", str(config.data.fold)))
        config.ckpt_path = str(self.start.checkpoint) if self.start.checkpoint else None
        if self.subcommand != "fit" and not config.ckpt_path:
            raise InputError(f"{self.subcommand} needs --ckpt_path: a checkpoint or the folder of a run")

    def instantiate_classes(self) -> None:
        try:
            super().instantiate_classes()
        except ValueError as error:  # a setting that has the right type and a wrong value
            raise InputError(str(error).splitlines()[-1].strip()) from None

    def instantiate_trainer(self, **kwargs: Any) -> pl.Trainer:
        command = str(self.subcommand)
        config = self.config_init[command]
        given = config.trainer
        self._read_inputs(command)  # missing data is reported before a folder is made
        if command == "fit" and given.max_steps == -1 and given.max_epochs is None and given.max_time is None:
            raise InputError("fit needs a length: give --config, --trainer.max_steps or --trainer.max_epochs")
        for key in _LENGTHS[command]:
            if given[key] == 0:
                raise InputError(f"trainer.{key} is 0, so {command} would do nothing")
        if not config.reinforce.enabled:
            warn_unused(config.reinforce, "reinforce", "without after_steps or after_epochs")
        self.folder = runs.folder(command, config.name, config.run_dir, given.default_root_dir, self.start)
        kind: folders.Kind = "fit" if command == "fit" else "evaluation"
        if processes.is_first():
            self.held.enter_context(folders.claimed(self.folder, kind, self.start.job))
            if kind == "evaluation" and self.start.checkpoint:  # for `compare`
                folders.record(self.folder, checkpoint=self.start.checkpoint.name, fit=self.start.fit)
        elif config.run_dir:  # so that the others do not wait for a first process that has refused
            folders.check(self.folder, kind)
        if command == "fit" and not self.datamodule.set_names("val"):
            kwargs["limit_val_batches"] = 0
        if given.logger is not False:
            by_default = given.logger in (None, True)
            chosen = [make_wandb_logger(self.folder, config.wandb)] if by_default else _as_list(given.logger)
            table = make_csv_logger(self.folder, self.start.step, self.start.owes_validation)  # for `report`
            kwargs["logger"] = [*chosen, table]
        large = BACKBONES.resolve(self.model.backbone)[0].max_rows is not None
        trainer = super().instantiate_trainer(
            default_root_dir=self.folder,
            callbacks=self._callbacks(command, config),
            plugins=[*_as_list(given.plugins), WholeFileIO()],
            **kwargs | processes.hardware(given.accelerator, given.precision, large),
        )
        if trainer.is_global_zero:
            print(f"Run folder: {self.folder}", flush=True)
        return trainer

    def _read_inputs(self, command: str) -> None:
        checkpoint = storage.read_checkpoint(self.start.checkpoint) if self.start.checkpoint else {}
        if checkpoint:  # so that nothing that the run started from is needed again
            self.model.on_load_checkpoint(checkpoint)
        self.model._log_hyperparams = False  # `_SaveConfig` logs the whole configuration
        self.datamodule.connect(self.model)
        self.datamodule.setup(command)
        if self.datamodule.differs_from(checkpoint.get(type(self.datamodule).__qualname__, {})):
            # Other problems that the user has asked for get only the data module's warning.
            data = yaml.safe_load(self._parser(command).dump(self.config[command], skip_unset=False))["data"]
            if all(data.get(key) == self.start.data.get(key) for key in _SOURCES):
                raise InputError(
                    f"the problems of {self.datamodule.path} or of its extra sets have changed since the "
                    "checkpoint; put them back, or start a new fit from it with --model.init_from"
                )

    def _callbacks(self, command: str, config: Any) -> list[pl.Callback]:
        given, save = config.trainer, None
        callbacks = [*_as_list(given.callbacks), Throughput(), Predictions(self.folder)]
        if given.precision is None:
            callbacks.append(RoundFrozenLayers())
        if config.reinforce.enabled:
            callbacks.append(Reinforce(config.reinforce))
        if command == "fit" and given.enable_checkpointing is not False and not given.fast_dev_run:
            callbacks.append(checkpoints := LastAndBest(self.folder / "checkpoints", config.checkpoint_every))
            save = checkpoints.save_last
        if given.enable_progress_bar is not False and not any(isinstance(c, ProgressBar) for c in callbacks):
            callbacks.append(Progress())
        if given.logger is not False:
            callbacks.append(WandbMedia(self.folder, config.wandb))
        if command == "fit":
            callbacks.append(CompleteValidation())
        return [*callbacks, StopOnSignal(save, processes.requeue_signal(_as_list(given.plugins)))]

    def after_fit(self) -> None:
        if self.trainer.global_step == self.start.step:
            done = f"the fit took no step, as its limits are reached at step {self.start.step}"
            if not storage.checkpoints_in(self.folder):
                raise InputError(f"{done}; raise trainer.max_steps, max_epochs or max_time")
            processes.say(done.capitalize())

    def validate(self, **kwargs: Any) -> None:
        kwargs["verbose"] = False  # `Predictions` prints a shorter table
        self.trainer.validate(**kwargs)

    def test(self, **kwargs: Any) -> None:
        kwargs["verbose"] = False
        self.trainer.test(**kwargs)


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
