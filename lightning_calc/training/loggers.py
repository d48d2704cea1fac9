"""Keeps imports that were written for version 0.1 working."""

from lightning_calc.tracking.loggers import Wandb

__all__ = ["Wandb"]
