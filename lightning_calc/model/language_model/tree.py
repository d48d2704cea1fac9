"""A merged Llama's search, in which the rows of a question form a tree of tokens."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import takewhile
from typing import Any, Protocol

import torch
from torch import Tensor

from lightning_calc.model.language_model.attention import Token
from lightning_calc.model.language_model.guessing import Guessing
from lightning_calc.model.language_model.past import Past
from lightning_calc.text.tokenizer import PAD

_PASS = 256  # tokens at most, so that the states of a pass stay in the cache
_LOGITS = 64  # rows at most, so that their memory is used again rather than faulted in anew
_BREAK_EVEN = 6  # So many more tokens in a pass take about as long as its weights take to come from memory.
_TIMID = 0.7  # Guesses that must be safer than this save less time than the guesser takes.


class Layers(Protocol):
    tokenizer: Any

    def empty_past(self, rows: int) -> Past: ...

    def run(self, tokens: Sequence[Token]) -> Tensor: ...

    def logits(self, states: Tensor) -> Tensor: ...


class Tree:
    """Tokens in the slots of one past, where each sees only its ancestors. The first `done` are computed."""

    def __init__(self, tokens: list[int], past: Past, done: int = 0) -> None:
        self.tokens, self.past, self.done = list(tokens), past, done
        self.paths = [list(range(slot + 1)) for slot in range(len(tokens))]
        self.children: dict[tuple[int, int], int] = {}
        self.logits: dict[int, Tensor] = {}  # of the slots that a row is at, or may yet come to

    def child(self, parent: int, token: int) -> int:
        slot = self.children.setdefault((parent, token), len(self.tokens))
        if slot == len(self.tokens):
            self.tokens.append(token)
            self.paths.append([*self.paths[parent], slot])
        return slot

    def cut(self, length: int) -> None:
        """Frees the slots from `length` on."""
        del self.tokens[length:], self.paths[length:]
        self.children = {edge: slot for edge, slot in self.children.items() if slot < length}
        self.logits = {slot: logits for slot, logits in self.logits.items() if slot < length}
        self.done = min(self.done, length)

    def take_new(self) -> list[Token]:
        """The tokens that are not yet computed, and now have to be."""
        self.past.make_room(len(self.tokens))
        slots, self.done = range(self.done, len(self.tokens)), len(self.tokens)
        return [Token(self.tokens[slot], self.past, self.paths[slot]) for slot in slots]


def compute(network: Layers, trees: Sequence[Tree]) -> Iterator[Tensor]:
    """The states [T, width] of the trees' new tokens in order, a pass at a time."""
    tokens = [token for tree in trees for token in tree.take_new()]
    passes = math.ceil(len(tokens) / _PASS)
    for index in range(passes):
        yield network.run(tokens[index * len(tokens) // passes : (index + 1) * len(tokens) // passes])


class Rows:
    """One question's cache, in which a row is only a slot of a tree.

    So rows that agree are computed once, and reordering a beam copies no keys.
    """

    def __init__(self, tree: Tree, width: int, tokenizer: Any) -> None:
        self.tree, self.tokenizer, self.guessing = tree, tokenizer, Guessing(tokenizer)
        self.slots, self.alive = [len(tree.tokens) - 1] * width, width
        self.skipped: list[int] = []
        self.wanted: dict[int, int] = {}  # the slots of the rows whose logits the next step returns

    def skip(self, rows: list[int]) -> None:
        """Their tokens wait for the question's next pass, so a tool's result takes none of its own."""
        self.skipped = rows

    def request(self, ids: list[int]) -> bool:
        alive = [row for row, token in enumerate(ids) if token != PAD]
        if len(alive) == 1 and (self.slots[alive[0]], ids[alive[0]]) not in self.tree.children:
            self.tree.cut(self.slots[alive[0]] + 1)  # What lies beyond was a wrong guess, or is given up.
        for row in alive:
            self.slots[row] = self.tree.child(self.slots[row], ids[row])
        self.alive = len(alive)
        self.wanted = {row: self.slots[row] for row in alive if row not in self.skipped}
        return any(slot >= self.tree.done for slot in self.wanted.values())

    def step(self, ids: Tensor) -> Tensor:
        logits = torch.zeros(len(ids), len(self.tokenizer.tokens))
        for row, slot in self.wanted.items():
            logits[row] = self.tree.logits[slot]
        for slot in self.wanted.values():
            self.tree.logits.pop(slot, None)
        return logits

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        before = self.slots.copy()
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
            self.slots[target] = before[source]

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        """Its only question stays."""

    def missing(self, least: float) -> list[int]:
        """The slots whose logits a pass should find, with guesses that have at `least` this chance."""
        tree, first = self.tree, len(self.tree.tokens)
        slots = [slot for slot in dict.fromkeys(self.wanted.values()) if slot >= tree.done]
        if len(slots) == 1:  # Several rows would all have to guess right.
            path = tree.paths[slots[0]]
            tree.logits = {at: kept for at, kept in tree.logits.items() if len(tree.paths[at]) >= len(path)}
            text = [tree.tokens[at] for at in path]
            for guess in self.guessing.guesses(text, least) if least < _TIMID else []:
                parent = slots[0]
                for token in guess:
                    parent = tree.child(parent, token)
        return [*slots, *range(first, len(tree.tokens))]


# Given a question's index and tree, searches it, and yields its cache whenever that needs a pass.
Search = Callable[[int, Tree], Iterator[Rows]]


def interleave(network: Layers, questions: Tensor, width: int, most_rows: int, search: Search) -> None:
    """Runs a `search` for each question. Each goes on until it needs a pass, and they share the passes.

    A finished question makes room for the next. Long ones go first, as they tend to finish last.
    """
    texts = [row[row != PAD].tolist() for row in questions]
    shared = takewhile(lambda tokens: len(set(tokens)) == 1 < len(tokens), zip(*texts, strict=False))
    prompt = Tree([tokens[0] for tokens in shared], network.empty_past(min(len(texts) * width, most_rows)))
    waiting = sorted(range(len(texts)), key=lambda question: len(texts[question]))
    running: list[tuple[Iterator[Rows], Rows]] = []
    with closing(prompt.past.pool):
        list(compute(network, [prompt]))
        while waiting or running:
            while waiting and (not running or width + sum(rows.alive for _, rows in running) <= most_rows):
                question = waiting.pop()
                steps = search(question, Tree(texts[question], prompt.past.copy(), prompt.done))
                running.append((steps, next(steps)))
            _find_logits(network, [rows for _, rows in running])
            for steps, rows in running.copy():
                if not next(steps, None):
                    running.remove((steps, rows))
                    rows.tree.past.release()


def _find_logits(network: Layers, questions: list[Rows]) -> None:
    """A right guess saves its question's share of a pass, so the fewer share it, the bolder they guess."""
    least, trees = len(questions) / (len(questions) + _BREAK_EVEN), [rows.tree for rows in questions]
    places = [(rows.tree, slot) for rows in questions for slot in rows.missing(least)]
    new = [(tree, slot) for tree in trees for slot in range(tree.done, len(tree.tokens))]
    states = dict(zip(new, (row for rows in compute(network, trees) for row in rows), strict=True))
    parts = torch.stack([states[place] for place in places]).tensor_split(math.ceil(len(places) / _LOGITS))
    found = (logits for part in parts for logits in network.logits(part))
    for (tree, slot), logits in zip(places, found, strict=True):
        tree.logits[slot] = logits
