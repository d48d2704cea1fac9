"""Small transformers that write the steps of a math problem while a calculator does the arithmetic."""

from typing import TYPE_CHECKING, Any

from lightning_calc.errors import InputError

if TYPE_CHECKING:
    from lightning_calc.inference.solver import Solution, Solver

__version__ = "0.1.0"
__all__ = ["InputError", "Solution", "Solver"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the calculator and the generators start without torch.
    if name in ("Solution", "Solver"):
        from lightning_calc.inference import solver

        return getattr(solver, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
