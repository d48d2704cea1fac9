"""Splits text into numbers, names, labels and signs."""

import re
import unicodedata
from fractions import Fraction

from lightning_calc.symbolic.arithmetic import MAX_DIGITS, Number
from lightning_calc.symbolic.errors import CalculatorError, too_large
from lightning_calc.text.numbers.digits import SUPERSCRIPTS

NAME = r"[A-Za-z][A-Za-z0-9_]*"
REMAINDER = "⁒"  # stands in for the % of 17%5, which is not the % of 17%*5
VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
ROOTS = {"√": 2, "∛": 3, "∜": 4}
RAISED = frozenset(SUPERSCRIPTS + "⁻⁺")  # what begins an exponent such as the ² of x²

_SIGNS = str.maketrans("×·∗÷⁄−–[]", "***//--()")
_GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|"
_PART = rf" +[0-9]+ */ *[0-9]+(?![0-9.^!⁻{SUPERSCRIPTS}]|\*\*)| *[{VULGAR}]"  # the 1/2 of 2 1/2
_EXPONENT = r"(?:[eE](?:[0-9]+|[-+][0-9]+(?![0-9A-Za-z.(])))?"


def _pattern(grouped: str = _GROUPED, exponent: str = _EXPONENT, colon: str = "") -> re.Pattern[str]:
    number = rf"(?:{grouped}[0-9]+)(?:{_PART}|(?:\.[0-9]*)?{exponent})|\.[0-9]+{exponent}"
    plain = r"[0-9]+(?![0-9.,eE ¼-⅞])"  # a short cut for the commonest numbers
    raised = f"[⁻⁺]?[{SUPERSCRIPTS}]+"
    return re.compile(rf"[-+()]|{plain}|\*\*?|//?|{number}|#[0-9]+|{NAME}{colon}|[<>]=|{raised}|\S")


_EXPRESSION = _pattern(colon=":?")  # a name with a colon is a label, as in a:3
_SYSTEM = _pattern()  # here x:3 would more likely be meant as a ratio
_SYSTEM_IN_E = _pattern(exponent="")
_UNGROUPED = _pattern(grouped="")

# A % is a remainder if an operand follows, unless it is written as the percent sign of 20%x or 20%-5 is.
_OPERAND = r"[0-9#(√∛∜π]|\.[0-9]|[A-Za-z]"
_REMAINDER = re.compile(
    rf"(?P<fraction>\((?:-[0-9.]+|-?[0-9]+/[0-9]+)\)%(?=[-+]))|%(?=\.?[0-9]|#)"
    rf"|(?<=[\s)!])%(?=\s*(?:{_OPERAND})|\s*-(?![0-9.]+\s*%)(?:[0-9#(]|\.[0-9]))"
)
_AMBIGUOUS = re.compile(r"(?<![\w.])[0-9]+%(?=\((?![0-9.,]+\))[^A-Za-z()]*[()]|[A-Za-z]{2,}\()")
_HEADING = re.compile(r"(?=[^:]*[^\W\d])[\w\s'’.,$&]+(?::(?![0-9])|(?<![0-9]):)")  # "4 Boots:", "Day 1: "
_MIXED = re.compile(r"([0-9]*) +([0-9]+) *[/⁄] *([0-9]+)")
_E = re.compile("[eE][0-9]*")


def normalise(text: str, labels: bool) -> str:
    """Respells the signs and blanks the words before a first colon. Every character keeps its place."""
    if not text.isascii() or "[" in text or "]" in text:
        text = text.translate(_SIGNS)
    if "%" in text:
        if found := _AMBIGUOUS.search(text):
            raise CalculatorError(
                "syntax",
                f"the % at character {found.end()} is ambiguous: write %* for a percentage, "
                "or spaces around it for a remainder",
            )
        text = _REMAINDER.sub(lambda found: found["fraction"] or REMAINDER, text)
    if labels and ":" in text and (heading := _HEADING.match(text)):
        text = " " * heading.end() + text[heading.end() :]
    return text


def split(text: str, labels: bool) -> list[str]:
    if labels:
        return _EXPRESSION.findall(text)
    tokens = _SYSTEM.findall(text)
    if "e" in text or "E" in text:
        names = [token for token in tokens if token[0].isalpha()]
        if not names or any(map(_E.fullmatch, names)):  # In 2e+3=7, the e is an unknown.
            return _SYSTEM_IN_E.findall(text)
    return tokens


def ungroup(token: str) -> list[str]:
    """Reads the commas of 1,200 as parting arguments."""
    return _UNGROUPED.findall(token)


def value_of(token: str) -> Number | None:
    """None for a mixed number whose fraction is not a proper one."""
    digits = token.replace(",", "")
    units, point, places = digits.partition(".")
    if (units + places).isdigit():
        return Fraction(int(units + places), 10 ** len(places)) if point else int(units)
    if digits[-1] in VULGAR:
        digits = f"{digits[:-1]} {unicodedata.normalize('NFKD', digits[-1])}"
    if " " in digits and (mixed := _MIXED.fullmatch(digits)):
        whole, numerator, denominator = (int(part or 0) for part in mixed.groups())
        return whole + Fraction(numerator, denominator) if numerator < denominator else None
    if abs(int(digits.lower().partition("e")[2] or 0)) > 3 * MAX_DIGITS:
        raise too_large(f"{MAX_DIGITS} digits")
    return Fraction(digits)
