"""The commands `fit`, `validate`, `test`, `predict` and `crossval`: one run, or a series of them."""

import logging
import warnings
from dataclasses import replace
from pathlib import Path

import torch

from lightning_calc.cli import seeds
from lightning_calc.cli.crossval import crossval
from lightning_calc.cli.run import run
from lightning_calc.cli.settings import Request, parse
from lightning_calc.errors import InputError
from lightning_calc.model.cpu import never_return_memory
from lightning_calc.tracking import folders

_NOISE = (
    "Experiment logs directory .* exists and is not empty",
    ".*`LeafSpec` is deprecated|.*isinstance.treespec, LeafSpec",
    "The number of training batches .* is smaller than the logging interval",
    "Be aware that when using `ckpt_path`, callbacks used to create the checkpoint",
    "`training_step` returned `None`",  # as that of a combination does
)


def main(command: str, arguments: list[str]) -> None:
    # Sharp attention makes denormal numbers, on which a CPU is many times slower.
    torch.set_flush_denormal(True)
    never_return_memory()
    logging.getLogger("pytorch_lightning.utilities.rank_zero").setLevel(logging.WARNING)
    for message in _NOISE:
        warnings.filterwarnings("ignore", message)

    request = Request.of(command, arguments)
    source = Path(request.ckpt_path).expanduser() if request.ckpt_path else None
    of_seeds = source and folders.kind_of(source) == "series of seeds"
    if command != "crossval" and not (request.seeds or of_seeds):
        run(parse(command, request))
    elif command not in ("fit", "crossval"):
        if not (source and of_seeds):
            raise InputError(
                f"{command} takes --seeds only if --ckpt_path is the folder of a fit with --seeds"
            )
        seeds.evaluate(command, request, source)
    elif request.ckpt_path not in (None, "last"):
        raise InputError("to carry on with several seeds or folds, repeat their command, without --ckpt_path")
    elif request.seeds:
        seeds.train(command, parse(command, replace(request, ckpt_path=None)), request.seeds, request.folds)
    else:
        crossval(parse(command, replace(request, ckpt_path=None)), request.folds)
