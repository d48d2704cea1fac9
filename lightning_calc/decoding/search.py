"""One search for greedy, beam and sampled decoding of a batch, with the calculator in the loop.

A result is written into a row's tokens ahead of time. Until the search has caught up with it the row
has one continuation, at no cost. All of the calculator's state is thus in the tokens, and follows them
when the beam is reordered.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol, TypeGuard, cast, runtime_checkable

import numpy as np
import torch
from torch import Tensor

from lightning_calc.formats.constraints import Constraint
from lightning_calc.model.backbone import Backbone
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, PAD, START, UNKNOWN

# Given a row's tokens up to a call mark, returns the tokens to append or raises CalculatorError.
Call = Callable[[list[int]], Sequence[int]]
# Given a row's tokens, returns those that replace the last, or None to keep it. No tokens end the row.
Amend = Callable[[list[int]], Sequence[int] | None]
# Given a question's index and its row's tokens so far.
Watch = Callable[[int, list[int]], None]
# Raises if the work is no longer wanted.
Check = Callable[[], None]

_DEAD = float("-inf")
_SHRINK_AT = 0.8  # finished questions leave the batch together, since that copies the cache
_MOST_APART = 8  # samples of a lone question that gain from going at their own pace


@dataclass(frozen=True)
class Hypothesis:
    target: Target
    score: float  # the log-probability of the tokens that the model chose
    status: str  # "ok", "unfinished" or the kind of the calculator's error


@runtime_checkable
class Skipping(Protocol):
    """The cache of one question of an `Interleaving` network, which is told of each step beforehand."""

    def skip(self, rows: list[int]) -> None:
        """The next step's logits of these rows are not used, as the calculator is filling them."""

    def request(self, ids: list[int]) -> bool:
        """Whether the step for these tokens has to wait for a pass."""


class Interleaving(Protocol):
    """A network on which each question goes at its own pace. It keeps to its `max_rows` by itself."""

    def interleave(
        self, memory: Any, copies: int, width: int, search: Callable[[int, Any], Iterator[Any]]
    ) -> None:
        """Runs a `search` on the index and memory of each copy of each question.

        That yields its cache to wait for a pass.
        """


def interleaves(network: object) -> TypeGuard[Interleaving]:
    return hasattr(network, "interleave")


@torch.inference_mode()
def search(
    network: Backbone,
    direction: Direction,
    memory: Any,
    questions: int,
    call: Call | None,
    beam: int,
    max_tokens: int,
    constraint: Constraint | None = None,
    sample: bool = False,
    margin: float | None = None,
    floor: float = _DEAD,
    watch: Watch | None = None,
    temperature: float = 1.0,
    seeds: Sequence[int] | None = None,
    amend: Amend | None = None,
    check: Check | None = None,
) -> list[list[Hypothesis]]:
    """For each of the `questions` in `memory`, its `beam` best hypotheses, best first. A beam of 1 is greedy.

    With `sample`, they are instead `beam` independent samples. There may be fewer if rows are given up: those
    that fall a `margin` below their question's best, finished or not, and those that fall to the `floor`.
    Samples are drawn at the `temperature`, and scored at 1. With `seeds`, one for each question, they depend
    on neither the batch nor torch's generator.

    With a `beam` of 1, `watch` is called as soon as a row's last token is a line break or the end.
    For a model that knows no call mark, `amend` is shown each token that it chooses.
    `check` is called before each step.
    """
    # Rows in step gain nothing from guesses, so each of a few samples is searched as a copy of its question.
    is_apart = sample and interleaves(network) and questions == 1 and beam <= _MOST_APART and not margin
    copies, width = (beam, 1) if is_apart else (1, beam)
    sampler = _Sampler(temperature, seeds, questions, copies) if sample else None
    device, finished = network.device, [list[Hypothesis]() for _ in range(questions * copies)]
    banned = np.array([PAD, UNKNOWN, START] + ([] if call else [CALL]))

    def steps(asked: np.ndarray, own_memory: Any) -> Iterator[Skipping]:
        cache = network.start(direction, own_memory, len(asked), width, max_tokens)
        shared = cast(Skipping, cache) if interleaves(network) else None
        beams = _Beams(asked, finished, width, max_tokens, sampler, margin, floor)
        last = np.full(len(beams.tokens), START)
        for time in range(max_tokens):
            if check:
                check()
            if shared:
                shared.skip(beams.filling(time).tolist())
                if shared.request(last.tolist()):
                    yield shared
            choices = cache.step(_tensor(last, device)).log_softmax(-1, torch.float32).cpu().numpy()
            if constraint:
                allowed = constraint(beams.tokens[:, :time], beams.questions.repeat(width) // copies)
                choices = np.where(allowed, choices, np.float32(_DEAD))
            choices[:, banned] = _DEAD
            parents = beams.extend(choices, time)
            if len(moved := (parents != np.arange(len(parents))).nonzero()[0]):
                cache.copy_rows(_tensor(parents[moved], device), _tensor(moved, device))
            if amend:
                beams.amend(time, amend)
            if watch and beam == 1:
                beams.show(time, watch)
            beams.settle(time, call)
            if not len(searching := beams.searching()):
                break
            if len(searching) <= _SHRINK_AT * len(beams.questions):
                cache.keep(_tensor(searching, device), _tensor(beams.keep(searching), device))
            last = np.where(beams.scores.ravel() > _DEAD, beams.tokens[:, time], PAD)

    with network.searching():
        if interleaves(network):
            network.interleave(memory, copies, width, lambda question, own: steps(np.array([question]), own))
        else:
            list(steps(np.arange(questions), memory))
    return [sorted(chain(*finished), key=lambda found: -found.score)] if is_apart else finished


def _tensor(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device)


class _Sampler:
    def __init__(self, temperature: float, seeds: Sequence[int] | None, questions: int, copies: int) -> None:
        if not temperature > 0 or (seeds is not None and len(seeds) != questions):
            raise ValueError("sampling needs a temperature above 0, and no seeds or one for each question")
        self.temperature, self.copies = temperature, copies
        repeated = (seed for seed in (() if seeds is None else seeds) for _ in range(copies))
        self.generators = [np.random.default_rng(seed % 2**64) for seed in repeated]

    def __call__(self, log_probs: np.ndarray, questions: np.ndarray) -> np.ndarray:
        """A row that has ended may have no token left that a constraint allows, and then takes any."""
        chances = (torch.from_numpy(log_probs) / self.temperature).clamp_(min=-1e30).softmax(-1)
        width, sums = len(chances) // len(questions), chances.cumsum(1, dtype=torch.float64)
        if self.generators:  # A question's copy gets the numbers that its row would get.
            own = [self.generators[q].random((self.copies, width, 1))[q % self.copies] for q in questions]
            draws = torch.from_numpy(np.concatenate(own))
        else:  # `torch.multinomial` would draw a number for each token of the vocabulary.
            draws = torch.rand(len(sums), 1, dtype=torch.float64)
        return torch.searchsorted(sums, (1 - draws) * sums[:, -1:])[:, 0].numpy()


class _Beams:
    """`width` consecutive rows for each question in the batch. On arrays this small NumPy is the faster."""

    def __init__(
        self,
        questions: np.ndarray,
        finished: list[list[Hypothesis]],
        width: int,
        max_tokens: int,
        sampler: _Sampler | None,
        margin: float | None,
        floor: float,
    ) -> None:
        self.width, self.sampler, self.margin = width, sampler, margin or np.inf
        self.questions, self.finished, count = questions, finished, len(questions)
        self.to_beat = np.full(count, floor)  # the score that a row must beat to be worth finishing
        self.tokens = np.full((count * width, max_tokens), PAD, dtype=np.int64)
        self.loss_mask = np.ones_like(self.tokens, dtype=bool)
        self.scores = np.full((count, width), _DEAD, dtype=np.float32)
        self.scores[:, : width if sampler else 1] = 0  # the rows start alike, so in a beam only one may grow

    def filling(self, time: int) -> np.ndarray:
        """The rows whose token at this time the calculator has written."""
        return (~self.loss_mask[:, time]).nonzero()[0]

    def extend(self, log_probs: np.ndarray, time: int) -> np.ndarray:
        """Keeps each question's best continuations, and returns the row that each came from."""
        if len(filling := self.filling(time)):
            log_probs[filling] = _DEAD
            log_probs[filling, self.tokens[filling, time]] = 0
        if self.sampler or self.width == 1:
            parents = np.arange(len(log_probs))
            tokens = self.sampler(log_probs, self.questions) if self.sampler else log_probs.argmax(1)
            self.scores += log_probs[parents, tokens].reshape(self.scores.shape)
        else:
            totals = (self.scores.reshape(-1, 1) + log_probs).reshape(len(self.scores), -1)
            scores, best = (found.numpy() for found in torch.from_numpy(totals).topk(self.width))
            places, tokens = np.divmod(best, log_probs.shape[1])
            parents = self._rows(np.arange(len(best)), places)
            order = _staying_put(parents)
            parents, tokens = parents[order], tokens.ravel()[order]
            self.scores = scores.ravel()[order].reshape(scores.shape)
            self.tokens, self.loss_mask = self.tokens[parents], self.loss_mask[parents]
        self.tokens[:, time] = tokens
        return parents

    def amend(self, time: int, amend: Amend) -> None:
        """The network has not read the last tokens yet, so they can still be replaced."""
        is_own = (self.scores.ravel() > _DEAD) & self.loss_mask[:, time] & (self.tokens[:, time] != END)
        for row in is_own.nonzero()[0].tolist():
            if found := amend(ids := self.tokens[row, : time + 1].tolist()):
                found = found[: self.tokens.shape[1] - time]
                self.tokens[row, time : time + len(found)] = found
                self.loss_mask[row, time : time + len(found)] = False
            elif found is not None:
                self._finish(row, ids, "ok")

    def show(self, time: int, watch: Watch) -> None:
        """Shows the rows that have just ended a line. Each is the only one of its question."""
        ended = np.isin(self.tokens[:, time], (NEWLINE, END)) & (self.scores[:, 0] > self.to_beat)
        for row in ended.nonzero()[0]:
            watch(int(self.questions[row]), self.tokens[row, : time + 1].tolist())

    def settle(self, time: int, call: Call | None) -> None:
        """Acts on the rows that have just ended, called the calculator or run out of room."""
        last, room = self.tokens[:, time], self.tokens.shape[1] - time - 1
        due = (self.scores.ravel() > _DEAD) & ((last == END) | (last == CALL) if room else True)
        if not len(rows := due.nonzero()[0]):
            return
        results: list[int] = []
        places: list[int] = []  # in the flattened tokens, as one write costs less than one for each row
        for row, ids in zip(rows.tolist(), self.tokens[rows, : time + 1].tolist(), strict=True):
            if ids[-1] == END or not room:
                self._finish(row, ids, "ok" if ids[-1] == END else "unfinished")
                continue
            assert call is not None
            try:
                result = call(ids)[:room]
            except CalculatorError as error:
                self._finish(row, ids, error.kind)
            else:
                start = (row + 1) * self.tokens.shape[1] - room
                results += result
                places += range(start, start + len(result))
        self.tokens.put(places, results)
        self.loss_mask.put(places, False)

    def searching(self) -> np.ndarray:
        """Scores only fall, so a row is given up once it cannot enter its question's list of the best."""
        best = self.scores.max(1)
        if self.width > 1:
            self.scores[self.scores <= np.maximum(self.to_beat, best - self.margin)[:, None]] = _DEAD
        return (best > self.to_beat).nonzero()[0]

    def keep(self, kept: np.ndarray) -> np.ndarray:
        """Drops all questions but `kept`, and returns the rows that stay."""
        rows = self._rows(kept, np.arange(self.width))
        self.questions, self.to_beat, self.scores = (
            self.questions[kept],
            self.to_beat[kept],
            self.scores[kept],
        )
        self.tokens, self.loss_mask = self.tokens[rows], self.loss_mask[rows]
        return rows

    def _rows(self, questions: np.ndarray, places: np.ndarray) -> np.ndarray:
        return (questions[:, None] * self.width + places).ravel()

    def _finish(self, row: int, ids: list[int], status: str) -> None:
        question, place = divmod(row, self.width)
        target = Target(ids, self.loss_mask[row, : len(ids)].tolist())
        done = self.finished[self.questions[question]]
        done.append(Hypothesis(target, self.scores.item(row), status))
        done.sort(key=lambda hypothesis: -hypothesis.score)
        del done[self.width :]
        last = done[-1].score if len(done) == self.width else _DEAD
        self.to_beat[question] = max(self.to_beat[question], last, done[0].score - self.margin)
        self.scores[question, place] = _DEAD


def _staying_put(parents: np.ndarray) -> np.ndarray:
    """An order in which one child of each row keeps that row, so that its cache need not be copied."""
    rows = np.arange(len(parents))
    order = np.full_like(rows, -1)
    order[parents] = rows
    order[order < 0] = rows[order[parents] != rows]  # the other children take the rows that had none
    return order
