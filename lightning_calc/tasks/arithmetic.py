"""Sums and differences of integers."""

import re
from collections.abc import Container
from dataclasses import dataclass

from lightning_calc.tasks.wording import NarrowTask, unknown_word

_OPERAND = r"(?:- )?(?:\( (?:- )?)*\d+(?: \))*"
_SUM = re.compile(rf"[a-z' ]*?({_OPERAND}(?: [-+] {_OPERAND})+)(?: =)?(?: [.?])?")


@dataclass(frozen=True)
class ArithmeticTask(NarrowTask):
    """A question may add or subtract up to `terms` numbers."""

    terms: int

    def _check(self, text: str, known: Container[str]) -> str | None:
        if not (found := _SUM.fullmatch(text)) or text.count("(") != text.count(")"):
            return "this model only adds and subtracts integers, as in 'What is 1 + (2 - -3)?'"
        if (terms := len(re.findall(r"\d+", found[1]))) > self.terms:
            return f"the sum has {terms} terms; this model's limit is {self.terms}"
        return unknown_word(text[: found.start(1)] + text[found.end(1) :], known)
