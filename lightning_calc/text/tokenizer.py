"""Turns questions and the lines of a solution into token ids, with one shared vocabulary."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, Literal

from lightning_calc.text.problem import Problem, normalize
from lightning_calc.text.words import Word

Units = Literal["characters", "words", "word_problems"]

SPECIALS = ("<pad>", "<unknown>", "<start>", "<end>", "<call>", "\n")
PAD, UNKNOWN, START, END, CALL, NEWLINE = range(len(SPECIALS))

_MARKS = {CALL: "=", NEWLINE: "↵", END: "end"}
_QUESTION_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_LINE_PIECE = re.compile(r"[a-z]+|\d+|(?:#\d+|[^a-z\d\s])+|\s")
_PLAIN_SIGNS = str.maketrans("“”‘’−–", "\"\"''--")  # Word processors put these in.
_RESULT_SIGNS = "/-."
# Shares of the training problems. Both lie well above the rate at which random letters repeat.
_WORD_SHARE = 0.005
_PAIR_SHARE = 0.001
# Lone letters count as one neighbour, since "three x" is rare for each x.
_LETTERS, _ANY_LETTER = frozenset(string.ascii_lowercase), "X"


@dataclass(frozen=True, slots=True)
class EncodedQuestion:
    ids: list[int]
    words: list[int]  # for each token, the index of the word that it is part of
    subwords: list[int] | None = None  # A word problem's tokens also have ids in the encoder's vocabulary.


@dataclass(frozen=True)
class Vocabulary:
    size: int
    numbers: int  # how many of the last tokens are numbers
    slots_of_a_kind: int = 0  # In word problems those numbers are slots, in runs of this many.
    words: int = 0  # A word problem's encoder knows so many, unless it is pretrained.


class Tokenizer:
    """Spells text in characters, or keeps the words that are frequent in training whole.

    A frequent word stays whole only beside one of its usual neighbours (`pairs`), so that
    letters which happen to spell it, as in "sequence is when", are still read as letters.
    """

    def __init__(self, units: str, tokens: Sequence[str], pairs: Iterable[str] = ()) -> None:
        self.units = units
        self.tokens = list(tokens)
        self._pairs = frozenset(pairs)
        self._ids = {token: index for index, token in enumerate(tokens) if index >= len(SPECIALS)}

    @classmethod
    def fit(cls, problems: Sequence[Problem], units: Units, joined_signs: bool = True) -> "Tokenizer":
        """Without `joined_signs`, a line has the same tokens as the same text in a question."""
        tokens = set(_RESULT_SIGNS)
        pieces: Counter[str] = Counter()
        pairs: Counter[str] = Counter()
        for problem in problems:
            lines = [text for step in problem.steps for text in (step.text, step.result or "")]
            if units == "characters":
                tokens.update(normalize(problem.question), *lines)
                continue
            words = split_words(problem.question)
            tokens.update(*words, *lines)
            pieces.update({*words, *(p for line in lines for p in _LINE_PIECE.findall(line))})
            kinds = (_ANY_LETTER if word in _LETTERS else word for word in words)
            pairs.update(f"{a} {b}" for a, b in pairwise(kinds) if a.isalnum() and b.isalnum())
        if units == "words":
            frequent = _frequent(pieces, _WORD_SHARE * len(problems))
            tokens.update(piece for piece in frequent if joined_signs or piece.isalnum())
        others = sorted(token for token in tokens - set(SPECIALS) if not token.isdigit())
        numbers = map(str, range(100 if units == "words" else 10))  # longer ones are spelled
        usual = [each for pair in _frequent(pairs, _PAIR_SHARE * len(problems)) for each in _instances(pair)]
        return cls(units, [*SPECIALS, *others, *numbers], usual)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(len(self.tokens), sum(token.isdigit() for token in self.tokens))

    def to_dict(self) -> dict[str, Any]:
        return {"units": self.units, "tokens": self.tokens, "pairs": sorted(self._pairs)}

    def encode_question(self, question: str) -> EncodedQuestion:
        if self.units == "characters":
            words = [self._spell(word) for word in re.findall(r"\S+| ", normalize(question))]
        else:
            padded = ["", *split_words(question), ""]
            words = list(map(self._encode_word, padded, padded[1:], padded[2:]))
        return EncodedQuestion(
            [token for word in words for token in word],
            [index for index, word in enumerate(words) for _ in word],
        )

    def read_words(self, question: str) -> list[Word]:
        """The question as people are shown it. Here each token stands alone."""
        ids = self.encode_question(question).ids
        return [Word(self.tokens[token], [place]) for place, token in enumerate(ids)]

    def written_labels(self, question: str, ids: Iterable[int]) -> list[str]:
        """The tokens of a solution as people are shown them."""
        return [_MARKS.get(token) or self.tokens[token] for token in ids]

    def encode_line(self, text: str) -> list[int]:
        if self.units == "characters":
            return self._spell(text)
        return [token for piece in _LINE_PIECE.findall(text) for token in self._whole(piece)]

    def decode_line(self, ids: Iterable[int]) -> str:
        return "".join([self.tokens[token] for token in ids])

    def _encode_word(self, before: str, word: str, after: str) -> list[int]:
        if word.isdigit() or f"{before} {word}" in self._pairs or f"{word} {after}" in self._pairs:
            return self._whole(word)
        return self._spell(word)

    def _whole(self, piece: str) -> list[int]:
        return [self._ids[piece]] if piece in self._ids else self._spell(piece)

    def _spell(self, text: str) -> list[int]:
        return [self._ids.get(character, UNKNOWN) for character in text]


def split_words(question: str) -> list[str]:
    """Runs of letters, runs of digits and single signs, in lower case."""
    text = normalize(question).lower().translate(_PLAIN_SIGNS)
    return _QUESTION_WORD.findall(re.sub(r"\B'(\w+)'\B", r'"\1"', text))


def _instances(pair: str) -> Iterable[str]:
    return map(" ".join, product(*(_LETTERS if word == _ANY_LETTER else [word] for word in pair.split())))


def _frequent(counts: Counter[str], least: float) -> list[str]:
    return [item for item, count in counts.items() if count >= max(least, 3)]
