"""REINFORCE (Williams, 1992) as in Meng and Rumshisky: a phase that follows cross-entropy training."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, cast

import pytorch_lightning as pl
import torch
from torch import Tensor

from lightning_calc.decoding.search import Hypothesis, search
from lightning_calc.errors import InputError
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.batch import Batch, Targets
from lightning_calc.model.loss import log_likelihoods
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction
from lightning_calc.training.building import evaluating
from lightning_calc.training.module import CalcModule


@dataclass(frozen=True)
class Reinforcement:
    """REINFORCE takes over from cross-entropy once `after_steps` or `after_epochs` is set and reached.

    Args:
        after_steps: Steps of cross-entropy.
        after_epochs: Epochs of cross-entropy.
        samples: Solutions drawn for each problem and decoder. Their mean reward is the baseline.
        source: Draw them from a beam, in proportion to their probability, or from the policy itself.
        beam: The width of that beam.
        lr: The learning rate of this phase.
    """

    after_steps: int | None = None
    after_epochs: int | None = None
    samples: int = 6
    source: Literal["beam", "policy"] = "beam"
    beam: int = 6
    lr: float = 5e-7

    def __post_init__(self) -> None:
        if self.after_steps is not None and self.after_epochs is not None:
            raise InputError("reinforce: set after_steps or after_epochs, not both")
        if self.samples < 2 or self.beam < 2 or self.lr <= 0:
            raise InputError("reinforce: samples and beam must be at least 2, and lr above 0")

    @property
    def enabled(self) -> bool:
        return self.after_steps is not None or self.after_epochs is not None


class Reinforce(pl.Callback):
    """Swaps the module's loss. The phase follows from the step alone, so it survives a resume."""

    def __init__(self, settings: Reinforcement) -> None:
        self.settings = settings

    def on_train_batch_start(
        self, trainer: pl.Trainer, module: pl.LightningModule, batch: Any, batch_idx: int
    ) -> None:
        module, settings = cast(CalcModule, module), self.settings
        steps_an_epoch = -(-trainer.num_training_batches // trainer.accumulate_grad_batches)
        module.cross_entropy_steps = settings.after_steps or (settings.after_epochs or 0) * steps_an_epoch
        if trainer.global_step >= module.cross_entropy_steps:
            module.objective, module.fixed_rate = partial(self._step, module), settings.lr

    def _step(self, module: CalcModule, batch: Batch) -> Tensor:
        loss, rewards = policy_loss(module.reasoner, batch.problems, self.settings)
        logged = {"rl/loss": loss.item(), "rl/reward": sum(rewards.values()) / len(rewards)}
        module.log_dict(logged | {f"rl/reward_{d}": r for d, r in rewards.items()}, batch_size=len(batch))
        return loss


def policy_loss(
    reasoner: Reasoner, batch: list[Problem], settings: Reinforcement
) -> tuple[Tensor, dict[str, float]]:
    """The sum over the decoders of their losses, and each one's mean reward."""
    network, task = reasoner.network, reasoner.format.task
    memory = reasoner.read([problem.question for problem in batch])
    losses, mean_rewards = [], {}
    for direction in network.directions:
        drawn = _draw(reasoner, direction, memory, len(batch), settings)
        candidates = [
            [reasoner.candidate(p.question, h, direction) for h in own]
            for p, own in zip(batch, drawn, strict=True)
        ]
        earned = [
            [task.reward(p, c.steps, c.answer) for c in own] for p, own in zip(batch, candidates, strict=True)
        ]
        rewards = torch.tensor(earned, dtype=torch.float, device=network.device)  # [B, samples]
        targets = Targets.pad([h.target for own in drawn for h in own]).to(network.device)
        logits = network.decode(direction, targets.inputs, memory)
        advantages = rewards - rewards.mean(dim=1, keepdim=True)
        losses.append(-(advantages.flatten() * log_likelihoods(logits, targets)).mean())
        mean_rewards[str(direction)] = rewards.mean().item()
    return torch.stack(losses).sum(), mean_rewards


def _draw(
    reasoner: Reasoner, direction: Direction, memory: Any, questions: int, settings: Reinforcement
) -> list[list[Hypothesis]]:
    network, sample = reasoner.network, settings.source == "policy"
    width, limit = settings.samples if sample else settings.beam, reasoner.decoding.max_tokens
    with evaluating(network):
        found = search(
            network, direction, memory, questions, reasoner.tool(direction), width, limit, sample=sample
        )
    torch.clear_autocast_cache()  # weights that were cast during the search would get no gradient
    if sample:
        return found
    chances = (torch.tensor([h.score for h in own]).softmax(0) for own in found)
    picks = (torch.multinomial(chance, settings.samples, replacement=True).tolist() for chance in chances)
    return [[own[index] for index in picked] for own, picked in zip(found, picks, strict=True)]
