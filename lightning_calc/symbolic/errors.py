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

UNDEFINED = ("division_by_zero", "domain")  # the kinds that show a candidate to be no solution


class CalculatorError(InputError):
    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class NotRational(CalculatorError):
    """Fractions cannot hold the value. SymPy may."""

    def __init__(self, message: str) -> None:
        super().__init__("domain", message)


def division_by_zero() -> CalculatorError:
    return CalculatorError("division_by_zero", "division by zero")


def no_solution(reason: object = None) -> CalculatorError:
    return CalculatorError("no_solution", f"no solution: {reason}" if reason else "no solution")


def underdetermined() -> CalculatorError:
    return CalculatorError("underdetermined", "underdetermined: the equations do not fix every unknown")


def timeout(seconds: float) -> CalculatorError:
    return CalculatorError("timeout", f"timed out: not solved in {seconds:g} seconds")


def too_large(limit: str) -> CalculatorError:
    return CalculatorError("too_large", f"too large: the limit is {limit}")


def unsolved(reason: str = "SymPy cannot solve these equations") -> CalculatorError:
    return CalculatorError("unsolved", reason)
