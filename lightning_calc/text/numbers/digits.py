"""Numbers in digits: grouped, decimal, scientific and abbreviated ones, fractions and clock times."""

import re
import unicodedata
from fractions import Fraction

from lightning_calc.text.numbers.context import CURRENCY, MEASURE, Context, Reading

VULGAR = "[¼-¾⅐-⅞]"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# The digits of a unit (m2, cm^3) and of a name (B12, H2O) are no numbers. R50 and P20 are money.
NO_NUMBER = (
    r"(?<![a-z])(?:(?:[kcdm]?m|ft|yd|mi|(?<=/)s(?:ec)?)(?: ?\^ ?)?|in(?: ?\^ ?)?"
    r"|(?:inch(?:es)?|feet|(?:centi|kilo)?met(?:er|re)s?|miles?|yards?|units?) ?\^ ?)[23](?!\w|[.,/]\d)"
    r"|\b(?-i:(?!(?:[RPNXI]|R[MS]|USD|EUR|GBP|INR|PHP)\d)(?:[A-Z]{1,3}\d\d?){1,4}[A-Z]{0,2})\b"
    rf"(?![.,/]\d|%| {MEASURE}| degrees)"
)

_DIGITS = r"\d{1,1000}"
_FRACTION = (
    rf"(?<!\d/){_DIGITS}[/⁄](?=0*[1-9]){_DIGITS}(?!\d|[./]\d|,\d{{3}}(?![\d/]))"
    rf"|{VULGAR}|[{SUPERSCRIPTS}]{{1,9}}[/⁄][₁-₉][₀-₉]{{0,8}}"
)
GROUPED = (
    r"[1-9]\d{0,2}(?:[,_'’]\d{3}){1,300}(?!\d)"
    r"|[1-9]\d?(?:,\d\d){1,9},\d{3}(?!,?\d)"  # India groups by hundreds above the first thousand.
)
_SPACED = r"(?<!\d )[1-9]\d{0,2}(?: \d{3}){1,9}(?! ?\d|[/⁄]\d)"
_DOTTED = r"(?<!\.)[1-9]\d{0,2}(?:\.\d{3}){2,9}(?!\.?\d)"
_PLACES = rf"\.{_DIGITS}"
_SUPERSCRIPT = rf"⁻?[{SUPERSCRIPTS}]{{1,2}}(?![{SUPERSCRIPTS}/⁄])"
_POWER = rf"(?: ?(?:\^|\*\*) ?(?:[-−+]?\d{{1,3}}(?!\.?\d)|[({{][-−+]?\d{{1,3}}[)}}])|{_SUPERSCRIPT})"
_CLOCK = r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?![:.]?\d)"
_OF_TIME = (
    r"(?:at|from|until|till|by|before|after|since|now) \d+:\d+|time|clock|hours?|minutes?|[ap]\.?m|how long"
    r"|(?:arriv|leav|depart|start|begin|finish)\w*|train|bus|flight|morning|noon|afternoon|evening|night"
)
_ABBREVIATIONS = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}


def fraction(text: Context, start: int) -> Reading | None:
    if not (found := text.at(start, _FRACTION)):
        return None
    return Reading(Fraction(unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")), found.end())


def decimal(text: Context, start: int) -> Reading | None:
    """With its exponent or its abbreviated scale, if it has one."""
    if found := text.at(start, _DOTTED):
        return Reading(Fraction(found[0].replace(".", "")), found.end())
    found = _spaced(text, start) or text.at(
        start, rf"(?:{GROUPED}|{_DIGITS})(?:{_PLACES})?|(?<![^\W_])(?<!\.){_PLACES}"
    )
    if not found:
        return None
    value, end = Fraction(re.sub(r"[^\d.]", "", found[0])), found.end()
    if power := text.at(end, rf"e([-−+]?\d{{1,3}})(?!\.?\d)| ?[x×*·] ?10({_POWER})"):
        return Reading(value * Fraction(10) ** exponent(power[1] or power[2]), power.end())
    if value and len(found[0]) < 10 and (power := text.at(end, _POWER if value == 10 else _SUPERSCRIPT)):
        return Reading(value ** exponent(power[0]), power.end())
    if (letters := text.at(end, r"(?:[kmb]|[mbt]n)\b(?![/^²³])")) and _abbreviates(text, start, letters):
        return Reading(value * _ABBREVIATIONS[letters[0].lower()], letters.end())
    return Reading(value, end)


def clock(text: Context, start: int) -> Reading | None:
    """In hours as the clock shows them, so 3:30 is 7/2. A ratio is written alike, and is two numbers."""
    if not (found := text.at(start, _CLOCK)):
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups())
    certain = minutes < 10 or text.at(found.end(), r" ?(?:[ap]\.?m\b|o'clock)")
    if not certain and (
        text.near(start, r"ratios?|scale|odds|proportion\w*|simpl\w+|scored?|mix\w*|dilut\w+")
        or not text.near(start, _OF_TIME)
    ):
        return None
    return Reading(hours + Fraction(minutes, 60) + Fraction(seconds, 3600), found.end())


def _spaced(text: Context, start: int) -> re.Match[str] | None:
    """Spaces also part the numbers of a list, and a count from a size, as in "3 500 ml bottles"."""
    found = text.at(start, rf"{_SPACED}(?:{_PLACES})?")
    if not found or " 0" in found[0] or text.before(start, rf"{CURRENCY} ?"):
        return found
    listed = text.before(
        start, r"\b(?:mean|average|median|mode|numbers|series|sequence|scores)(?: of| are|:)? "
    )
    sized = text.at(found.end(), rf"-[a-z]| ?(?:{MEASURE}|g)(?<!s) (?!less|plus|across)[a-z]{{3,}}s\b")
    return None if listed or sized else found


def exponent(written: str) -> int:
    return int(re.sub(r"[^-\d]", "", unicodedata.normalize("NFKC", written).replace("−", "-")))


def _abbreviates(text: Context, start: int, letters: re.Match[str]) -> bool:
    """The same letters stand for metres, kilometres, kelvins and unknowns."""
    if len(letters[0]) == 2 or text.before(start, rf"{CURRENCY} ?"):
        return True
    if text.at(letters.end(), r" (?:dollars|euros|people|residents|users|views|followers|steps|copies)\b"):
        return True
    other_use = r"k|401k|r[au]ns?|running|runners?|races?|jog\w*|walk\w*|marathon|kelvins?|temperature|gold"
    in_formula = text.at(letters.end(), r" ?[-+*=] ?\d+(?![\d.]*k)") or text.before(start, r"[+*] ?")
    return letters[0] in "kK" and not in_formula and not text.near(start, other_use)
