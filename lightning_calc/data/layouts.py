"""Puts a question together from the columns over which a table spreads it."""

import re
from collections.abc import Mapping
from typing import Any

from lightning_calc.data.repeats import text_key

# The columns in which data sets keep what is told before the question.
_BODIES = ("body", "context", "passage", "story", "scenario", "premise", "background", "stem")
_PLACEHOLDER = re.compile(r"\bnumber(\d{1,3})\b")


def whole_question(cells: Mapping[str, Any], key: str) -> Any:
    """The cell under `key`, after its body unless it holds that already. A cell without text is unchanged."""
    question = cells.get(key)
    if not isinstance(question, str) or not question.strip():
        return question
    bodies = [cell.strip() for name, cell in cells.items() if name in _BODIES and _tells_something(cell)]
    for body in reversed(bodies):
        if text_key(body) not in text_key(question):
            question = body if text_key(body).endswith(text_key(question)) else f"{body} {question.strip()}"
    return with_numbers(question, cells)


def with_numbers(text: str, cells: Mapping[str, Any]) -> str:
    """SVAMP's training files write number0, number1 and so on, and list the values under Numbers."""
    if not (listed := cells.get("numbers")):
        return text
    values = re.findall(r"[^\s,;'\"\[\]]+", str(listed))
    numbers = {str(index): re.sub(r"\.0+$", "", value) for index, value in enumerate(values)}
    return _PLACEHOLDER.sub(lambda found: numbers.get(found[1], found[0]), text)


def _tells_something(cell: object) -> bool:
    """A short tag, such as "money" or "grade 4" under Context, is no part of the question."""
    return isinstance(cell, str) and (len(cell.split()) > 2 or bool(re.search(r"[=.。,，]", cell)))
