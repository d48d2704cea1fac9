"""The probability of letters that are picked without replacement."""

import re
from collections import Counter
from dataclasses import dataclass

from lightning_calc.tasks.probability_wording import HOLDER, MANNER, WORDS, meaning_fault, order_fault
from lightning_calc.tasks.wording import NarrowTask, Reading

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_LETTERS = r"(?:[\"(:] )?(?!without replac)(?P<it>[a-z]+)\b"
_SEQUENCE = re.compile(rf"\bsequence {_LETTERS}")
_BRACES = re.compile(r"(?P<it>\{ (?:[a-z] : \d+ , )*[a-z] : \d+ \})")
_SOURCE = r"\b(?:from|out of|contains|containing|holds|holding|has)"
_NAMED = rf"(?:(?:the|an?) {HOLDER} (?:(?<!set )of |with )?)?(?:the letters (?:(?:of|in) (?:the word )?)?)?"
_STRING = re.compile(
    rf"(?:{_SOURCE} {_NAMED}|\b(?:have|consider|given) {_NAMED}|\b(?:letters are|bag is|a bag of) )"
    rf"(?!(?:[\"(:] )?(?:{'|'.join(sorted(WORDS))}|a|i|not?|without|one)\b){_LETTERS}"
)
_WORD = re.compile(rf"{_SOURCE} (?:the (?:word|string|letters) |(?!(?:the|an?) [a-z]|it |them )){_LETTERS}")
_STATED = re.compile(rf"\b(?P<it>\d+|{'|'.join(_NUMBERS)}) (?:random )?(?:letters?|draws|picks)\b")
_WANTED = re.compile(r"\b(?P<it>(?P<count>\d+|one|two|three|four) (?P<letter>[a-z])\b(?: ' s\b)?)")
_MOST_COUNTS = 7  # With 8 kinds of letter in all, the models lose track of so many wanted counts.


@dataclass(frozen=True)
class ProbabilityTask(NarrowTask):
    """A question may pick up to `terms` letters, from a bag of up to `letters` letters of `kinds` kinds.

    `any_order` is for a model that was trained on clauses in every order.
    """

    terms: int
    letters: int
    kinds: int
    any_order: bool = False

    def _check(self, reading: Reading) -> str | None:
        if not MANNER.search(reading.text):
            return "this model only gives the probability of letters picked without replacement"
        sequences = reading.cut(_SEQUENCE, "S")
        # A bag may spell a word of the question, as in "from letters", if nothing else can be the bag.
        bags = reading.cut(_BRACES, "B") or reading.cut(_STRING, "W") or reading.cut(_WORD, "W")
        if len(bags) != 1 or not (bag := _contents(bags[0]["it"])):
            return "expected one bag of letters, as in 'from aab' or 'from {a: 2, b: 1}'"
        stated, counts = reading.cut(_STATED, "N"), reading.cut(_WANTED, "C")
        if re.search(r"- [NC]", reading.text) or re.search(r'(?<![A-Za-z}"])\.\d', reading.question):
            return "counts must be whole numbers above 0, without a sign"
        if reason := meaning_fault(reading.layout()):
            return reason
        wanted = {count["letter"]: _value(count["count"]) for count in counts}
        if len(wanted) < len(counts):
            return "expected one event, which gives each letter's count once"
        if sequences and sequences[0]["it"] in WORDS and not set(sequences[0]["it"]) <= set(bag):
            return f"{sequences[0]['it']!r} may be a word and no sequence; name one, as in 'sequence ab'"
        wanted = wanted or Counter(sequences[0]["it"])
        if 0 in wanted.values() or [_value(size["it"]) for size in stated] not in (
            [],
            [sum(wanted.values())],
        ):
            return "the event must name as many letters as are picked, and no count of 0"
        event = [reading.typed(s, "it") for s in sequences] + [reading.typed(c, "letter") for c in counts]
        if _case_matters(reading.typed(bags[0], "it"), "".join(event)):
            return "this model cannot tell capital letters from small ones; give each kind its own letter"
        if word := next((found["it"] for found in bags + sequences if reading.is_whole(found, "it")), None):
            return f"this model would read {word!r} as a word there; use other letters"
        return self._range(bag, wanted, len(counts)) or (None if self.any_order else order_fault(reading))

    def _range(self, bag: dict[str, int], wanted: dict[str, int], counts: int) -> str | None:
        letters, kinds = sum(bag.values()), len(bag | wanted)
        if letters > self.letters or len(bag) > self.kinds:
            return f"the bag is too large: this model's limit is {self.letters} letters of {self.kinds} kinds"
        if sum(wanted.values()) > min(self.terms, letters):
            return f"this model picks up to {self.terms} letters, and no more than the bag holds"
        if kinds > self.kinds + 1 or (counts >= _MOST_COUNTS and kinds > _MOST_COUNTS):
            return "the event names too many different letters for this model"
        return None


def _contents(bag: str) -> dict[str, int]:
    """How often the bag holds each letter, or nothing if it lists a letter twice or with a count of 0."""
    pairs = re.findall(r"(\w) : (\d+)", bag)
    counts = {letter: int(count) for letter, count in pairs if int(count)}
    return Counter(bag) if not pairs else counts if len(counts) == len(pairs) else {}


def _value(number: str) -> int:
    return int(number) if number.isdigit() else _NUMBERS.index(number)


def _case_matters(bag: str, event: str) -> bool:
    """A bag in capitals may go with an event in small letters, but `a` beside `A` is another letter."""
    clash = any(letter.islower() and letter.upper() in bag + event for letter in bag + event)
    return clash and not all(text.islower() or text.isupper() for text in (bag, event))
