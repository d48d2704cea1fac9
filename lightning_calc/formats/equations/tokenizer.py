"""Tokens for word problems: the question's numbers become slots, and a solution is a line of equations."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from lightning_calc.formats.equations.slots import ANSWERS, CONSTANTS, HELPERS, KINDS, MAX_NUMBERS, SLOT, slot
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.problem import Problem
from lightning_calc.text.tokenizer import SPECIALS, UNKNOWN, EncodedQuestion, Tokenizer, Vocabulary
from lightning_calc.text.words import Word, joined_words

_SLOTS = [f"{kind}{index + 1}" for kind in KINDS for index in range(MAX_NUMBERS)]
_TOKENS = [*SPECIALS, *"+-*/^()=;", *ANSWERS, *HELPERS, *CONSTANTS, *_SLOTS]
_EQUATION_TOKEN = re.compile(rf"{SLOT.pattern}|[0-9.]+|\S")
_WORD = re.compile(r"[^\W\d_]+|\S")
_OWN_WORDS = ["<pad>", "<unknown>", "<number>"]


class WordTokenizer(Tokenizer):
    """A question is read as `subwords`: our own words, or those of a pretrained encoder's tokenizer.

    Beside each subword stands a token, which is a slot where a number starts and unknown elsewhere.
    """

    def __init__(
        self, words: Sequence[str] = (), pretrained: str | None = None, tokens: Sequence[str] = _TOKENS
    ) -> None:
        super().__init__("word_problems", tokens)
        self.words, self.pretrained = list(words), pretrained
        self._word_ids = {word: index for index, word in enumerate(words)}
        if pretrained:
            import tokenizers

            self._splitter = tokenizers.Tokenizer.from_str(pretrained)
            self._splitter.no_padding()
            self._splitter.no_truncation()

    @classmethod
    def from_problems(cls, problems: Sequence[Problem], least: int) -> "WordTokenizer":
        """Knows the words of at least `least` problems."""
        counts = Counter(
            word for problem in problems for word in set(_WORD.findall(problem.question.lower()))
        )
        return cls([*_OWN_WORDS, *sorted(word for word, count in counts.items() if count >= least)])

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(len(self.tokens), len(_SLOTS), slots_of_a_kind=MAX_NUMBERS, words=len(self.words))

    def to_dict(self) -> dict[str, Any]:
        return {
            "units": self.units,
            "tokens": self.tokens,
            "words": self.words,
            "pretrained": self.pretrained,
        }

    def encode_question(self, question: str) -> EncodedQuestion:
        numbers = extract_numbers(question)
        if self.pretrained:
            encoding = self._splitter.encode(question)
            subwords, ends = encoding.ids, [end for _, end in encoding.offsets]
        else:
            subwords, ends, done = [], [], 0
            for start, end in [*((n.start, n.end) for n in numbers), (len(question), None)]:
                words = _WORD.findall(question[done:start].lower())
                subwords += [self._word_ids.get(word, UNKNOWN) for word in words]
                ends += [start] * len(words)
                if end is not None:
                    subwords.append(_OWN_WORDS.index("<number>"))
                    ends.append(done := end)
        ids = [UNKNOWN] * len(subwords)
        for index, number in enumerate(numbers[:MAX_NUMBERS]):
            if (place := next((i for i, end in enumerate(ends) if end > number.start), None)) is not None:
                ids[place] = self._ids[slot(index, number.value)]
        return EncodedQuestion(ids, list(range(len(ids))), subwords)

    def read_words(self, question: str) -> list[Word]:
        """A number is shown with its slot."""
        ids = self.encode_question(question).ids
        words = self._encoders_words(question) if self.pretrained else _own_words(question)
        slots = {place: f" ({self.tokens[token]})" for place, token in enumerate(ids) if token != UNKNOWN}
        return [Word(w.label + "".join(slots.get(place, "") for place in w.tokens), w.tokens) for w in words]

    def written_labels(self, question: str, ids: Iterable[int]) -> list[str]:
        """A slot is shown with the number that it stands for."""
        numbers = {str(i): question[n.start : n.end] for i, n in enumerate(extract_numbers(question), 1)}
        return [
            f"{numbers[found[1]]} ({label})"
            if (found := SLOT.fullmatch(label)) and found[1] in numbers
            else label
            for label in super().written_labels(question, ids)
        ]

    def encode_line(self, text: str) -> list[int]:
        return [self._ids[match[0]] for match in _EQUATION_TOKEN.finditer(text)]

    def decode_line(self, ids: Iterable[int]) -> str:
        """A space keeps two operands in a row from being read as one."""
        tokens = [self.tokens[token] for token in ids]
        return "".join(" " * (a[-1:].isalnum() and b[0].isalnum()) + b for a, b in pairwise(["", *tokens]))

    def _encoders_words(self, question: str) -> list[Word]:
        """Marks such as [CLS] keep a column, because they take a share of the attention."""
        encoding = self._splitter.encode(question)
        marks = [
            Word(encoding.tokens[i], [i]) for i, special in enumerate(encoding.special_tokens_mask) if special
        ]
        ends = {i: end for i, (_, end) in enumerate(encoding.offsets) if not encoding.special_tokens_mask[i]}
        return sorted([*marks, *joined_words(question, ends)], key=lambda word: word.tokens[0])


def tokenizer_from_dict(saved: dict[str, Any]) -> Tokenizer:
    if saved["units"] == "word_problems":
        return WordTokenizer(saved["words"], saved["pretrained"], saved["tokens"])
    return Tokenizer(**saved)


def _own_words(question: str) -> list[Word]:
    ends, done = [], 0
    for start, end in [*((n.start, n.end) for n in extract_numbers(question)), (len(question), 0)]:
        for piece in _WORD.finditer(question, done, start):
            # The model reads lower case, in which İ becomes two signs.
            ends += [piece.start()] * (len(_WORD.findall(piece[0].lower())) - 1) + [piece.end()]
        ends += [done := end] if end else []
    return joined_words(question, dict(enumerate(ends)))
