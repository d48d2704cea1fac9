"""A tool writes the result of each call in a solution."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from lightning_calc.registry import Registry

DEFAULT_TOOL = "calculator"


@dataclass(frozen=True)
class Tool(ABC):
    """Results are cached, so equal calls must have equal results. Fields are stored with a model."""

    @abstractmethod
    def call(self, text: str, earlier: Sequence[str]) -> str:
        """The result of `text`, given the results of the solution's `earlier` calls.

        `text` is a model's output: read it, and never run it. Raise `CalculatorError` if it is no call.
        """

    def uses_earlier(self, text: str) -> bool:
        """Whether the call needs the earlier results. Saying no spares the search from decoding them."""
        return True


TOOLS: Registry[type[Tool]] = Registry(
    "tool",
    {
        "calculator": "lightning_calc.tools.calculator:Calculator",
        "symbolic": "lightning_calc.tools.symbolic:Symbolic",
        "worded": "lightning_calc.tools.worded:Worded",
    },
)
