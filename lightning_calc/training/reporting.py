"""Keeps imports that were written for version 0.1 working."""

from lightning_calc.tracking.callbacks import Predictions, Progress, Throughput

__all__ = ["Predictions", "Progress", "Throughput"]
