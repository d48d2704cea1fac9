"""Tells which results are rounded, and marks them."""

import re
from collections.abc import Sequence

_DECIMAL = re.compile(r"-?\d+\.\d+")


def is_rounded(solved: str) -> bool:
    """Whether values from the equation solver are. It gives a decimal only for an irrational number."""
    return "." in solved


def rounded_results(calls: Sequence[tuple[str, str | None]]) -> list[bool]:
    """For each call and its result, whether that is a rounded solution or was calculated from one."""
    marks, count = [], 0
    inexact: set[str | None] = set()  # the rounded results, and the references to them
    for text, result in calls:
        operands = {*re.findall(r"#\d+|(?<=\()[^()]+(?=\))", text)}  # References may have been filled in.
        is_solved = re.search(r"\bsolve\s*\(", text)
        marks.append(bool(result and ((is_solved and is_rounded(result)) or operands & inexact)))
        count += bool(result)
        inexact |= {f"#{count}", result} if marks[-1] else set()
    return marks


def approximately(text: str) -> str:
    """Puts ≈ before each decimal in a rounded result, or before all of it if it has none."""
    return _DECIMAL.sub(r"≈ \g<0>", text) if _DECIMAL.search(text) else f"≈ {text}"
