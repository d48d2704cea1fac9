"""The calculator with algebra, number theory, comparisons and measures, as a tool."""

from collections.abc import Sequence

from lightning_calc.symbolic.calls import call
from lightning_calc.tools import Tool


class Symbolic(Tool):
    """A name that `let` defines stands in that call's result, where the later calls find it."""

    def call(self, text: str, earlier: Sequence[str]) -> str:
        return call(text, earlier)
