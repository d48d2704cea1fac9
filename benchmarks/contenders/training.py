"""Training steps from text to updated weights, on the same probability problems, with one decoder."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from random import Random
from timeit import repeat

import torch
from timing import Work
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode

from contenders import SHAPES, THREADS
from data_gen.probability import Probability
from lightning_calc.decoding.settings import Decoding
from lightning_calc.formats.steps import Steps
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.dual_decoder.positions import sinusoids
from lightning_calc.model.loss import masked_cross_entropy
from lightning_calc.tasks import Task
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import encode_steps
from lightning_calc.text.tokenizer import PAD, Tokenizer
from lightning_calc.tools.calculator import Calculator
from lightning_calc.training.loaders import Shard, TrainingLoader
from lightning_calc.training.optimization import Optimization

torch.set_num_threads(THREADS)
torch.set_flush_denormal(True)
torch.manual_seed(0)

_BATCH, _SHAPE, _RANDOM = 32, SHAPES["small"], Random(0)


class _Problems(list[Problem]):
    def take(self, indices: Sequence[int]) -> list[Problem]:
        return [self[index] for index in indices]


_PROBLEMS = _Problems(Probability()(_RANDOM, "train", index) for index in range(50 * _BATCH))
_TOKENIZER = Tokenizer.fit(_PROBLEMS, "words")


def ours(dropout: float) -> Work:
    shape = Architecture(**asdict(_SHAPE), decoders="l2r", dropout=dropout)
    reasoner = Reasoner(Transformer(_TOKENIZER, shape), Steps(Task(), Calculator()), Decoding())
    batches = list(TrainingLoader(_PROBLEMS, _BATCH, 0, Shard()))

    def loss(problems: Sequence[Problem]) -> Tensor:
        batch = reasoner.collate(problems)
        return masked_cross_entropy(reasoner.logits(batch)["l2r"], batch.targets["l2r"])

    return _steps(loss, Optimization().build(reasoner.network), batches)


def stock(dropout: float) -> Work:
    width = _SHAPE.width
    layers = _SHAPE.encoder_layers, _SHAPE.decoder_layers
    core = nn.Transformer(width, _SHAPE.heads, *layers, _SHAPE.feedforward, dropout, batch_first=True)
    embedding = nn.Embedding(_TOKENIZER.vocabulary.size, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)

    def vectors(ids: Tensor) -> Tensor:
        placed = embedding(ids) * width**0.5 + sinusoids(torch.arange(ids.size(1)), width)
        return nn.functional.dropout(placed, dropout)

    def loss(batch: list[Problem]) -> Tensor:
        ids = Questions.pad([_TOKENIZER.encode_question(p.question) for p in batch]).ids
        targets = Targets.pad([encode_steps(_TOKENIZER, p.steps, "l2r") for p in batch])
        states = core(
            vectors(ids),
            vectors(targets.inputs),
            tgt_mask=core.generate_square_subsequent_mask(targets.inputs.size(1)),
            src_key_padding_mask=ids == PAD,
            memory_key_padding_mask=ids == PAD,
            tgt_is_causal=True,
        )
        return masked_cross_entropy(states @ embedding.weight.T, targets)

    batches = [_PROBLEMS[start : start + _BATCH] for start in range(0, len(_PROBLEMS), _BATCH)]
    return _steps(loss, torch.optim.AdamW([*core.parameters(), embedding.weight]), batches)


def _steps(
    loss: Callable[[list[Problem]], Tensor], optimizer: torch.optim.Optimizer, batches: list[list[Problem]]
) -> Work:
    def run() -> None:
        for batch in batches:
            optimizer.zero_grad()
            loss(batch).backward()
            optimizer.step()

    with FlopCounterMode(display=False) as counter:
        run()
    square = torch.randn(1024, 1024)
    peak = 2 * 1024**3 / min(repeat(lambda: square @ square, number=1, repeat=200))
    return Work(run, len(_PROBLEMS), {"flops": counter.get_total_flops() / len(_PROBLEMS), "peak": peak})
