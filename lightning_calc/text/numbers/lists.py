"""Tells the commas of a list without spaces, as in 85,95,120, from those that group a number's digits."""

import re

from lightning_calc.text.numbers.context import CURRENCY, MEASURE, Context
from lightning_calc.text.numbers.digits import GROUPED

_RUN = re.compile(r"(?<![\d.])\d+(?:\.\d+)?(?:,\d+(?:\.\d+)?)+", re.ASCII)
# One number, or several such as 1,200,1,500.
_GROUPS = re.compile(rf"(?:{GROUPED})(?:\.\d+)?|\d\d?,\d{{3}}(?:,\d\d?,\d{{3}})+")
_OF_SEVERAL = r"mean|average|median|mode|range|gc[df]|hcf|lcm|(?:common|prime) (?:factor|divisor|multiple)"
_LISTED = (
    rf"(?:(?<!\ba )(?<!\ban )\b(?:{_OF_SEVERAL}|sum|product|largest|smallest|greatest|least) of"
    r"|\b(?:numbers|integers|values|scores|marks|ages|weights|heights|lengths|sides|terms|data|set|list"
    r"|sequence|series|following|sort|order|arrange|add|scored)(?: are| were)?"
    r"|\bto (?:greatest|least|largest|smallest)):? ?[(\[{]?|[\[{] ?"
)
_ASKED = (
    rf"\b(?:find|is|what's|calculate|compute) the (?:\w+ )?(?:{_OF_SEVERAL}) of |\b(?:gc[df]|hcf|lcm) ?\("
)


def part_lists(text: Context) -> Context:
    """The same text with semicolons for the commas of its lists."""

    def parted(run: re.Match[str]) -> str:
        return run[0].replace(",", ";") if _is_list(text, run) else run[0]

    return Context(_RUN.sub(parted, text.text)) if "," in text.text else text


def _is_list(text: Context, run: re.Match[str]) -> bool:
    (start, end), items = run.span(), run[0].split(",")
    if any(re.match(r"0\d", item) for item in items):
        return False
    if not _GROUPS.fullmatch(run[0]):
        return True
    if text.before(start, rf"{CURRENCY} ?|\d,\d{{3}},? (?:and )?") or text.at(
        end, rf",? (?:and |or )?(?:{GROUPED}|\d{{4}})"
    ):
        return False  # It is money, or stands among other large numbers.
    if len(items) == 2:
        if text.at(end, r",? and \d{2,3}\b") and len(items[0]) > 1:
            return text.before(start, rf"\b(?:{_OF_SEVERAL}) of ")
        return text.before(start, _ASKED) and bool(text.at(end, r" ?(?:[.?)]|\Z)"))
    if text.at(end, r",? (?:and|or) \d"):
        is_pair = text.before(start, r"\b(?:between|(?:sum|product|difference|quotient) of|add|multiply) ")
        return not is_pair and len(items[0]) >= len(items[1]) - 1
    if text.before(start, _LISTED):
        is_amount = text.at(end, rf" (?:{MEASURE}|people|was|were|to|more)\b")
        return not is_amount or text.near(start, _OF_SEVERAL)
    return bool(text.at(end, r", ?(?:\.\.|…|\\[lc]?dots)"))
