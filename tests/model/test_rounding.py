"""A wide dual decoder solves in 8 bits."""

from pathlib import Path

import pytest
import torch
from conftest import solution_format

from lightning_calc import Problem, Step
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import cpu
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.dual_decoder.rounding import LEAST_WIDTH
from lightning_calc.text.tokenizer import START

PROBLEMS = [Problem("Add 1 and 2.", "3", [Step("1+2", "3")]), Problem("Add 45.", "45", [Step("45")])]


def exported(width):
    torch.manual_seed(0)
    shape = Architecture(width=width, feedforward=64, encoder_layers=1, decoder_layers=1)
    network = Transformer.create(PROBLEMS, NetworkSettings(architecture=shape)).eval()
    storage.export(reasoner := Reasoner(network, solution_format(), Decoding()), Path("model"))
    return reasoner


@torch.inference_mode()
def probabilities(reasoner):
    network, memory = reasoner.network, reasoner.read([problem.question for problem in PROBLEMS])
    cache = network.start("r2l", memory, len(PROBLEMS), 1, 3)
    return torch.cat([cache.step(torch.full((len(PROBLEMS),), id)).softmax(-1) for id in (START, 7, 8)])


@pytest.mark.parametrize("vnni", [True, False])
def test_eight_bits_are_close_but_not_exact(monkeypatch, vnni):
    monkeypatch.setattr(cpu, "has_int8", lambda: vnni)
    if not cpu.can_multiply_int8():
        pytest.skip("this CPU cannot run FBGEMM")
    exact = probabilities(exported(LEAST_WIDTH))
    assert 1e-4 < (probabilities(storage.load("model", "auto")) - exact).abs().sum(1).max() < 0.1


@pytest.mark.parametrize(("width", "precision"), [(LEAST_WIDTH, "32"), (LEAST_WIDTH, None), (64, "auto")])
def test_nothing_else_is_rounded(width, precision):
    exact = probabilities(exported(width))
    assert torch.equal(probabilities(storage.load("model", precision)), exact)
