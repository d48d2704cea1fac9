from typing import Literal

from lightning_calc.errors import InputError

ErrorKind = Literal[
    "syntax",
    "division_by_zero",
    "too_large",
    "domain",
    "no_solution",
    "underdetermined",
    "unsolved",
    "timeout",
]


class CalculatorError(InputError):
    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind
