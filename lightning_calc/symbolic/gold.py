"""Reads one value of a gold answer in any usual spelling. What cannot be read whole is not read at all."""

import re
from dataclasses import dataclass
from fractions import Fraction

from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.rounding import is_rounded
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.numbers.latex import without_latex

_FLOAT_ERROR = Fraction(1, 10**14)  # Data sets and irrational results are printed to a last, inexact digit.
_IRRATIONAL = 10**10  # Printed to 15 digits, an irrational value has a larger denominator than this.

_TEX_ARGUMENT = r"\s*(?:\{([^{}]*)\}|(\d))"
# These are applied again and again, so that nested markup comes off from the inside.
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"`|^#+ ", ""),
        ("[×·]", "*"),
        (r"\\sqrt" + _TEX_ARGUMENT, r"√(\1\2)"),
        (r"\\[dtc]?frac" + _TEX_ARGUMENT * 2, r"((\1\2)/(\3\4))"),
        (r"(?<![\w*)])(\*\*?|__)(?=\S)([^*]+)\1(?![\w(])", r"\2"),
    )
]
NAME = r"[^\W\d][\w']{0,20}\s*[=≈]"
_LEAD = re.compile(
    rf"(?:(?:the )?(?:final )?answer(?: is:?|:)\s*)?(?:{NAME}|[=≈~]|about|approximately|approx\.)?\s*", re.I
)
_CURRENCY = re.compile(r"(?:US|[ACR])?[$¢-¥₠-⃀￡￥]\s*|\b(?:Rs\.?|USD|EUR|GBP|INR)\s*(?=\d)")
_CLOSED_FORM = re.compile(r"(?:[-+*/^()√∛π. 0-9]|(?<=[)π])[²³]|sqrt|pi\b)+")
_SHORT_DECIMAL = re.compile(r"\d\.[1-9]|\d\d\.5|0?\.[27]5")
_SHORT_UNITS = frozenset(
    "m g s h l p c t L K F C N J W V A mm cm dm km mg kg ml cl dl mi ft in yd lb lbs oz hr hrs min mins sec "
    "secs ms mph kph kmh kmph gal qt pt kw kwh hz am pm st nd rd th day yr yrs ha cc sq".split()
)
# After a number these words change its value, or make it a bound or a part of a formula.
_NO_UNIT = re.compile(
    r"(?:pi|sqrt|roots?|log|ln|sin|cos|tan|exp|squared|cubed|factorial|power|plus|minus|than|to|not|point|and"
    r"|repeating|recurring|grand|mil|mln|mn|bn|tens|(?:hundred|thousand|[a-z]+illion|lakh|crore)s?|[xyz]{2,3})"
)


@dataclass(frozen=True)
class Expected:
    value: Fraction
    tolerance: Fraction  # none for an integer or a fraction; half of a decimal's last digit
    short: bool = False  # A decimal such as 2.5 or 0.75 is far more often exact than rounded.

    def admits(self, value: Fraction) -> bool:
        if self.short and value != self.value:
            # Still, 8.3 is how people write 25/3, and an irrational value has no exact decimal.
            is_simpler = value.denominator in (3, 6, 7, 9) and value.denominator < self.value.denominator
            if not is_simpler and value.denominator < _IRRATIONAL:
                return False
        return abs(value - self.value) <= self.tolerance


def without_markup(text: str) -> str:
    """Takes LaTeX and Markdown off."""
    text = without_latex(text)
    for _ in range(5):
        before = text
        for pattern, replacement in _MARKUP:
            text = pattern.sub(replacement, text).strip()
        if text == before:
            break
    return text


def readings(text: str) -> list[Expected]:
    """Nothing, or the value, or for a percentage its share and then its number of points."""
    text = " ".join(text.replace("−", "-").split())
    text = _LEAD.sub("", text, count=1).removeprefix("+")
    text = re.sub(r"(?<!\.)\.$", "", _CURRENCY.sub("$", text))
    text = re.sub(r"^(\$?)- ?(\$?)", r"-\1\2", _plain_fractions(text))
    return _number(text) or _closed_form(text)


def _plain_fractions(text: str) -> str:
    """Math23K and LaTeX bracket the parts of a fraction, and 1((1)/(2)) is a mixed number."""
    text = re.sub(r"\((-?\d+)\) ?/ ?\((\d+)\)", r"\1/\2", text)
    text = re.sub(r"(?<=\d) / (?=\d)", "/", text)
    text = re.sub(r"^(-?\d+) ?\((\d+/\d+)\)(?![\d(^√π*/])", r"\1 \2", text)
    return re.sub(r"^(\$?)\((-?[\d./]+%?)\)(?![\d(^√π*/²³])|^(-)\(([\d./]+)\)$", r"\1\2\3\4", text)


def _number(text: str) -> list[Expected]:
    if not (numbers := extract_numbers(text)):
        return []
    number = numbers[0]
    written, unit = text[number.start : number.end], text[number.end :]
    if text[: number.start].lower() not in ("", "$", "a ") or ":" in written or not _is_unit(unit):
        return []
    # The digits of a decimal say how exact it is, unless there is only one.
    decimal = re.match(r"\D*?([\d,_ ]*)\.(\d+)(?![\d.])", written)
    digits = int(re.sub(r"\D", "", decimal[1] + decimal[2])) if decimal else 0
    error = max(Fraction(1, 2 * digits), _FLOAT_ERROR) if digits > 9 else Fraction(0)
    scales = (1, 100) if re.search("[%％]|per ?cent", written, re.I) else (1,)
    short = bool(_SHORT_DECIMAL.fullmatch(written.lstrip("-$")))
    return [Expected(number.value * scale, abs(number.value) * scale * error, short) for scale in scales]


def _closed_form(text: str) -> list[Expected]:
    """A quotient, a power, or a value with roots or π. A bare sum may be a range or unfinished work."""
    if not (found := _CLOSED_FORM.match(text)):
        return []
    formula = found[0].rstrip(" (")
    irrational = re.search(r"[√∛π]|sqrt|pi|\^\(?-?\d*[./]", formula)
    quotient = re.fullmatch(r"[-(]*[\d.]+\)?(?:(?:/|\^|\*\*)[-(]*[\d.]+\)*|[²³])", formula)
    if not (irrational or quotient) or not _is_unit(text[len(formula) :]):
        return []
    try:
        solved = solve_system(f"x={formula}")[0]["x"]  # Unlike the calculator, it gives irrationals.
    except CalculatorError:
        return []
    if re.search(r"e[-+]?\d{4}", solved):
        return []
    value = Fraction(solved)
    return [Expected(value, abs(value) * _FLOAT_ERROR if is_rounded(solved) else Fraction(0))]


def _is_unit(text: str) -> bool:
    """Whether what follows a number only says what it counts."""
    if bracketed := re.fullmatch(r" ?\(([^()]+)\)", text):
        text = f" {bracketed[1]}"
    elif extract_numbers(text):
        return False
    text = re.sub(r"(?<=[a-zA-Z])(?: ?\^ ?[23]|[23²³])(?!\w)|(?<=[a-z]) (?:squared|cubed)\b", "", text)
    text = re.sub(
        r"\b[ap]\.m\b|(?<= )[Tt](?=-shirt)|\ba(?= \w\w)|(?<=°) ?[CF]\b|(?<=\w)['’]s\b|\(s\)"
        r"|(?<=\w)[-/(](?=\w)",
        " ",
        text,
    )
    if not re.fullmatch(r"(?:[^\W\d_]|[ °º℃℉$'\"′″’”]|(?<=[^\W\d])[.)]|/(?=[a-z]{3}|h)| \()*", text):
        return False
    if re.search(r"π(?![α-ω])|(?<!\w)[α-λν-ω](?!\w)", text) or any(sign.isnumeric() for sign in text):
        return False
    for word in re.finditer(r"\b[A-Za-z]+\b", text):
        shortest = 4 if word.start() == 0 else 2  # 2ab is a product, and 7f may be hexadecimal.
        known = word[0] in _SHORT_UNITS or (len(word[0]) > 1 and word[0].lower() in _SHORT_UNITS)
        if _NO_UNIT.fullmatch(word[0].lower()) or (len(word[0]) < shortest and not known):
            return False
    return True
