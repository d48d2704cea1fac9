"""Finds the numbers in a question. Training and inference use it alike, on the question alone."""

from lightning_calc.text.numbers.extraction import COMMA_DECIMAL, Number, extract_numbers

__all__ = ["COMMA_DECIMAL", "Number", "extract_numbers"]
