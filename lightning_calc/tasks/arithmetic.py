"""Sums and differences of integers."""

import re
from dataclasses import dataclass
from itertools import accumulate

from lightning_calc.tasks.wording import NarrowTask, Reading, date_or_range

_OPERAND = r"(?:[-+(] )*\d+(?: \))*"
_SUM = re.compile(rf"(?P<lead>[a-z',:.!? ]*?)(?P<sum>{_OPERAND}(?: [-+] {_OPERAND})+)(?P<end>[a-z,=.? ]*)")
# Whole phrases, since in "What is the total - 3 + 2?" harmless words stand for a number.
_LEAD = re.compile(
    r"(?:(?:hey|hi|hello|ok|so|now|quick question) (?:[,:.!] )?|question : )?(?:please (?:, )?)?"
    r"(?:(?:can|could|would) you (?:please )?|help me |do you know |i (?:need|want) (?:to (?:know )?)?)?"
    r"(?:(?:evaluate|calculate|compute|find|work out|simplify|solve|determine|do|give(?: me)?|tell me) )?"
    r"(?:(?:what(?: is| ' s| does| would be)?|whats|how much is|add(?: up)?|sum|total) )?"
    r"(?:(?:the (?:exact )?(?:value|result|sum|total) of|the answer (?:to|for)|this|the following) )?(?:: )?"
)
_END = re.compile(
    r"(?: =(?: \?)?| equals?| is)?(?: for me|(?: [,.?])? (?:please|thanks|thank you))?(?: \.|(?: \?)*)"
)
_RANGE = re.compile(r"\b(?:add|sum|total)\b(?:\D*\d+ ?- ?\d+\D*$|.*\d-\d)", re.IGNORECASE)
_DASH = re.compile(r"^[^\d(]*(?:[-–−] |[a-z][-–−])", re.IGNORECASE)
_EXAMPLE = "'What is 1 + (2 - -3)?'"


@dataclass(frozen=True)
class ArithmeticTask(NarrowTask):
    """A question may add or subtract up to `terms` numbers."""

    terms: int

    def _check(self, reading: Reading) -> str | None:
        found = _SUM.fullmatch(reading.text)
        if not found or not _balanced(found["sum"]) or re.search(r"\.\d", reading.question):
            return f"this model only adds and subtracts integers, as in {_EXAMPLE}"
        if (terms := len(re.findall(r"\d+", found["sum"]))) > self.terms:
            return f"the sum has {terms} terms; this model's limit is {self.terms}"
        if not _LEAD.fullmatch(found["lead"]) or not _END.fullmatch(found["end"]):
            return f"this model was not trained on these words around a sum; word it like {_EXAMPLE}"
        if _RANGE.search(reading.question) or _DASH.search(reading.question):
            return f"the dash may be no minus here; word it like {_EXAMPLE}"
        return date_or_range(reading.question)


def _balanced(text: str) -> bool:
    depths = list(accumulate((c == "(") - (c == ")") for c in text))
    return min(depths) >= 0 == depths[-1]
