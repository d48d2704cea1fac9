"""A task whose answers are numbers, yes or no, names, expressions, inequalities, times or ratios."""

from dataclasses import dataclass
from fractions import Fraction

from lightning_calc.symbolic.answers import parse_value
from lightning_calc.symbolic.worded.values import MAX_LENGTH, canonical, is_same_answer
from lightning_calc.tasks import Task
from lightning_calc.tasks.answer import Answer, Part
from lightning_calc.text.problem import NO_ANSWER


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
        return is_same_answer(answer, gold)

    def gold_fault(self, gold: str) -> str | None:
        return f"the answer is longer than {MAX_LENGTH} characters" if len(gold) > MAX_LENGTH else None


def value_of(text: str) -> Fraction | str:
    return text if (number := parse_value(text)) is None else number
