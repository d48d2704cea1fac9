"""Argument types for both command lines."""

from argparse import ArgumentTypeError


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"must be from 0 to 1, not {text}")
    return float(text)
