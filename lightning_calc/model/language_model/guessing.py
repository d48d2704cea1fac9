"""Cheap guesses at what a language model writes next. They change how fast it writes, and never what."""

from itertools import takewhile

from lightning_calc.text.tokenizer import NEWLINE, START, Tokenizer

_OPENING = "x="
_MOST = 4  # More tokens than these make a pass noticeably slower.


def guess(tokenizer: Tokenizer, question: list[int], last: int) -> list[int]:
    """After a digit, the digits that follow it in the question, and then the end of the line."""
    if last == START:
        return tokenizer.encode_line(_OPENING)
    texts = tokenizer.tokens
    if not texts[last].isdigit():
        return [NEWLINE]
    ids = [token for token in question if texts[token] != ","]
    places = [place for place, token in enumerate(ids) if token == last]
    starts = [place for place in places if not texts[ids[place - 1]].isdigit()]
    rest = ids[(starts or places or [len(ids)])[0] + 1 :]
    return [*takewhile(lambda token: texts[token].isdigit() or texts[token] == ".", rest), NEWLINE][:_MOST]
