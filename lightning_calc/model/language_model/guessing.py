"""Guesses at what a language model writes next. They change how fast it writes, and never what."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import torch
from torch import Tensor

from lightning_calc.model.language_model.guesser import RECENT, Guesser, Memory, Sources
from lightning_calc.text.tokenizer import CALL, END, START, UNKNOWN, Tokenizer

_WINDOW = 384  # Tokens are copied from no further back, so that a guess takes a bounded time.
_CHOICES = 12  # of the guesser's likeliest logits, several of which may stand for one token
_SURE = 0.95  # No guess counts as safer than this, so each comes to an end.


class Guessing:
    """Follows one question's text, so that the guesser reads each token only once."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.tokens: list[int] = []
        self.states: Tensor
        self.memory: Memory | None = None

    def guesses(self, tokens: list[int], least: float) -> list[list[int]]:
        """The ways in which a text may go on with at `least` this chance. Each comes after its beginning."""
        if len(tokens) < RECENT:
            return []
        memory, window = self._read(tokens), tokens[-_WINDOW:]
        sources = _guesser().sources(torch.tensor([window]), self.states)
        meanings = _usual(self.tokenizer) + window

        def following(guess: list[int], chance: float, memory: Memory) -> Iterator[list[int]]:
            for token, share in _shares((tokens[-RECENT:] + guess)[-RECENT:], memory, sources, meanings):
                if (own := chance * min(share, _SURE)) >= least and token not in (UNKNOWN, START, CALL, END):
                    yield [*guess, token]
                    yield from following([*guess, token], own, _guesser().step(self._kinds([token]), memory))

        return list(following([], 1.0, memory))

    def _read(self, tokens: list[int]) -> Memory:
        """It starts anew if this is no continuation, as when another row of a beam has taken over."""
        known = len(self.tokens)
        if self.memory is None or tokens[:known] != self.tokens:
            self.states, self.memory = _guesser().read(self._kinds(tokens[-_WINDOW:])[None])
        else:
            states = [self.states]
            for kind in self._kinds(tokens[known:]):
                self.memory = _guesser().step(kind[None], self.memory)
                states.append(self.memory[0][None])
            self.states = torch.cat(states, dim=1)[:, -_WINDOW:]
        self.tokens = tokens
        return self.memory

    def _kinds(self, tokens: list[int]) -> Tensor:
        return torch.tensor(_guesser().kinds([self.tokenizer.tokens[token] for token in tokens]))


def _shares(
    recent: list[int], memory: Memory, sources: Sources, meanings: list[int]
) -> list[tuple[int, float]]:
    """The likeliest next tokens with their chances, best first. `meanings` has the token of each logit."""
    logits = _guesser().logits(memory[0][None], torch.tensor([[recent]]), sources)[0, 0]
    chances, places = logits.softmax(0).topk(_CHOICES)
    sums: defaultdict[int, float] = defaultdict(float)
    for place, chance in zip(places.tolist(), chances.tolist(), strict=True):
        sums[meanings[place]] += chance
    return sorted(sums.items(), key=lambda pair: -pair[1])


@cache
def _guesser() -> Guesser:
    return Guesser.load()


@lru_cache(maxsize=8)
def _usual(tokenizer: Tokenizer) -> list[int]:
    """The tokenizer's id of each text that the guesser knows. A special token comes before its subword."""
    ids = {text: token for token, text in reversed(list(enumerate(tokenizer.tokens)))}
    return [ids.get(text, UNKNOWN) for text in _guesser().texts]
