"""A text with ways to ask what stands around a place in it, which decides how a number is read."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

CURRENCY = r"(?:[$¢-¥₠-⃀￡￥]|\b(?:rs\.?|usd|eur|gbp|inr))"
MEASURE = (
    r"(?:(?:second|minute|hour|day|week|month|year|decade|mile|yard|acre|pound|ounce|ton|tonne|cup|pint|quart"
    r"|gallon|(?:tea|table)spoon|kilo|dollar|lap|(?:kilo|centi|milli)?(?:met(?:er|re)|lit(?:er|re)|gram))s?"
    r"|inch(?:es)?|foot|feet|century|[kcm]m|[km]g|ml|lbs?|oz|ft)\b"
)

_BEFORE, _NEAR = 40, 300  # Looking no further than so many characters keeps the cost linear.


class Reading(NamedTuple):
    value: Fraction
    end: int


class Context:
    """Patterns ignore case."""

    def __init__(self, text: str) -> None:
        self.text = re.sub(r"[^\S\t\r\n]", " ", text).replace("‐", "-").replace("‑", "-")

    def at(self, place: int, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, place)

    def find(self, place: int, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).search(self.text, place)

    def before(self, place: int, pattern: str) -> bool:
        return bool(_compiled(rf"(?:{pattern})\Z").search(self.text, max(place - _BEFORE, 0), place))

    def near(self, place: int, words: str) -> bool:
        return bool(_compiled(rf"\b(?:{words})\b").search(self.text, max(place - _NEAR, 0), place + _NEAR))

    def pairs(self, start: int, end: int) -> bool:
        """Whether the "and" inside this span is needed by a phrase such as "between ... and ..."."""
        opener = r"\b(?:between|(?:sum|product|difference|quotient|average|mean|ratio) of) "
        if self.before(start, opener):
            return not self.at(end, r"(?: [a-z]+)?,? (?:and|to)\b")
        return self.before(start, r"\b(?:add|multiply|compare) ") and bool(self.at(end, r" ?(?:[.?]|\Z)"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)
