"""The probability of letters that are picked without replacement."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from lightning_calc.tasks.wording import NarrowTask, unknown_word, value_of

_MANNER = re.compile(r" ?\b(?:without|no) replac(?:ement|ing)\b")
_BRACES = re.compile(r"\{ (?:[a-z] : \d+ , )*[a-z] : \d+ \}")
_STRING = re.compile(
    r"\b(?:from|out of|a bag of|contains|containing|holds|has)"
    r"(?: (?:the|a) (?:letters|bag|string|word|set)(?! of\b| containing\b))? "
    r"(?!(?:the|a) (?:letters|bag|box|string|word|set)\b)\"? ?([a-z]+)\b"
)
_SEQUENCE = re.compile(r"\bsequence (?:\" )?([a-z]+)\b")
_STATED = re.compile(r"(\w+) (?:random )?letters?\b")
_WANTED = re.compile(r"\b(\d+|one|two|three|four) ([a-z])\b(?: ' s\b)?")
_ONE_LETTER_WORDS = re.compile(r"\ba (?=bag|box)|\bi (?=pick|draw|choose|select|take|get)")


@dataclass(frozen=True)
class ProbabilityTask(NarrowTask):
    """A question may pick up to `terms` letters, from a bag of up to `letters` letters of `kinds` kinds."""

    terms: int
    letters: int
    kinds: int

    def _check(self, text: str, known: Container[str]) -> str | None:
        manners, text = _cut(_MANNER, text)
        if not manners:
            return "this model only gives the probability of letters picked without replacement"
        bags, rest = _cut(_BRACES, text)
        in_bag = [(letter, int(n)) for bag in bags for letter, n in re.findall(r"(\w) : (\d+)", bag[0])]
        if not bags:
            bags, rest = _cut(_STRING, text)
            in_bag = [pair for bag in bags for pair in Counter(bag[1]).items()]
        if len(bags) != 1 or len(dict(in_bag)) < len(in_bag) or not all(n for _, n in in_bag):
            return "expected one bag of letters, as in 'from aab' or 'from {a: 2, b: 1}'"
        stated, rest = _cut(_STATED, rest.replace("the letters", ""))
        sequences, rest = _cut(_SEQUENCE, rest)
        counts, rest = _cut(_WANTED, rest)
        if reason := unknown_word(_ONE_LETTER_WORDS.sub("", rest), known):
            return reason
        if len(sequences) + bool(counts) != 1 or len({count[2] for count in counts}) < len(counts):
            return "expected one event, as in 'sequence ab' or 'picking 1 a and 1 b'"
        sizes = [len(sequence[1]) for sequence in sequences] + [value_of(count[1]) for count in counts]
        if not all(sizes) or [value_of(count[1]) for count in stated] != [sum(sizes)]:
            return "the event must name as many letters as are picked, and no count of 0"
        return self._range(sum(sizes), sum(n for _, n in in_bag), len(in_bag))

    def _range(self, draws: int, letters: int, kinds: int) -> str | None:
        if letters > self.letters or kinds > self.kinds:
            return f"the bag is too large: this model's limit is {self.letters} letters of {self.kinds} kinds"
        if not 2 <= draws <= min(self.terms, letters):
            return f"this model picks from 2 to {self.terms} letters, and no more than the bag holds"
        return None


def _cut(pattern: re.Pattern[str], text: str) -> tuple[list[re.Match[str]], str]:
    return list(pattern.finditer(text)), pattern.sub("", text)
