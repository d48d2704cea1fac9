"""Cheap guesses at what a language model writes next. They change how fast it writes, and never what."""

from itertools import takewhile

from lightning_calc.text.tokenizer import NEWLINE, START, Tokenizer

_OPENING = "x="
_MOST = 4  # More tokens than these make a pass noticeably slower.


def guesses(tokenizer: Tokenizer, tokens: list[int]) -> list[list[int]]:
    """Ways in which `tokens`, a question and the start of its solution, may go on."""
    if tokens[-1] == START:
        return [tokenizer.encode_line(_OPENING)]
    return [_number(tokenizer.tokens, tokens[: tokens.index(START)], tokens[-1]), _phrase(tokens)]


def _number(texts: list[str], question: list[int], last: int) -> list[int]:
    """After a digit, the digits that follow it in the question, and then the end of the line."""
    if not texts[last].isdigit():
        return [NEWLINE]
    ids = [token for token in question if texts[token] != ","]
    places = [place for place, token in enumerate(ids) if token == last]
    starts = [place for place in places if not texts[ids[place - 1]].isdigit()]
    rest = ids[(starts or places or [len(ids)])[0] + 1 :]
    return [*takewhile(lambda token: texts[token].isdigit() or texts[token] == ".", rest), NEWLINE][:_MOST]


def _phrase(tokens: list[int]) -> list[int]:
    """What followed the last tokens when they came before. The more of them did, the longer the guess."""
    for length in range(_MOST - 1, 0, -1):
        ending = tokens[-length:]
        for stop in range(len(tokens) - 1, length - 1, -1):
            if tokens[stop - length : stop] == ending:
                return tokens[stop : stop + length + 1]
    return []
