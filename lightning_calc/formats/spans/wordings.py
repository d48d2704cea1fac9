"""The scope of a model that points: the wordings that it was trained on. It can only refuse.

A wording is the sentence of one step with a slot for each span, such as `subtract {deduct:1/2} from
{deduct:2/2} <end>`. A slot takes the pairs of neighbouring tokens that training showed in that argument of
that call. So "What is 2 + 3 times 4?" is refused, where a model would take 2 + 3 for the first factor.
A unit has no slot. Its dimension is part of the wording, so that days are not converted to years.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

from lightning_calc.formats.spans.pointers import OPENING, SPAN

LETTER, WORD = "<letter>", "<word>"
UNIT = "unit:"  # starts the name of each class of units

_EDGE = "|"  # stands before and after a span
_LATER = "+"  # marks the slots of all steps but the first, where a letter may have been given a value


class Piece(NamedTuple):
    token: str
    word: str  # in lower case, if the piece is a word or the article "a"


class _Slot:
    def __init__(self, pairs: str, needs_letter: bool) -> None:
        """`needs_letter` parts "Factor x*x" from "Factor 12", which asks for something else."""
        self.pairs = frozenset((a, b) for a, b in map(str.split, pairs.split("  ")))
        self.needs_letter, self.any_word = bool(needs_letter), WORD in pairs

    @classmethod
    def fit(cls, spans: Sequence[Sequence[Piece]]) -> Self:
        any_word = any(piece.token == WORD for span in spans for piece in span)
        rows = {(_EDGE, *(_seen(piece, any_word) for piece in span), _EDGE) for span in spans}
        pairs = {" ".join(pair) for row in rows for pair in pairwise(row)}
        return cls("  ".join(pairs), all(LETTER in row for row in rows))

    def to_dict(self) -> dict[str, Any]:
        return {"pairs": "  ".join(sorted(map(" ".join, self.pairs))), "needs_letter": self.needs_letter}

    def ends(self, question: Sequence[Piece], start: int) -> Iterable[int]:
        """Where a span that starts there may end."""
        before, lacks_letter = _EDGE, self.needs_letter
        for place in range(start, len(question)):
            if (before, token := _seen(question[place], self.any_word)) not in self.pairs:
                return
            before, lacks_letter = token, lacks_letter and token != LETTER
            if (token, _EDGE) in self.pairs and not lacks_letter:
                yield place + 1


class Wordings:
    def __init__(
        self, wordings: Sequence[str] = (), slots: Mapping[str, Mapping[str, Any]] | None = None
    ) -> None:
        self._wordings = [str.split(wording) for wording in wordings]
        self._slots = {name: _Slot(**slot) for name, slot in (slots or {}).items()}

    @classmethod
    def fit(cls, examples: Iterable[tuple[Sequence[Piece], Sequence[str]]]) -> Self:
        """Each example is a question and its lines of pointers."""
        wordings, spans = set(), defaultdict(list)
        for question, lines in examples:
            literals, place = [piece.word or piece.token for piece in question], 0
            for index, line in enumerate(lines):
                call, found, parts = OPENING.findall(line)[-1][:-1], SPAN.findall(line), []
                for number, (first, last) in enumerate(found, 1):
                    name, span = f"{{{call}:{number}/{len(found)}}}", question[int(first) : int(last) + 1]
                    if len(span) == 1 and UNIT in span[0].token:
                        name = span[0].token
                    else:
                        spans[name + _LATER * bool(index)].append(span)
                    parts += [*literals[place : int(first)], name]
                    place = int(last) + 1
                end = _step_end(literals, place, lines[index + 1 :])
                wordings.add(" ".join([*parts, *literals[place:end]]))
                place = end
        return cls(sorted(wordings), {name: _Slot.fit(spans[name]).to_dict() for name in sorted(spans)})

    def to_dict(self) -> dict[str, Any]:
        slots = {name: slot.to_dict() for name, slot in self._slots.items()}
        return {"wordings": [" ".join(wording) for wording in self._wordings], "slots": slots}

    def accepts(self, question: Sequence[Piece]) -> bool:
        """Whether the question is one wording after another."""
        reached = {0}
        for start in range(len(question)):
            if start in reached:
                reached.update(*(self._ends(wording, question, start) for wording in self._wordings))
        return len(question) in reached

    def _ends(self, wording: Sequence[str], question: Sequence[Piece], start: int) -> set[int]:
        places = {start}
        for part in wording:
            if slot := self._slots.get(part + _LATER * bool(start)):
                places = {end for place in places for end in slot.ends(question, place)}
            else:
                places = {place + 1 for place in places if place < len(question) and part in question[place]}
            if not places:
                break
        return places


def _seen(piece: Piece, any_word: bool) -> str:
    """Where random letters stand, as in a bag, they may happen to spell a known word."""
    return WORD if any_word and len(piece.word) > 1 else piece.token


def _step_end(literals: Sequence[str], place: int, later_lines: Sequence[str]) -> int:
    """A step's wording runs to its full stop, and at most to the next step's first span."""
    following = SPAN.search(" ".join(later_lines))
    limit = int(following[1]) if following else len(literals)
    return next((end + 1 for end in range(place, limit) if following and literals[end] == "."), limit)
