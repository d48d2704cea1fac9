"""Keeps imports that were written for version 0.1 working."""

from lightning_calc.data.entries import Columns

__all__ = ["Columns"]
