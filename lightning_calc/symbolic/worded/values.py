"""The values that an answer may have besides one number, and when two of them say the same."""

import re
from contextlib import suppress

from lightning_calc.symbolic.answers import is_correct, parse_gold, parse_value
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.gold import without_markup
from lightning_calc.symbolic.parser import parse, parse_system
from lightning_calc.symbolic.tree import Operation
from lightning_calc.symbolic.units import unit
from lightning_calc.symbolic.worded import call
from lightning_calc.symbolic.worded.clock import TIME, has_half, is_open, minutes_of

MAX_LENGTH = 300

_TRUTHS = {"yes": "True", "true": "True", "no": "False", "false": "False"}
_RATIO = re.compile(r"[\d./]+(?: ?: ?[\d./]+)+")
_POINT = re.compile(r"\((-?[\d./]+(?:, ?-?[\d./]+)+)\)")
_REMAINDER = re.compile(r"(\d+),? ?(?:remainder|rem|[Rr]) ?(\d+)")
_MEASURE = r"\d+(?:\.\d+)? ?([a-z]+)"
_MEASURES = re.compile(rf"{_MEASURE}(?:,? (?:and )?{_MEASURE})+")
_FORMULA = re.compile(r"(?:[-+*/^().<>=\d ]|(?:sqrt|abs|[a-z]{1,2}|[A-Z]{1,2})(?![A-Za-z]))+")
_PRODUCT = re.compile(r"(?<=[\d)])(?=[A-Za-z(])|(?<=\b[a-z])(?=\()|(?<=[\d)]) (?=[A-Za-z(])(?!or )")
_SIGN = re.compile(r" ?([<>]=?|=|(?<=[\w)])(?<!\bor) ?[-+]) ?")


def pieces(text: str) -> list[str]:
    """The numbers of `(3, 4)`, `9 remainder 2` and `2 hours 30 minutes`. Any other text is one piece."""
    if point := _POINT.fullmatch(text):
        return re.split(", ?", point[1])
    if division := _REMAINDER.fullmatch(text):
        return list(division.groups())
    found = list(re.finditer(_MEASURE, text)) if _MEASURES.fullmatch(text) else []
    return (
        [each[0] for each in found] if found and all(unit(each[1]) is not None for each in found) else [text]
    )


def canonical(text: str) -> str:
    """The one spelling of a value: `True`, `3*x + 12`, `x >= 5`, `16:35`, `3:4`, or a name as it stands."""
    text = " ".join(text.replace("≥", ">=").replace("≤", "<=").replace("−", "-").split())
    if len(text) > MAX_LENGTH:
        return text
    if (number := parse_value(text)) is not None:
        return str(number)
    if re.fullmatch(TIME, text) and has_half(text):
        with suppress(CalculatorError):
            return "{:02}:{:02}".format(*divmod(minutes_of(text), 60))
    if _RATIO.fullmatch(text):
        return text.replace(" ", "")
    if is_formula(formula := text.replace("²", "^2").replace("³", "^3")):
        return _SIGN.sub(lambda sign: f" {sign[1].strip()} ", _PRODUCT.sub("*", formula.replace("^", "**")))
    return _TRUTHS.get(text.lower(), text)


def is_formula(text: str) -> bool:
    """Names such as `Jo-Jo`, `B+` and `U-12` are none."""
    if not (_FORMULA.fullmatch(text) and re.search(r"[-+*/^<>=]|\d[a-z(]|\)\(", text)):
        return False
    try:
        for each in text.split(" or "):
            (parse_system if re.search("[<>=]", each) else parse)(each)
    except CalculatorError:
        return False
    return not re.fullmatch(r"[A-Z]+-[A-Z\d]+", text)


def is_same_answer(answer: str, gold: str) -> bool:
    """Numbers alone may stand in any order, as the one checker has it. Other values keep theirs."""
    if is_correct(answer, gold):
        return True
    if max(len(answer), len(gold)) > MAX_LENGTH:
        return False
    values, wanted = (
        [p for part in text.split(";") for p in pieces(part.strip())] for text in (answer, gold)
    )
    return len(values) == len(wanted) and all(map(_is_same, values, wanted))


def _is_same(value: str, gold: str) -> bool:
    if parse_value(value) is not None and parse_gold(gold):
        return is_correct(value, gold)
    value, gold = (canonical(without_markup(text).strip("$ ")) for text in (value, gold))
    gold = gold if "=" in value else re.sub(r"^[A-Za-z] = ", "", gold)
    if _key(value) == _key(gold):
        return True
    try:
        if re.fullmatch(r"\d\d:\d\d", value) and re.fullmatch(TIME, gold) and is_open(gold):
            return (minutes_of(value) - minutes_of(gold)) % (12 * 60) == 0
        if not (is_formula(value) and is_formula(gold)):
            return False
        if re.search("[<>]", value) and re.search("[<>]", gold):
            return _key(_mirrored(value)) == _key(gold)
        return _shape(value) == _shape(gold) and str(call(f"simplify ({value}) - ({gold})")[0]) == "0"
    except CalculatorError:
        return False


def _mirrored(inequality: str) -> str:
    """`x > 5` as `5 < x`."""
    return "".join(re.split("([<>]=?)", inequality)[::-1]).translate(str.maketrans("<>", "><"))


def _key(text: str) -> str:
    return re.sub(r"^(?:the|an?) (?=\w)|^0(?=\d:)|\.$|\s", "", text.lower())


def _shape(formula: str) -> tuple[object, ...]:
    """The same value is not enough, or x^2 - 1 would pass for its own factors, and 4*6 for 2^3*3."""
    if not re.search("[A-Za-z]", formula):
        return tuple(sorted(re.findall(r"\d+", formula)))
    tree = parse(formula)
    is_sum = isinstance(tree, Operation) and tree.rest[0][0] in "+-" and tree.first != 0
    terms = 1 + len(tree.rest) if isinstance(tree, Operation) and is_sum else 1
    return terms, len(re.findall(r"\([^()]+ [-+] [^()]+\)", formula))
