"""The text that stands around a question when a language model reads it."""

from dataclasses import dataclass
from typing import Self

from lightning_calc.errors import InputError

QUESTION = "{question}"
CHAT = "chat"  # stands for the base's own chat template
AS_EQUATIONS = "Write only the equations. "  # Before a question, this has `tutor` answer as `general` does.


@dataclass(frozen=True)
class Prompt:
    """This text may name special tokens, which a question cannot. A line break follows `after`."""

    before: str = ""
    after: str = ""

    @classmethod
    def parse(cls, template: object) -> Self:
        if not isinstance(template, str) or template.count(QUESTION) != 1:
            raise InputError(f"model.prompt must be {CHAT}, or a text that holds {QUESTION} once")
        before, after = template.split(QUESTION)
        return cls(before, after.removesuffix("\n"))
