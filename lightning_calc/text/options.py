"""The options of a multiple-choice question, by their letters."""

import re
from string import ascii_uppercase
from typing import Any

_OPTION = re.compile(r"(?:^|(?<=[\s,;])|(?<=\\n))\(?([A-Za-z])(?: ?\)|[.:](?=\s))\s*")


def lettered(items: list[Any]) -> dict[str, str]:
    found = {}
    for letter, item in zip(ascii_uppercase, items, strict=False):
        item = item[0] if isinstance(item, list) and item else item
        text = str(item.get("text", item.get("content", "")) if isinstance(item, dict) else item).strip()
        found[letter] = re.sub(rf"^(?:\(?{letter}(?: ?\)|[.:](?=\s))\s*)+", "", text, flags=re.IGNORECASE)
    return found if len(found) > 1 else {}


def options_in(text: str) -> dict[str, str]:
    """The last run of options in a text, as in `A) 3 B) 5`."""
    marks = _marks(text)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    texts = [text[mark.end() : end].removesuffix("\\n") for mark, end in zip(marks, ends, strict=False)]
    return lettered([text.strip(" \n,;") for text in texts])


def without_options(text: str) -> str:
    marks = _marks(text)
    return text[: marks[0].start()].rstrip() if len(marks) > 1 else text


def _marks(text: str) -> list[re.Match[str]]:
    """A lone `A.` after the options, as in `E) Plan A. `, begins no new run."""
    runs: list[list[re.Match[str]]] = []
    for mark in _OPTION.finditer(text):
        if mark[1] in "Aa":
            runs.append([mark])
        elif run := next((run for run in runs[::-1] if ord(mark[1]) == ord(run[-1][1]) + 1), None):
            run.append(mark)
    return next((run for run in runs[::-1] if len(run) > 1), [])
