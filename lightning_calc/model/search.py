"""One search for greedy, beam and sampled decoding of a batch, with the calculator in the loop.

A result is written into a row's tokens ahead of time. Until the search has caught up with it the row
has one continuation, at no cost. All of the calculator's state is thus in the tokens, and follows them
when the beam is reordered.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from lightning_calc.model.transformer import Memory, Transformer
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import CALL, END, PAD, START, UNKNOWN

# Given a row's tokens up to a call mark, returns the tokens to append or raises CalculatorError.
Tool = Callable[[list[int]], list[int]]
# Given the rows' tokens so far, says which tokens may come next.
Constraint = Callable[[Tensor], Tensor]

_DEAD = float("-inf")


@dataclass(frozen=True)
class Hypothesis:
    target: Target
    score: float  # the log-probability of the tokens that the model chose
    status: str  # "ok", "unfinished" or the kind of the calculator's error


@torch.no_grad()
def search(
    network: Transformer,
    direction: Direction,
    memory: Memory,
    tool: Tool | None,
    beam: int,
    max_tokens: int,
    constraint: Constraint | None = None,
    sample: bool = False,
) -> list[list[Hypothesis]]:
    """For each question, its `beam` best hypotheses, best first. A beam of 1 is greedy.

    With `sample`, they are instead `beam` independent samples.
    """
    beams = _Beams(memory.states.size(0), beam, max_tokens, sample, network.device)
    cache = network.start(direction, memory)
    last = beams.tokens.new_full((beams.scores.numel(),), START)
    banned = [PAD, UNKNOWN, START] + ([] if tool else [CALL])
    for time in range(max_tokens):
        log_probs = network.decode(direction, last[:, None], cache)[:, 0].float().log_softmax(dim=-1)
        log_probs[:, banned] = _DEAD
        if constraint:
            log_probs.masked_fill_(~constraint(beams.tokens[:, :time]), _DEAD)
        parents = beams.extend(log_probs, time)
        beams.settle(time, tool)
        searching = beams.searching()
        if not searching:
            break
        some_left = len(searching) < len(beams.questions)
        if some_left:
            kept = torch.tensor(searching, device=network.device)
            parents = parents[beams.keep(kept)]
            cache.select_questions(kept)
        if some_left or (beam > 1 and not sample):
            cache.select_rows(parents)
        last = beams.tokens[:, time]
    return beams.finished


class _Beams:
    """`width` consecutive rows for each question that is still being searched."""

    def __init__(
        self, questions: int, width: int, max_tokens: int, sample: bool, device: torch.device
    ) -> None:
        self.width, self.sample = width, sample
        self.questions = list(range(questions))
        self.finished: list[list[Hypothesis]] = [[] for _ in range(questions)]
        self.tokens = torch.full((questions * width, max_tokens), PAD, device=device)
        self.chosen = torch.ones_like(self.tokens, dtype=torch.bool)
        self.scores = torch.full((questions, width), _DEAD, device=device)
        self.scores[:, : width if sample else 1] = 0  # the rows start alike, so in a beam only one may grow

    def extend(self, log_probs: Tensor, time: int) -> Tensor:
        """Keeps each question's best continuations, and returns the row that each came from."""
        forced = torch.full_like(log_probs, _DEAD).scatter_(1, self.tokens[:, time, None], 0.0)
        log_probs = torch.where(self.chosen[:, time, None], log_probs, forced)
        totals = (self.scores.view(-1, 1) + log_probs).view(len(self.questions), -1)
        if self.sample:
            drawn = torch.multinomial(log_probs.softmax(dim=-1), 1).view(-1, self.width)
            best = drawn + log_probs.size(1) * torch.arange(self.width, device=drawn.device)
            self.scores = totals.gather(1, best)
        else:
            self.scores, best = totals.topk(self.width)
        parents = self._rows(torch.arange(len(best), device=best.device), best // log_probs.size(1))
        self.tokens, self.chosen = self.tokens[parents], self.chosen[parents]
        self.tokens[:, time] = best.flatten() % log_probs.size(1)
        return parents

    def settle(self, time: int, tool: Tool | None) -> None:
        """Acts on the rows that have just ended, called the calculator or run out of room."""
        last, room = self.tokens[:, time], self.tokens.size(1) - time - 1
        due = (self.scores.flatten() > _DEAD) & ((last == END) | (last == CALL) | (room == 0))
        for row in due.nonzero().flatten().tolist():
            ids = self.tokens[row, : time + 1].tolist()
            if ids[-1] == END or not room:
                self._finish(row, ids, "ok" if ids[-1] == END else "unfinished")
                continue
            assert tool is not None
            try:
                result = tool(ids)[:room]
            except CalculatorError as error:
                self._finish(row, ids, error.kind)
            else:
                span = slice(time + 1, time + 1 + len(result))
                self.tokens[row, span] = torch.tensor(result)
                self.chosen[row, span] = False

    def searching(self) -> list[int]:
        """Scores only fall, so a question is done once no live row can enter its list of the best."""
        best_live = self.scores.amax(dim=1).tolist()
        found = (self.finished[question] for question in self.questions)
        bars = (done[-1].score if len(done) == self.width else _DEAD for done in found)
        return [i for i, (live, bar) in enumerate(zip(best_live, bars, strict=True)) if live > bar]

    def keep(self, kept: Tensor) -> Tensor:
        """Drops all questions but `kept`, and returns the rows that stay."""
        rows = self._rows(kept, torch.arange(self.width, device=kept.device))
        self.questions = [self.questions[index] for index in kept.tolist()]
        self.tokens, self.chosen, self.scores = (self.tokens[rows], self.chosen[rows], self.scores[kept])
        return rows

    def _rows(self, questions: Tensor, places: Tensor) -> Tensor:
        return (questions[:, None] * self.width + places).flatten()

    def _finish(self, row: int, ids: list[int], status: str) -> None:
        question, place = divmod(row, self.width)
        target = Target(ids, self.chosen[row, : len(ids)].tolist())
        done = self.finished[self.questions[question]]
        done.append(Hypothesis(target, self.scores[question, place].item(), status))
        done.sort(key=lambda hypothesis: -hypothesis.score)
        del done[self.width :]
        self.scores[question, place] = _DEAD
