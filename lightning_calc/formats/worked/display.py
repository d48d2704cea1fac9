"""Writes the steps of a worked solution as a textbook would."""

import re
from fractions import Fraction

from lightning_calc.formats.worked.answers import LEAD, expression_of
from lightning_calc.symbolic.worded.amounts import ABOUT, CURRENCY, Amount
from lightning_calc.text.problem import Step

_SIGNS = [
    (re.compile(pattern), sign)
    for pattern, sign in (
        (r"(?:\^|\*\*)2(?![\d.]\d|\d)", "²"),
        (r"(?:\^|\*\*)3(?![\d.]\d|\d)", "³"),
        (r"\*\*", "^"),
        (r"sqrt\((\d+|[a-z])\)", r"√\1"),
        ("sqrt", "√"),
        (r"\bpi\b", "π"),
        (r"(?<=[\w)²³])\*(?=[A-Za-z](?![A-Za-z])|[(√π])", ""),
        (r" ?\* ?", " × "),
        (" / ", " ÷ "),
        ("<=", "≤"),
        (">=", "≥"),
        (f" = {ABOUT}", " ≈ "),
    )
]
_MONEY_FRACTION = re.compile(rf"({CURRENCY})(\d{{1,15}}/[1-9]\d{{0,15}})(?: ≈ {CURRENCY}[\d.]+)?")
# How a call and its result are joined, for the first of these that the call fits.
_JOINS = [
    (re.compile(pattern), join)
    for pattern, join in (
        (r"solve (.+?)(?: for [A-Za-z])?", "{call}, so {result}"),
        (r"compare (.+)", "{result}"),
        (r"differentiate (.+)", "the derivative of {call} is {result}"),
        (r"(?:expand|factor|factori[sz]e|simplify) (.+)", "{call} = {result}"),
        (r"round (.+?) (?:to .+|up|down)", None),
        (r"place values of (.+)|prime factors of (.+)", "{call} = {result}"),
        (r"((?:factors of|primes from|multiples of) .+)", "the {call} are {result}"),
        (r"(.+? where .+)", "{call} is {result}"),
        (r"(.+?)(?: with remainder| as an? [a-z ]+| to [^\d][^+*]*)?", "{call} = {result}"),
    )
]


def readable(step: Step) -> tuple[str, str | None]:
    """The line, and the tool's result as it ends that line."""
    if step.result is None:
        return _typeset(_in_cents(step.text) if step.text.startswith(LEAD) else step.text), None
    call, result = expression_of(step.text), step.result
    sentence = step.text.removesuffix(call) if step.text.endswith(call) else ""
    if not result:
        return _typeset(step.text), None
    if not re.search(r"\d|\w [-+<>=] |\*|^[A-Za-z]$", result) or result.startswith("impossible"):
        line = f"{call.removeprefix('solve ')} → {result}"
    else:
        line = _joined(call, result)
    line = _typeset(sentence + line)
    shown = _typeset(f" = {result}")[3:]
    return line, shown if line.endswith(shown) else _typeset(result)


def _joined(call: str, result: str) -> str:
    for pattern, join in _JOINS:
        if found := pattern.fullmatch(call):
            if join is None:
                return f"{found[1]} rounded{call[found.end(1) :]} is {result}"
            return join.format(call=found[found.lastindex or 0], result=result)
    return result


def _in_cents(text: str) -> str:
    def rounded(found: re.Match[str]) -> str:
        exact, cents = Amount(Fraction(found[2]), currency=found[1]).spellings
        return ABOUT + found[1] + cents if cents else found[1] + exact

    text = _MONEY_FRACTION.sub(rounded, text)
    return re.sub(rf"({CURRENCY}[\d,]+\.\d)(?!\d)", r"\g<1>0", text)


def _typeset(text: str) -> str:
    for pattern, sign in _SIGNS:
        text = pattern.sub(sign, text)
    return text
