"""Turns arithmetic as a pupil writes it into the parser's, where the two differ."""

import re

from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.numbers.digits import SUPERSCRIPTS

CURRENCY = "[$€£₹¥]"
# Without spaces, a fraction is one number, unless a power or another bar has a part of it.
FRACTION = rf"(?<![\^/])(?<!\^-)(?:\d+ )?\d+/\d+(?![\d.^!{SUPERSCRIPTS}]|,\d{{3}})"
NUMBER = rf"(?<![\w.#])(?:{FRACTION}|[1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"

_NUMERAL = re.compile(rf"(?P<money>{CURRENCY})?(?P<number>{NUMBER})(?P<percent>%)?")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" ?(?:\*\*|\^) ?", "^"),
        ("[−–]", "-"),
        (rf"({CURRENCY})-", r"-\1"),
        (r"(?<=\d) %(?! ?[\d(])", "%"),
        (r"(?<=[\d%)]) of (?=\S)", " * "),
        # With no space after any of them, the commas of gcd(12,180) part arguments.
        (r"\b(?:gcd|lcm|min|max|median|mod|C|P)\([^() ]+\)", lambda call: call[0].replace(",", ", ")),
    )
]
_LETTER = r"[A-Za-zπ](?:\^\d+|[²³])?"
_BRACKETS = r"\([^()]*\)(?:\^\d+|[²³])?"
_DIVISOR = re.compile(
    rf"(?:(?<=[/÷] )(?:[\d.]+|{_LETTER}|{_BRACKETS})(?:{_LETTER}|{_BRACKETS})++"
    rf"|(?<=[/÷])(?:[\d.]+|{_LETTER})(?:{_LETTER})++)(?![\w(^!.])"
)


def tidy(text: str) -> str:
    """One spelling of powers, signs and `of`."""
    if found := re.search("[#:;]|!=", text):  # The parser would take a label or a reference.
        raise CalculatorError("syntax", f"not an expression: unexpected {found[0]!r}")
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text.strip()


def plain(text: str, money: str = "") -> str:
    """A `tidy` text for the parser. A price loses its sign, and is multiplied by the name `money`, if any.

    A product without a sign divides as a whole, so 6x^2 / 3x is 2x. But 1/2x is half of x.
    """

    def operand(found: re.Match[str]) -> str:
        number = found["number"].replace(",", "")
        number = f"({number})" if "/" in number else number
        if found["percent"]:
            return f"({number}/100)"
        return f"({number}*{money})" if money and found["money"] else number

    return _DIVISOR.sub(r"(\g<0>)", _NUMERAL.sub(operand, text))


def items(text: str, separator: str = ",? and |, |; ?") -> list[str]:
    """Splits the text at each separator that is outside brackets."""
    found, start, depth = [], 0, 0
    for mark in re.finditer(f"[()]|{separator}", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0 and mark[0] not in "()":
            found.append(text[start : mark.start()])
            start = mark.end()
    return [*found, text[start:]]
