"""Numbers in English words: counts, scales, spoken decimals and spoken fractions."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from lightning_calc.text.numbers.context import MEASURE, Context, Reading

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth".split()

COUNTS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "crore": 10**7} | {
    f"{prefix}illion": 1000**n for n, prefix in enumerate(("m", "b", "tr", "quadr"), 2)
}
_ORDINALS = {word: n for n, word in enumerate(_FIRSTS, 1)} | {
    re.sub("ve$", "f", re.sub("y$", "ie", word)) + "th": n
    for word, n in (COUNTS | SCALES).items()
    if n > 9 and word != "dozen"
}
_PARTS = _ORDINALS | {"half": 2, "halve": 2, "quarter": 4}
_FACTORS = {"twice": Fraction(2), "thrice": Fraction(3), "half": Fraction(1, 2)} | {
    stem + ending: Fraction(n)
    for stem, n in {"halv": 0.5, "doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "quintupl": 5}.items()
    for ending in ("e", "es", "ed", "ing")
}

_GAP = "[ -]{1,3}"
_DIGIT, _TEN, _FIRST = "|".join(_SMALL[1:10]), "|".join(_TENS), "|".join(_FIRSTS)
_PART = "|".join(word for word in _PARTS if word not in ("first", "second"))
SCALE = rf"(?:{'|'.join(SCALES)})(?:(?<!hundred)(?<!thousand)s)?\b"
_THEN_SCALE = rf"(?:{_GAP}|(?<!\w))({SCALE})"
FIRST_WORD = rf"\b(?:{'|'.join([*COUNTS, *SCALES, *_FACTORS])}|an?|quarter|time)\b"
# "Twenty five-dollar bills" are twenty bills.
_BELOW_100 = (
    rf"(?:(?:{_TEN})(?:-(?:{_DIGIT})| {{1,3}}(?:{_DIGIT})(?!-{MEASURE}(?!-old))| - (?:{_DIGIT}))?"
    rf"|{'|'.join(_SMALL)})\b"
)
_DENOMINATOR = (
    rf"({_GAP})((?:{_TEN}){_GAP}(?:{_FIRST})"
    rf"|(?:one|ten|hundred)-(?:hundred|thousand|million)th|{_PART})(s?)\b"
)

# What follows "a third" tells a share from a place in a row.
_SHARE = (
    rf" (?:of|as|the|that (?!is|was|has)[a-z]+|his|her|its|their|more|less|fewer|full|empty)\b|{_GAP}{SCALE}"
)
_VERB = r" (?:is|are|was|were|ha(?:s|ve|d)|went|got|took|chose|[a-z]{2,}[^e\W]ed|plus|minus|times)\b"
_NO_NOUN = (
    rf" ?(?:[^\w\s-]|\Z)|{_VERB}| (?:will|do|did|go|take|like|walk|play|left|and|or|but|to|in|on|at|by|for"
    r"|from|off|each|every|[a-z]{3,}er than)\b"
)
_RANKED = r"[ -](?:grade|place|prize|class|floor|year|form|round|base|party|edition)(?:rs?|s|m[ae]n)?\b"
_COINS = r"dimes?|nickels?|penn(?:y|ies)|coins?|cents|piggy|change|game|\d+ quarters"


def named_numbers(text: str) -> list[int]:
    """The numbers in words that state no amount: `the twenty-first term`, or `fives and twenties`."""
    found = []
    for before, word in pairwise(["", *re.findall("[a-z]+", text.lower())]):
        if word in _ORDINALS:
            tens = COUNTS[before] if before in _TENS and word in _FIRSTS else 0
            found.append(tens + _ORDINALS[word])
        elif (single := re.sub("ies$", "y", word).removesuffix("s")) != word and single in COUNTS:
            found.append(COUNTS[single])
    return found


def count(text: Context, start: int) -> Reading | None:
    """A number below 100. A scale by itself, as in "per dozen", counts one."""
    if not (found := text.at(start, _BELOW_100)):
        return Reading(Fraction(1), start) if text.at(start, SCALE) else None
    return Reading(Fraction(sum(COUNTS[word] for word in _words(found[0]))), found.end())


def cardinal(text: Context, start: int, head: Reading) -> Reading:
    """The longest number that begins with `head` and leaves no scale behind without its count."""
    if not text.at(head.end, _THEN_SCALE):
        return head
    readings = [
        reading
        for reading in _continued(text, head, math.inf)
        if " and " not in text.text[start : reading.end].lower() or not text.pairs(start, reading.end)
    ]
    return max(readings, key=lambda r: (not text.at(r.end, rf"{_GAP}(?!dozen){SCALE}"), r.end))


def _continued(text: Context, head: Reading, limit: float, least: int = 100) -> Iterator[Reading]:
    """Every way to go on. What is added to a scale stays below it, unlike "one hundred and two hundred"."""
    yield head
    if not (found := text.at(head.end, _THEN_SCALE)):
        return
    scale = _scale(found[1])
    if scale < least or head.value >= scale * 10 or not 0 < head.value * scale < limit:
        return
    scaled = Reading(head.value * scale, found.end())
    sums = [scaled]
    gap = text.at(scaled.end, rf",?{_GAP}(?:and{_GAP})?(?={_BELOW_100})")
    rest = count(text, gap.end()) if gap else None
    # The "three" of "one hundred and three fourths" belongs to the fraction.
    if gap and rest and not ("and" in gap[0].lower() and fraction(text, gap.end(), rest)):
        sums += [
            Reading(scaled.value + more.value, more.end)
            for more in _continued(text, rest, scale)
            if more.value >= 100 or "," not in gap[0]
        ]
    for reading in sums:
        yield from _continued(text, reading, limit, 1000) if scale == 100 else [reading]


def scaled(text: Context, number: Reading) -> Reading:
    """Times the rising scales that follow, as in "half a million" and "2 thousand million"."""
    last = 1
    article = "(?:a |of a (?!dozen))?" if number.value < 1 else ""
    while (found := text.at(number.end, rf"(?:{_GAP}{article}|\b(?<!\w)|(?<=\d))({SCALE})")) and (
        scale := _scale(found[1])
    ) > last:
        number, last = Reading(number.value * scale, found.end()), scale
    return number


def with_places(text: Context, start: int, whole: Reading) -> Reading:
    """Adds the "point two five" of a spoken decimal."""
    found = text.at(whole.end, rf" point((?: (?:{_BELOW_100}|(?:oh|nought)\b)){{1,20}}| \d{{1,20}}\b)")
    if not found or (whole.value == 1 and text.before(start, r"\bat ")):
        return whole
    digits, place = "", found.start(1)
    while place < found.end():
        word = count(text, place + 1)
        plain = text.text[place + 1 : found.end()].split(" ")[0]
        digits += str(word.value) if word else plain if plain.isdigit() else "0"
        place = word.end if word else place + 1 + len(plain)
    return Reading(whole.value + Fraction(f"0.{digits}"), place)


def fraction(text: Context, start: int, numerator: Reading | None, added: bool = False) -> Reading | None:
    """A numerator, or else "a", and a denominator. `added` says that it follows a whole number and "and"."""
    if added and not numerator and (found := text.at(start, rf"half(?={_GAP}(?:{MEASURE}|{SCALE}))")):
        return Reading(Fraction(1, 2), found.end())
    article = None if numerator else text.at(start, r"an?\b")
    if not (numerator := Reading(Fraction(1), article.end()) if article else numerator):
        return None
    if not (found := text.at(numerator.end, _DENOMINATOR)):
        return None
    *first, last = _words(found[2])
    lead = (COUNTS | SCALES)[first[0]] if first else 0
    denominator = lead * _PARTS[last] if lead and _PARTS[last] >= 100 else lead + _PARTS[last]
    n, end, plural, hyphen = numerator.value, found.end(), bool(found[3]), found[1] == "-"
    share, measured = text.at(end, _SHARE), text.at(end, rf"{_GAP}(?:an? )?{MEASURE}")
    if n == denominator or n.denominator > 1 or (not plural and not added and text.at(end, _RANKED)):
        is_fraction = last == "half" and n == 1  # "Two halves" and "two fifth graders" are counted.
    elif last == "second":
        is_fraction = bool(text.at(end, " of"))
    elif last == "quarter" and not (hyphen or share or measured):
        likely = added or (n == 1 and not article) or text.at(end, _VERB)
        is_fraction = n < 4 and bool(likely) and not text.near(start, _COINS)
    elif article and not (added or share or measured or last == "half"):
        in_a_row = text.near(start, r"(?:a|the) second|another") and denominator < 6
        is_fraction = bool(text.at(end, _NO_NOUN)) and not in_a_row
    elif last == "quarter":
        is_fraction = n < 4 and (plural or n == 1 or hyphen or bool(share))
    else:
        is_fraction = plural or n == 1 or hyphen or bool(share)
    return Reading(n / denominator, end) if is_fraction else None


def factor(text: Context, start: int) -> Reading | None:
    """A word that is a number by itself, such as "twice" or "half"."""
    if found := text.at(start, rf"quarter(?={_GAP}(?:{MEASURE}|{SCALE})| of an hour)"):
        return Reading(Fraction(1, 4), found.end())
    if not (found := text.at(start, rf"(?:{'|'.join(_FACTORS)})\b")):
        return None
    if found[0].lower() == "halves" and text.before(
        start, r"(?:\d|\b(?:two|in|into|both|the|these|those|equal)) "
    ):
        return None
    return Reading(_FACTORS[found[0].lower()], found.end())


def ordinal_end(text: Context, start: int, number: Reading) -> int | None:
    """Where an ordinal such as "twenty-first" ends, if `number` is only its beginning."""
    found = text.at(number.end, rf"(-| | and )({_FIRST})\b(?!{_RANKED}(?<=s))")
    if not found or number.value < 20 or number.value % 10 or text.text[start].isdigit():
        return None
    timed = found[2].lower() == "second"  # A thirty-second advert lasts thirty seconds.
    named = text.before(start, r"\b(?:the|his|her|its|their|my|our|your) ")
    return found.end() if named or (found[1] == "-" and not timed) else None


def _scale(word: str) -> int:
    return SCALES[word.lower().removesuffix("s")]


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())
