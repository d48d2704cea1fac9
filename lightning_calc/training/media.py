"""Keeps imports that were written for version 0.1 working."""

from lightning_calc.tracking.media import WandbMedia

__all__ = ["WandbMedia"]
