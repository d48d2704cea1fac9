"""Keeps imports that were written for version 0.1 working."""

from lightning_calc.tracking.checkpoints import LastAndBest

__all__ = ["LastAndBest"]
