"""The record that every data set yields: a question, the steps that solve it and its answer."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lightning_calc.text.items import item_fault

MASK = "_"
NO_ANSWER = "none"  # the gold answer, and the whole solution, of a question that has no answer
MAX_QUESTION_LENGTH = 1000

# The plain forms of these signs are digits, so 15² would become 152 unless something is put between.
_RAISED_AND_LOWERED = (
    (re.compile("[⁰¹²³⁴-⁹⁻]+"), r"^\g<0>"),
    (re.compile("[₀-₉]+"), r"_\g<0>"),
    (re.compile(r"(?<=\d)[¼-¾⅐-⅞]"), r" \g<0>"),
)


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a solution. The model writes `text`; the calculator writes `result`, if any."""

    text: str
    result: str | None = None

    def __str__(self) -> str:
        return self.text if self.result is None else f"{self.text}={self.result}"

    @property
    def masked(self) -> str:
        return self.text if self.result is None else f"{self.text}={MASK * len(self.result)}"

    @classmethod
    def from_masked(cls, line: str, masked: str) -> "Step":
        if line == masked:
            return cls(line)
        start = len(masked.rstrip(MASK))  # A result may hold `=` too.
        return cls(line[: start - 1], line[start:])


@dataclass(frozen=True, slots=True)
class Problem:
    question: str
    answer: str
    steps: Sequence[Step] = ()
    group: str = "all"  # metrics are reported for each group
    equations: str = ""  # A word problem has these, joined by `;`, and training derives its steps.
    # An `id` and any other columns of the user's, which predictions repeat and no model sees.
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def to_row(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "steps": [str(step) for step in self.steps],
            "masked_steps": [step.masked for step in self.steps],
            "answer": self.answer,
            "group": self.group,
            "equations": self.equations,
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Problem":
        steps = tuple(map(Step.from_masked, row["steps"], row["masked_steps"]))
        extra = json.loads(row["extra"]) if row.get("extra") else {}
        return cls(row["question"], row["answer"], steps, row["group"], row.get("equations", ""), extra)


def question_fault(question: object) -> str | None:
    """Why a model cannot be given this question, if it cannot."""
    if not isinstance(question, str):
        return "the question is not text"
    if len(question) > MAX_QUESTION_LENGTH or len(normalize(question)) > MAX_QUESTION_LENGTH:
        return f"the question is too long: the limit is {MAX_QUESTION_LENGTH} characters"
    if not normalize(question):
        return "the question is empty"
    if any(unicodedata.category(character) == "Cs" for character in question):
        return "the question is not valid Unicode"
    return item_fault(question)


def normalize(question: str) -> str:
    """Plain forms of characters, single spaces, and none of the invisible marks that copying brings."""
    if not question.isascii():
        for pattern, parted in _RAISED_AND_LOWERED:
            question = pattern.sub(parted, question)
    words = unicodedata.normalize("NFKC", question).split()
    return " ".join(
        word if word.isprintable() else "".join(filter(str.isprintable, word)) for word in words
    ).strip()
