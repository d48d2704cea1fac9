"""Scans a text, and puts each number together from its sign, whole part, fraction, scale and percent sign."""

import re
from dataclasses import dataclass
from fractions import Fraction

from lightning_calc.text.numbers import digits, words
from lightning_calc.text.numbers.context import CURRENCY, MEASURE, Context, Reading
from lightning_calc.text.numbers.latex import respell
from lightning_calc.text.numbers.lists import part_lists

# 2,5 but not 2,500 or 1,2,3 or C(5,2). The extractor reads it as two numbers.
COMMA_DECIMAL = re.compile(r"(?<![\d,.#])(?<![CP]\()(?![1-9]\d{0,2},\d{3}(?!\d))(\d+),(\d+)(?![,.]?\d)")

_MINUS = (
    rf"(?<![\w)}}%.{digits.SUPERSCRIPTS}¼-¾-])[-−–]{CURRENCY}?(?=\.?\d|{digits.VULGAR})|\bnegative "
    r"|(?:^|(?<=\b(?:is|to|of|at) )|(?<=\bwas )|(?<=\bfrom ))minus "
)
_START = (
    r"(?:(?<![a-z])(?=[a-z])|(?=[^a-z ]))"  # Passing quickly over spaces and the insides of words saves time.
    rf"(?:(?P<skipped>{digits.NO_NUMBER})|(?P<minus>{_MINUS})?"
    rf"(?P<first>\.?\d|{digits.VULGAR}|[{digits.SUPERSCRIPTS}]|{words.FIRST_WORD}))"
)
_NEW_CLAUSE = (
    r" (?:of(?! an? )|as|the|that|are|were|ha(?:s|ve)|\d+"
    r"|(?:is|was)(?! (?:what|how|equal|the|an?|more|less|greater|\w+ed|\d+)\b))\b"
)
_PERCENT = r" ?(?:[%％]|per ?cent\b)"


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction  # 25% is 1/4
    start: int
    end: int


def extract_numbers(question: str) -> list[Number]:
    plain, spans = respell(question)
    text, numbers, place = part_lists(Context(plain)), [], 0
    while found := text.find(place, _START):
        start, place = found.start("first"), found.end()
        if found["skipped"]:
            continue
        head = digits.decimal(text, start) or words.count(text, start)
        whole = head and words.cardinal(text, start, head)
        if whole and (end := words.ordinal_end(text, start, whole)):
            place = end
        elif not (reading := digits.clock(text, start) or _quantity(text, start, whole)):
            place = start + 1
        else:
            value, place = reading
            if percent := text.at(place, _PERCENT):
                value, place = value / 100, percent.end()
            value = -value if found["minus"] else value
            numbers.append(Number(value, spans[found.start()][0], spans[place - 1][1]))
    return numbers


def _quantity(text: Context, start: int, whole: Reading | None) -> Reading | None:
    if part := digits.fraction(text, start):
        return words.scaled(text, part)
    if not whole:
        if part := words.fraction(text, start, None) or words.factor(text, start):
            return words.scaled(text, part) if part.value < 1 else part
        return _one_and_a_part(text, start)
    number = _mixed(text, start, whole) or words.fraction(text, start, whole)
    number = words.scaled(text, number or words.with_places(text, start, whole))
    return _part_after_unit(text, start, number) or number


def _part(text: Context, start: int) -> Reading | None:
    """A fraction below one, in digits or words."""
    part = digits.fraction(text, start) or words.fraction(text, start, words.count(text, start), added=True)
    return part if part and part.value < 1 else None


def _mixed(text: Context, start: int, whole: Reading) -> Reading | None:
    if whole.value.denominator > 1 or text.before(whole.end, words.SCALE + "(?<!hundred)"):
        return None
    if gap := text.at(whole.end, r"[ -]+(?:and|&)[ -]+"):
        part = _part(text, gap.end())
        if not part or _stands_apart(text, start, whole, part):
            return None
    elif (gap := text.at(whole.end, r"(?<=\d)(?: +|-)?")) and whole.value < 1000:
        part = digits.fraction(text, gap.end())
    else:
        return None
    return part and Reading(whole.value + part.value, part.end)


def _stands_apart(text: Context, start: int, whole: Reading, part: Reading) -> bool:
    """Whether the fraction after "and" is a number of its own, as in "costs $80 and 1/4 of that is tax"."""
    priced = text.before(start, rf"{CURRENCY} ?") and not text.at(part.end, f" {words.SCALE}")
    new_clause = whole.value > 1 and text.at(part.end, _NEW_CLAUSE)
    return bool(priced or new_clause) or text.pairs(start, part.end)


def _one_and_a_part(text: Context, start: int) -> Reading | None:
    """As in "an hour and a half", and the overtime rate "time and a half"."""
    found = text.at(start, r"an?\b|(?=time[ -]and)")
    if not found or text.at(found.end(), f" {words.SCALE}"):
        return None
    return _part_after_unit(text, start, Reading(Fraction(1), found.end()))


def _part_after_unit(text: Context, start: int, number: Reading) -> Reading | None:
    """As in "two miles and a half". The half of "a dozen and a half" is half a dozen."""
    found = text.at(number.end, r"(?:[ -]?\b([a-z]+))?[ -]and[ -](?=a[ -])")
    if not found or number.value.denominator > 1 or not (part := _part(text, found.end())):
        return None
    if text.at(part.end, rf"[ -](?:{MEASURE}|{words.SCALE})") or text.pairs(start, part.end):
        return None
    if not found[1]:
        scale = words.SCALES.get(text.text[start : number.end].lower().split()[-1].removesuffix("s"))
        return Reading(number.value + part.value * scale, part.end) if scale else None
    measured = text.at(found.start(1), rf"{MEASURE}|time\b") and not text.at(part.end, " of (?:that|it|them)")
    closing = text.at(part.end, r" ?(?:[.,;?!]|\Z)| (?:each|every|per|a|in|for)\b")
    ends = closing and part.value == Fraction(1, 2)
    return Reading(number.value + part.value, part.end) if measured or ends else None
