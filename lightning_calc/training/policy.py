"""The policy gradient: solutions are drawn and rewarded, and those above the baseline become likelier."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, pstdev
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.func import functional_call

from lightning_calc.decoding.ranking import Candidate
from lightning_calc.decoding.search import Hypothesis, search
from lightning_calc.errors import InputError
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.backbone import Backbone
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.loss import log_likelihoods
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.training.losses import summed
from lightning_calc.training.module import evaluating

_LEAST_SPREAD = 1e-4  # Samples that all earn the same have none to divide by.


@dataclass(frozen=True)
class Reinforcement:
    """REINFORCE takes over from cross-entropy once `after_steps` or `after_epochs` is set and reached.

    Args:
        after_steps: Steps of cross-entropy.
        after_epochs: Epochs of cross-entropy.
        samples: Solutions drawn for each problem and decoder.
        source: Draw them from a beam, in proportion to their probability, or from the policy itself.
        beam: The width of that beam.
        lr: The learning rate of this phase.
        baseline: The `mean` of those samples' rewards; with `group`, the advantages are also divided by
            their standard deviation. With the `least` reward, the model is only tuned on its better samples,
            and each problem counts alike.
        kl: The weight of a penalty on the KL divergence from the model as it was at the start of the phase.
        temperature: The policy that is drawn from and trained is the model at this temperature.
    """

    after_steps: int | None = None
    after_epochs: int | None = None
    samples: int = 6
    source: Literal["beam", "policy"] = "beam"
    beam: int = 6
    lr: float = 5e-7
    baseline: Literal["mean", "group", "least"] = "mean"
    kl: float = 0.0
    temperature: float = 1.0

    def __post_init__(self) -> None:
        if self.after_steps is not None and self.after_epochs is not None:
            raise InputError("reinforce: set after_steps or after_epochs, not both")
        if self.samples < 2 or self.beam < 2 or self.lr <= 0:
            raise InputError("reinforce: samples and beam must be at least 2, and lr above 0")
        if not (self.kl >= 0 and self.temperature > 0):
            raise InputError("reinforce: kl must be at least 0, and temperature above 0")
        if self.temperature != 1 and self.source == "beam":
            raise InputError(
                "reinforce: a beam has no temperature; set source to policy, or temperature to 1"
            )

    @property
    def enabled(self) -> bool:
        return self.after_steps is not None or self.after_epochs is not None


class Sample(NamedTuple):
    problem: Problem
    candidate: Candidate
    target: Target
    reward: float


class Outcome(NamedTuple):
    loss: Tensor
    figures: dict[str, float]
    groups: list[list[Sample]]  # of each decoder's samples for each problem


class _Part(NamedTuple):
    """The rows that one pass takes. Each question has equally many."""

    questions: Questions
    memory: Any
    targets: list[Target]
    advantages: Tensor


def policy_loss(
    reasoner: Reasoner,
    batch: list[Problem],
    settings: Reinforcement,
    reference: Mapping[str, Tensor] | None = None,
) -> Outcome:
    """The loss is the sum over the decoders. A KL penalty needs the `reference`."""
    network, reference = reasoner.network, reference if settings.kl else None
    questions = reasoner.questions([problem.question for problem in batch]).to(network.device)
    memory, rows = network.encode(questions), len(batch) * settings.samples
    losses, divergences, everything, figures = [], [], [], {}

    def loss(direction: Direction, part: _Part) -> Tensor:
        targets = Targets.pad(part.targets).to(network.device)
        logits = network.decode(direction, targets.inputs, part.memory)
        total = -(part.advantages * log_likelihoods(logits / settings.temperature, targets)).sum()
        if reference:
            before = _Earlier(network).logits(reference, direction, targets.inputs, part.questions)
            total = total + settings.kl * (divergence := _divergence(logits, before, targets))
            divergences.append(divergence.item() / rows)
        return total / rows

    for direction in network.directions:
        groups = _draw(reasoner, direction, memory, batch, settings)
        samples = [sample for group in groups for sample in group]
        rewards = torch.tensor([sample.reward for sample in samples], device=network.device)
        advantages = _advantages(rewards.view(len(batch), -1), settings.baseline).flatten()
        if most := reasoner.max_tokens_at_once:
            kept = [pair for pair in zip(samples, advantages.tolist(), strict=True) if pair[1] or reference]
            losses.append(summed(network, partial(loss, direction), _parts(reasoner, kept, most)))
        else:
            losses.append(loss(direction, _Part(questions, memory, [s.target for s in samples], advantages)))
        figures[f"reward_{direction}"] = rewards.mean().item()
        everything += groups
    figures |= _figures(everything) | ({"kl": sum(divergences)} if reference else {})
    return Outcome(torch.stack(losses).sum(), figures, everything)


def _advantages(rewards: Tensor, baseline: str) -> Tensor:
    """[problems, samples]. They are exactly 0 where a problem's samples all earn the same."""
    above = rewards - rewards.amin(dim=1, keepdim=True)
    if baseline == "least":
        return above / above.mean(dim=1, keepdim=True).clamp(min=_LEAST_SPREAD)
    centred = above - above.mean(dim=1, keepdim=True)
    return centred / (rewards.std(dim=1, keepdim=True) + _LEAST_SPREAD) if baseline == "group" else centred


def _parts(reasoner: Reasoner, rows: Sequence[tuple[Sample, float]], most: int) -> Iterator[_Part]:
    """Rows of similar length, with at most so many tokens in a part unless it is a single row."""

    def length(row: tuple[Sample, float]) -> int:
        return len(reasoner.tokenizer.encode_question(row[0].problem.question).ids) + len(row[0].target.ids)

    waiting = sorted(rows, key=length, reverse=True)
    while waiting:
        count = max(1, most // length(waiting[0]))
        (samples, advantages), waiting = zip(*waiting[:count], strict=True), waiting[count:]
        questions = reasoner.questions([sample.problem.question for sample in samples])
        memory, targets = reasoner.network.encode(questions), [sample.target for sample in samples]
        yield _Part(questions, memory, targets, torch.tensor(advantages))


def _figures(groups: list[list[Sample]]) -> dict[str, float]:
    samples = [sample for group in groups for sample in group]
    rewards, lengths = [sample.reward for sample in samples], [len(sample.target.ids) for sample in samples]
    chosen = sum(sum(sample.target.loss_mask) for sample in samples)
    return {
        "reward": fmean(rewards),
        "reward_std": pstdev(rewards),
        "no_signal": fmean(len({sample.reward for sample in group}) == 1 for group in groups),
        "entropy": -sum(sample.candidate.score for sample in samples) / chosen,
        "length": fmean(lengths),
        "length_max": float(max(lengths)),
        "unfinished": fmean(sample.candidate.status == "unfinished" for sample in samples),
    }


def _divergence(logits: Tensor, before: Tensor, targets: Targets) -> Tensor:
    """The exact KL divergence, summed over the model's own tokens."""
    now, then = (each[targets.loss_mask].float().log_softmax(-1) for each in (logits, before))
    return (now.exp() * (now - then)).sum()


class _Earlier(nn.Module):
    """Runs a network with other weights. A copy of it would double the memory of a frozen base."""

    def __init__(self, network: Backbone) -> None:
        super().__init__()
        self.network = network

    def forward(self, direction: Direction, ids: Tensor, questions: Questions) -> Tensor:
        return self.network.decode(direction, ids, self.network.encode(questions))

    def logits(self, weights: Mapping[str, Tensor], *inputs: Any) -> Tensor:
        with torch.no_grad(), evaluating(self.network):
            return functional_call(self, {f"network.{name}": w for name, w in weights.items()}, inputs)


def _draw(
    reasoner: Reasoner, direction: Direction, memory: Any, batch: list[Problem], settings: Reinforcement
) -> list[list[Sample]]:
    """A language model draws on a merged copy of itself where it can, which is several times as fast."""
    network = getattr(reasoner.network, "merged", lambda: None)() or reasoner.network
    sample = settings.source == "policy"
    width, limit = settings.samples if sample else settings.beam, reasoner.decoding.max_tokens
    with evaluating(network):
        options = dict[str, Any](sample=sample, temperature=settings.temperature, amend=reasoner.amender)
        call = reasoner.tool(direction)
        found = search(network, direction, memory, len(batch), call, width, limit, **options)
    torch.clear_autocast_cache()  # weights that were cast during the search would get no gradient
    if not sample:
        chances = (torch.tensor([h.score for h in beam]).softmax(0) for beam in found)
        picks = (torch.multinomial(chance, settings.samples, replacement=True).tolist() for chance in chances)
        found = [[beam[index] for index in picked] for beam, picked in zip(found, picks, strict=True)]

    def rewarded(problem: Problem, hypothesis: Hypothesis) -> Sample:
        solved = reasoner.candidate(problem.question, hypothesis, direction)
        reward = reasoner.format.task.reward(problem, solved.steps, solved.answer)
        return Sample(problem, solved, hypothesis.target, float(reward))

    return [[rewarded(problem, h) for h in drawn] for problem, drawn in zip(batch, found, strict=True)]
