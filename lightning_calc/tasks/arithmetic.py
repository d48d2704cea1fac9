"""Sums and differences of integers."""

import re
from dataclasses import dataclass
from itertools import accumulate

from lightning_calc.tasks.wording import NarrowTask, Reading, stray_word

_OPERAND = r"(?:[-+(] )*\d+(?: \))*"
_SUM = re.compile(
    rf"(?P<lead>[a-z',:.? ]*?)(?P<sum>{_OPERAND}(?: [-+] {_OPERAND})+)(?P<end>(?: [a-z]+| [,=.?])*)"
)
_END = re.compile(r"(?:(?: ,)? please| =)?(?: [.?])*")  # The model would copy other words into the sum.
_LEAD = frozenset(
    """, : . ? add and answer arithmetic calculate can compute could determine do does equal evaluate exact
    exactly find for get give help hey hi how i integer is it know me much need now
    number of out please quick question result simplify solve sum tell the this to total up value want what
    work would you""".split()
)


@dataclass(frozen=True)
class ArithmeticTask(NarrowTask):
    """A question may add or subtract up to `terms` numbers."""

    terms: int

    def _check(self, reading: Reading) -> str | None:
        found = _SUM.fullmatch(reading.text)
        if not found or not _balanced(found["sum"]) or re.search(r"\.\d", reading.question):
            return "this model only adds and subtracts integers, as in 'What is 1 + (2 - -3)?'"
        if (terms := len(re.findall(r"\d+", found["sum"]))) > self.terms:
            return f"the sum has {terms} terms; this model's limit is {self.terms}"
        if not _END.fullmatch(found["end"]):
            return "the sum must end the question, as in 'What is 1 + (2 - -3)?'"
        return stray_word(found["lead"].replace("what ' s", "what"), _LEAD)


def _balanced(text: str) -> bool:
    depths = list(accumulate((c == "(") - (c == ")") for c in text))
    return min(depths) >= 0 == depths[-1]
