"""One token for each piece of a question, and pointers to those pieces.

What only the tool needs to read, such as a number, a letter or a unit, becomes the token of its class. A
network therefore cannot come to rely on the sizes of the numbers that it was trained on.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

from lightning_calc.errors import InputError
from lightning_calc.formats.spans.pointers import OPENING, SPAN, pieces
from lightning_calc.formats.spans.wordings import LETTER, UNIT, WORD, Piece, Wordings
from lightning_calc.symbolic.calls.measures import UNIT_CLASSES
from lightning_calc.symbolic.calls.words import WORD_CLASSES
from lightning_calc.text.problem import Problem
from lightning_calc.text.tokenizer import END, SPECIALS, UNKNOWN, EncodedQuestion, Tokenizer, Vocabulary
from lightning_calc.text.words import Word

_NUMBER = "<number>"
_FIXED = (*SPECIALS, "<first>", "<last>", ".", _NUMBER, LETTER, WORD)
FIRST, LAST, FULL_STOP = range(len(SPECIALS), len(SPECIALS) + 3)

_COPIED_SHARE = 0.0005  # A word that stands only in spans, such as sqrt, needs this share of the problems.
_SAME_SIGNS = {"^": "**"}

_piece = lru_cache(1024)(Piece)  # Fitting a scope holds millions, of which few differ.


class SpanTokenizer(Tokenizer):
    """Pointers follow the vocabulary: for each piece, one that starts a span there and one that ends it."""

    def __init__(
        self,
        tokens: Sequence[str],
        classes: Mapping[str, str],
        scope: Mapping[str, Any] | None = None,
        units: str = "spans",
    ) -> None:
        """`classes` gives the words of each class, and `scope` the wordings of training."""
        if tuple(tokens[: len(_FIXED)]) != _FIXED or not all(isinstance(token, str) for token in tokens):
            raise InputError("the tokenizer lacks some of its tokens")
        super().__init__(units, tokens)
        self.classes, self.wordings = dict(classes), Wordings(**scope or {})
        self._class_of = {word: self._ids[name] for name, words in classes.items() for word in words.split()}

    @classmethod
    def from_problems(cls, problems: Sequence[Problem]) -> Self:
        """The steps of the `problems` are lines of pointers."""
        named = WORD_CLASSES | {UNIT + name: words for name, words in UNIT_CLASSES.items()}
        classes = {f"<{name}>": " ".join(sorted(words)) for name, words in named.items()}
        tokens, copied = {*classes}, Counter[str]()
        for problem in problems:
            lines = " ".join(step.text for step in problem.steps)
            inside = {i for first, last in SPAN.findall(lines) for i in range(int(first), int(last) + 1)}
            tokens.update(OPENING.findall(lines))
            for index, piece in enumerate(pieces(problem.question)):
                if _is_word(piece) and index in inside:
                    copied[piece.lower()] += 1
                elif _is_word(piece) or not piece[0].isalnum():
                    tokens.add(piece.lower())
        tokens.update(word for word, count in copied.items() if count >= _COPIED_SHARE * len(problems))
        tokens.difference_update(_FIXED, *named.values())
        tokenizer = cls([*_FIXED, *sorted(tokens)], classes)
        tokenizer.wordings = Wordings.fit(
            (tokenizer.read(problem.question), [step.text for step in problem.steps]) for problem in problems
        )
        return tokenizer

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(len(self.tokens), numbers=0)

    def to_dict(self) -> dict[str, Any]:
        scope = self.wordings.to_dict()
        return {"units": self.units, "tokens": self.tokens, "classes": self.classes, "scope": scope}

    def encode_question(self, question: str) -> EncodedQuestion:
        ids = [*map(self._id, pieces(question)), END]
        return EncodedQuestion(ids, list(range(len(ids))))

    def read(self, question: str) -> list[Piece]:
        """The question as its scope sees it."""
        words = ((p, p.lower() if _is_word(p) or p == "a" else "") for p in pieces(question))
        found = (_piece(self.tokens[self._id(piece)], word) for piece, word in words)
        return [*found, _piece(SPECIALS[END], "")]

    def read_words(self, question: str) -> list[Word]:
        return [Word(label.strip(), [place]) for place, label in enumerate([*pieces(question), "end"])]

    def written_labels(self, question: str, ids: Iterable[int]) -> list[str]:
        words, labels = self.read_words(question), []
        for token in ids:
            place, is_last = divmod(token - len(self.tokens), 2)
            if place < 0:
                labels += super().written_labels(question, [token])
            else:
                labels.append(f"{'to' if is_last else 'from'} {words[min(place, len(words) - 1)].label}")
        return labels

    def encode_line(self, text: str) -> list[int]:
        return [
            self._ids.get(part, UNKNOWN)
            if part.endswith("(")
            else len(self.tokens) + 2 * int(part.strip("[]")) + part.endswith("]")
            for part in text.split()
        ]

    def decode_line(self, ids: Iterable[int]) -> str:
        parts = []
        for token in ids:
            place, is_last = divmod(token - len(self.tokens), 2)
            parts.append(self.tokens[token] if place < 0 else f"{place}]" if is_last else f"[{place}")
        return " ".join(parts)

    def _id(self, piece: str) -> int:
        if _is_word(piece):
            return self._class_of.get(word := piece.lower()) or self._ids.get(word, self._ids[WORD])
        if "a" <= piece <= "z":
            return self._ids[LETTER]
        if "0" <= piece[0] <= "9" and "," not in piece:
            return self._ids[_NUMBER]
        return self._ids.get(_SAME_SIGNS.get(piece, piece), UNKNOWN)


def _is_word(piece: str) -> bool:
    return len(piece) > 1 and piece.isalpha()
