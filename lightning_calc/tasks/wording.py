"""What the narrow tasks share: a view of a question as it was typed and as a model would read it."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter

from lightning_calc.tasks import Task
from lightning_calc.text.problem import normalize
from lightning_calc.text.tokenizer import Tokenizer, split_words

INVISIBLE_OPERATORS = "\u2061\u2062\u2063\u2064"

_DATE_OR_RANGE = re.compile(
    r"""(?<![\d.]) (?:
        \d\d? ([-/]) \d\d? \1 (?:19|20)\d\d | (?:19|20)\d\d ([-/]) \d\d? \2 \d\d?  # 25/12/2024, 2024-1-5
        | 0\d+ [-/] \d+ | \d+ [-/] 0\d+                                             # 03-15, 2024/01
        | \d{3} - \d{3} - \d{4}                                                    # a telephone number
        | \d+ – \d+                                                                # the dash of ranges
    ) \b""",
    re.VERBOSE,
)


class Reading:
    """An ASCII question in lower case, with a space between all its words, numbers and signs."""

    def __init__(self, question: str, tokenizer: Tokenizer) -> None:
        self.question, self.tokenizer = normalize(question), tokenizer
        self.text = " ".join(split_words(question))
        letters = iter(re.findall("[A-Za-z]", self.question))
        self._typed = "".join(next(letters) if c.isalpha() else c for c in self.text)
        self._spelled: set[int] = set()  # where the words start that the model gets letter by letter
        self._whole: set[int] = set()
        if tokenizer.units == "words":
            lengths = Counter(tokenizer.encode_question(question).words)
            for index, word in enumerate(re.finditer(r"\S+", self.text)):
                if word[0].isalpha() and len(word[0]) > 1:
                    (self._spelled if lengths[index] > 1 else self._whole).add(word.start())

    def cut(self, pattern: re.Pattern[str], label: str) -> list[re.Match[str]]:
        """Replaces each match's group `it` with a capital letter, and keeps the rest in its place."""
        found = list(pattern.finditer(self.text))
        for start, end in (match.span("it") for match in found):
            self.text = self.text[:start] + label.ljust(end - start) + self.text[end:]
        return found

    def typed(self, match: re.Match[str], group: str) -> str:
        """The group's text in the case in which it was typed."""
        return self._typed[slice(*match.span(group))]

    def is_whole(self, match: re.Match[str], group: str) -> bool:
        """Whether the group starts with a word that the model gets as one token, and so cannot count."""
        return match.start(group) in self._whole

    def layout(self, mark: str = "") -> str:
        """What is left after the cuts. `mark` follows each word that the model gets letter by letter."""
        words = re.finditer(r"\S+", self.text)
        return " ".join(w[0] + mark * (w.start() in self._spelled and w[0].islower()) for w in words)


class NarrowTask(Task, ABC):
    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        if odd := next(filter(_loses_meaning, question), None) or next(
            (c for c in "".join(split_words(question)) if not c.isascii()), None
        ):
            return f"this model cannot read {odd!r}; use the letters a to z and the digits 0 to 9"
        return self._check(Reading(question, tokenizer))

    @abstractmethod
    def _check(self, reading: Reading) -> str | None: ...


def _loses_meaning(character: str) -> bool:
    """The narrow models were never shown a power, an index or a fraction."""
    raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    return raised or unicodedata.category(character) in ("No", "Nl") or character in INVISIBLE_OPERATORS


def date_or_range(question: str) -> str | None:
    found = _DATE_OR_RANGE.search(normalize(question))
    return found and f"{found[0][:30]!r} may be a date or a range; to calculate, put spaces around each sign"


def stray_word(text: str, harmless: frozenset[str]) -> str | None:
    """Any other word, number or sign may change what is asked, as "not" or "twice" does."""
    for word in text.split():
        if word not in harmless:
            return f"this model was not trained on questions with {word[:20]!r} there"
    return None
