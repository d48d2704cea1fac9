"""Our search: on a plain transformer with random weights, and on the bundled model with its calculator."""

from collections import defaultdict
from dataclasses import asdict
from itertools import product
from random import Random

import numpy as np
import torch
from timing import Work

from contenders import SHAPES, THREADS, VOCABULARY, WRITTEN_TOKENS, random_questions
from data_gen.probability import Probability
from lightning_calc.decoding.search import search
from lightning_calc.formats.constraints import Constraint
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner, _result
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Questions
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.text.targets import encode_steps
from lightning_calc.text.tokenizer import CALL, END, SPECIALS, START, EncodedQuestion, Tokenizer

torch.set_num_threads(THREADS)
torch.manual_seed(0)


def decoding(shape: str, batch: int, beam: int) -> Work:
    architecture = Architecture(**asdict(SHAPES[shape]), decoders="l2r")
    tokenizer = Tokenizer("characters", [*SPECIALS, *"t" * (VOCABULARY - len(SPECIALS))])
    network = Transformer(tokenizer, architecture).eval()
    sources, endless = [EncodedQuestion(ids, ids) for ids in random_questions(batch)], _endless(VOCABULARY)

    @torch.inference_mode()
    def run() -> None:
        memory = network.encode(Questions.pad(sources))
        found = search(network, "l2r", memory, batch, None, beam, WRITTEN_TOKENS, endless)
        assert len(found[0][0].target.ids) == WRITTEN_TOKENS

    return Work(run)


def calculating(calculator: bool, batch: int) -> Work:
    """With or without the calculator, each decoder writes as many tokens as the questions' solutions have."""
    reasoner = storage.load("probability")
    network, endless = reasoner.network, _endless(len(reasoner.tokenizer.tokens))
    questions, length = _of_one_length(reasoner, batch)

    @torch.inference_mode()
    def run() -> None:
        _result.cache_clear()
        memory = reasoner.read(questions)
        for direction in network.directions:
            tool = reasoner.tool(direction) if calculator else None
            found = search(network, direction, memory, batch, tool, 1, length, endless)
            assert all(len(best.target.ids) == length for [best] in found)

    return Work(run, batch)


def one_at_a_time(batch: int) -> Work:
    """For each token the whole network reads one question and all that was written, as public samplers do."""
    reasoner = storage.load("probability")
    network, (questions, length) = reasoner.network, _of_one_length(reasoner, batch)

    @torch.inference_mode()
    def run() -> None:
        _result.cache_clear()
        for question, direction in product(questions, network.directions):
            ids, tool = [], reasoner.tool(direction)
            while len(ids) < length:
                logits = network.decode(direction, torch.tensor([[START, *ids]]), reasoner.read([question]))
                ids.append(int(logits[0, -1].argmax()))
                if ids[-1] == CALL:
                    ids += tool(ids)

    return Work(run, batch)


def _endless(vocabulary_size: int) -> Constraint:
    allowed = np.arange(vocabulary_size) != END

    def constraint(rows: np.ndarray, questions: np.ndarray) -> np.ndarray:
        return allowed

    return constraint


def _of_one_length(reasoner: Reasoner, count: int) -> tuple[list[str], int]:
    """Questions whose solutions have the commonest length, and that length without the end token."""
    rng, by_length = Random(0), defaultdict(list)
    for index in range(5000):
        problem = Probability()(rng, "interpolation", index)
        by_length[len(encode_steps(reasoner.tokenizer, problem.steps, "l2r").ids) - 1].append(
            problem.question
        )
    length = max(by_length, key=lambda length: len(by_length[length]))
    assert len(by_length[length]) >= count
    return by_length[length][:count], length
