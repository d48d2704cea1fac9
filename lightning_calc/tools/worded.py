"""The calculator with algebra, units, times and rounding, called in the words of a textbook."""

from collections.abc import Sequence

from lightning_calc.symbolic import worded
from lightning_calc.tools import Tool


class Worded(Tool):
    """A call repeats the numbers that it needs, so that each line can be read alone."""

    def call(self, text: str, earlier: Sequence[str]) -> str:
        return "".join(map(str, worded.call(text)))

    def uses_earlier(self, text: str) -> bool:
        return False
