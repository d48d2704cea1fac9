"""Writes the steps of a worked solution as a textbook would."""

import re
from fractions import Fraction

from lightning_calc.formats.base import ANSWER_LEAD
from lightning_calc.formats.worked.answers import expression_of
from lightning_calc.symbolic.worded.amounts import ABOUT, Amount
from lightning_calc.symbolic.worded.notation import CURRENCY, items
from lightning_calc.text.problem import Step

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SIGNS = [
    (re.compile(pattern), sign)
    for pattern, sign in (
        (r" ?(?:\*\*|\^) ?", "^"),
        (r"\^(\d+)(?![\d^!%]|[.,]\d)", lambda power: power[1].translate(_RAISED)),
        (r"sqrt\((\d+|[a-z])\)(?![\w(!]|\*)", r"√\1"),
        ("sqrt", "√"),
        (r"\bpi\b", "π"),
        (r"([/^] ?-?(?:[\w.√]+|√?\([^()]*\)))\*", r"\1 × "),  # x/2*y is not x/2y.
        (r"(?<=[\w)])\*(?=[A-Za-z](?![A-Za-z])|[(√π])", ""),
        (r" ?\* ?", " × "),
        (" / ", " ÷ "),
        ("<=", "≤"),
        (">=", "≥"),
        (f" = {ABOUT}", " ≈ "),
    )
]
# A fraction that multiplies what follows it, as in 1/2 x, 1/2bh and n/2(a + b).
_COEFFICIENT = re.compile(
    r"(?<![\w^/.)])(?<!\*\*)((?:\d+ )?\d+/\d+(?= ?(?:\(|(?!(?:of|or|is|in|to|so|as|at|by)\b)[a-z]{1,2}\b))"
    r"|[a-z]/\d+(?=\()) ?"
)
_ALGEBRA = re.compile(r"(?:solve|expand|factor|factori[sz]e|simplify|differentiate) [^:]*|.* where .*")
_MONEY_FRACTION = re.compile(
    rf"(-?)({CURRENCY})(\d{{1,15}}/[1-9]\d{{0,15}})(?!\d|[.,]\d)(?: ≈ -?{CURRENCY}\d+(?:\.\d+)?)?"
)
# How a call and its result are joined, for the first of these that the call fits.
_JOINS = [
    (re.compile(pattern), join)
    for pattern, join in (
        (r"solve (.+?)(?: for [A-Za-z])?", "{0}, so {result}"),
        (r"compare .+", "{result}"),
        (r"differentiate (.+)", "the derivative of {0} is {result}"),
        (r"(?:expand|factor|factori[sz]e|simplify) (.+)", "{0} = {result}"),
        (r"round (.+?)((?: up| down)?(?: to .+)?)", "{0} rounded{1} is {result}"),
        (r"(?:place values|prime factors) of (.+)", "{0} = {result}"),
        (r"((?:factors of|primes from|multiples of) .+)", "the {0} are {result}"),
        (r"(.+? where .+)", "{0} is {result}"),
        (r"(.+?)(?: as an? [a-z ]+| to [^\d][^+*]*)?", "{0} = {result}"),
    )
]


def readable(step: Step) -> tuple[str, str | None]:
    """The line, and the tool's result as it ends that line."""
    if not step.result:
        return _typeset(
            _in_cents(step.text) if step.text.startswith(ANSWER_LEAD) else _sentence(step.text)
        ), None
    sentence = _sentence("".join(step.text.rpartition(": ")[:2]))
    call, result = expression_of(step.text), step.result
    call = _COEFFICIENT.sub(r"(\1)", call) if _ALGEBRA.fullmatch(call) else call
    if not re.search(r"\d|\w [-+<>=] |\*|^[A-Za-z]$", result) or result.startswith("impossible"):
        line = f"{call.removeprefix('solve ')} → {result}"
    else:
        line = _joined(call, result)
    line = _typeset(sentence + line)
    shown = _typeset(f" = {result}")[3:]
    return line, shown if line.endswith(shown) else _typeset(result)


def _sentence(text: str) -> str:
    return _COEFFICIENT.sub(r"(\1)", text) if " = " in text else text


def _joined(call: str, result: str) -> str:
    if division := re.fullmatch(r"(.+) [/÷] (.+) with remainder", call):
        return f"{_grouped(division[1], '[-+]')} / {_grouped(division[2], '[-+*×]| [x/] | of ')} = {result}"
    for pattern, join in _JOINS:
        if found := pattern.fullmatch(call):
            is_repeated = join == "{0} = {result}" and result.startswith(f"{found[1]} ≈ ")
            return result if is_repeated else join.format(*found.groups(), result=result)
    return result


def _grouped(operand: str, operators: str) -> str:
    return f"({operand})" if len(items(operand.removeprefix("-"), operators)) > 1 else operand


def _in_cents(text: str) -> str:
    def rounded(found: re.Match[str]) -> str:
        sign, currency, fraction = found.groups()
        exact, cents = Amount(Fraction(fraction), currency=currency).spellings
        return f"{ABOUT * bool(cents)}{sign}{currency}{cents or exact}"

    text = _MONEY_FRACTION.sub(rounded, text).replace(ABOUT * 2, ABOUT)
    return re.sub(rf"({CURRENCY}[\d,]+\.\d)(?!\d| \w+illion)", r"\g<1>0", text)


def _typeset(text: str) -> str:
    for pattern, sign in _SIGNS:
        text = pattern.sub(sign, text)
    return text
