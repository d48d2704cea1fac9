"""Names the rows and columns of an attention map with the question's own words."""

import re
from dataclasses import dataclass

from lightning_calc.formats.equations.slots import SLOT
from lightning_calc.formats.equations.tokenizer import WORD, WordTokenizer
from lightning_calc.model.language_model.tokenizer import SubwordTokenizer
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, UNKNOWN, Tokenizer

_MARKS = {CALL: "=", NEWLINE: "↵", END: "end"}
# The scripts that are left out put no space between words.
_WHOLE = re.compile(r"[^\W\d_\u2e80-\uffff]+|\d+")


@dataclass(frozen=True)
class Word:
    label: str
    tokens: list[int]  # the places of the question's tokens that spell it


def read_words(tokenizer: Tokenizer, question: str) -> list[Word]:
    """Subwords are joined into words. A model that reads characters is shown character by character."""
    ids = tokenizer.encode_question(question).ids
    if isinstance(tokenizer, SubwordTokenizer):
        return _language_models_words(tokenizer, ids)
    if not isinstance(tokenizer, WordTokenizer):
        return [Word(label, [place]) for place, label in enumerate(tokenizer.labels(question))]
    words = _encoders_words(tokenizer, question) if tokenizer.pretrained else _own_words(question)
    slots = {place: f" ({tokenizer.tokens[token]})" for place, token in enumerate(ids) if token != UNKNOWN}
    return [Word(word.label + "".join(slots.get(p, "") for p in word.tokens), word.tokens) for word in words]


def written_labels(tokenizer: Tokenizer, question: str, ids: list[int]) -> list[str]:
    """A slot is shown with the number that it stands for."""
    labels = [_MARKS.get(token) or tokenizer.tokens[token] for token in ids]
    if not isinstance(tokenizer, WordTokenizer):
        return labels
    numbers = {str(i): question[n.start : n.end] for i, n in enumerate(extract_numbers(question), 1)}
    return [
        f"{numbers[slot[1]]} ({label})" if (slot := SLOT.fullmatch(label)) and slot[1] in numbers else label
        for label in labels
    ]


def _language_models_words(tokenizer: SubwordTokenizer, ids: list[int]) -> list[Word]:
    """The first token is no part of the question. One that ends inside a character decodes to U+FFFD."""
    ends = {i: len(tokenizer.decode_line(ids[1 : i + 1]).rstrip("\ufffd")) for i in range(1, len(ids))}
    return _joined(tokenizer.decode_line(ids[1:]), ends)


def _own_words(question: str) -> list[Word]:
    ends, done = [], 0
    for start, end in [*((n.start, n.end) for n in extract_numbers(question)), (len(question), 0)]:
        for piece in WORD.finditer(question, done, start):
            # The model reads lower case, in which İ becomes two signs.
            ends += [piece.start()] * (len(WORD.findall(piece[0].lower())) - 1) + [piece.end()]
        ends += [done := end] if end else []
    return _joined(question, dict(enumerate(ends)))


def _encoders_words(tokenizer: WordTokenizer, question: str) -> list[Word]:
    """Marks such as [CLS] keep a column, because they take a share of the attention."""
    encoding = tokenizer._splitter.encode(question)
    marks = [
        Word(encoding.tokens[i], [i]) for i, special in enumerate(encoding.special_tokens_mask) if special
    ]
    ends = {i: end for i, (_, end) in enumerate(encoding.offsets) if not encoding.special_tokens_mask[i]}
    return sorted([*marks, *_joined(question, ends)], key=lambda word: word.tokens[0])


def _joined(text: str, ends: dict[int, int]) -> list[Word]:
    """`ends` says where in the text the token at each place ends."""
    spans = [
        *(found.span() for found in _WHOLE.finditer(text)),
        *((n.start, n.end) for n in extract_numbers(text)),
    ]
    inside = {place for start, end in spans for place in range(start + 1, end)}
    words, tokens, start = [], [], 0
    for place, end in ends.items():
        tokens.append(place)
        if end not in inside and (label := text[start:end].strip()):
            words.append(Word(label, tokens))
            tokens, start = [], end
    return [*words, Word(text[start:].strip(), tokens)] if tokens else words
