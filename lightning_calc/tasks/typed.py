"""A task whose answers are numbers, yes or no, names, expressions, inequalities, times or ratios."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from lightning_calc.symbolic.answers import is_correct, parse_gold, parse_value
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.gold import without_markup
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.tree import Operation
from lightning_calc.symbolic.worded import call
from lightning_calc.symbolic.worded.clock import TIME, has_half, minutes_of
from lightning_calc.tasks import Task
from lightning_calc.tasks.answer import Answer, Part
from lightning_calc.text.problem import NO_ANSWER

_TRUTHS = {"yes": "True", "true": "True", "no": "False", "false": "False"}
_RATIO = re.compile(r"[\d./]+(?: ?: ?[\d./]+)+")
_FORMULA = re.compile(r"(?:[-+*/^().<>=\d ]|\bor\b|sqrt|pi\b|abs|(?<![A-Za-z])[A-Za-z]{1,2}(?![A-Za-z]))+")
_MAX_LENGTH = 200


@dataclass(frozen=True)
class TypedTask(Task):
    """Numbers are judged as the default task judges them, and other values by what they mean."""

    def read_answer(self, text: str) -> str | None:
        return "; ".join(map(canonical, text.split(";"))) or None

    def parse_answer(self, answer: str) -> Answer:
        if answer == NO_ANSWER:
            return Answer()
        rows = [[text.strip() for text in row.split(";")] for row in answer.split(" or ")]
        if any(parse_value(text) is None for row in rows for text in row):
            rows = [[text.strip() for text in answer.split(";")]]
        return Answer(tuple(tuple(Part(value_of(text)) for text in row) for row in rows))

    def is_correct(self, answer: str | None, gold: str) -> bool:
        if answer is None or NO_ANSWER in (answer, gold.lower()):
            return answer == gold.lower()
        if is_correct(answer, gold):
            return True
        values, wanted = answer.split(";"), gold.split(";")
        return len(values) == len(wanted) and all(map(_is_same, values, wanted))

    def gold_fault(self, gold: str) -> str | None:
        return f"the answer is longer than {_MAX_LENGTH} characters" if len(gold) > _MAX_LENGTH else None


def value_of(text: str) -> Fraction | str:
    return text if (number := parse_value(text)) is None else number


def canonical(text: str) -> str:
    """The one spelling of a value: `True`, `3*x + 12`, `x >= 5`, `16:35`, `3:4`, or a name as it stands."""
    text = " ".join(text.replace("≥", ">=").replace("≤", "<=").replace("−", "-").split())
    if (number := parse_value(text)) is not None:
        return str(number)
    if re.fullmatch(TIME, text) and has_half(text):
        with suppress(CalculatorError):
            return "{:02}:{:02}".format(*divmod(minutes_of(text), 60))
    if _RATIO.fullmatch(text):
        return text.replace(" ", "")
    if is_formula(text):
        text = re.sub(r"(?<=[\d)])(?=[A-Za-z(])|(?<=\b[a-z])(?=\()", "*", text.replace("^", "**"))
        return re.sub(r" ?([<>]=?|=|(?<=[\w)])(?<!\bor) ?[-+]) ?", lambda sign: f" {sign[1].strip()} ", text)
    return _TRUTHS.get(text.lower(), text)


def is_formula(text: str) -> bool:
    return bool(_FORMULA.fullmatch(text) and re.search(r"[-+*/^<>=]|\d[a-z(]", text))


def _is_same(value: str, gold: str) -> bool:
    if parse_value(value) is not None and parse_gold(gold):
        return is_correct(value, gold)
    value, gold = (canonical(without_markup(text.strip()).strip("$ ")) for text in (value, gold))
    if _key(value) == _key(gold):
        return True
    try:  # The same value is not enough, or x^2 - 1 would pass for its own factors.
        is_alike = is_formula(value) and is_formula(gold) and _terms(value) == _terms(gold)
        return is_alike and list(map(str, call(f"simplify ({value}) - ({gold})"))) == ["0"]
    except CalculatorError:
        return False


def _key(text: str) -> str:
    return re.sub(r"^(?:the|an?) |^0(?=\d:)|\.$|\s", "", text.lower())


def _terms(formula: str) -> tuple[int, int]:
    """The number of its terms, and of its sums in brackets."""
    tree = parse(formula)
    is_sum = isinstance(tree, Operation) and tree.rest[0][0] in "+-" and tree.first != 0
    count = 1 + len(tree.rest) if isinstance(tree, Operation) and is_sum else 1
    return count, len(re.findall(r"\([^()]+ [-+] [^()]+\)", formula))
