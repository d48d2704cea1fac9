"""A dual decoder solves in ONNX Runtime, and a wide one in 8 bits."""

import copy
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from conftest import solution_format
from tiny_models import save_encoder

from lightning_calc import FORMATS, TASKS, TOOLS, Problem, Step
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import cpu
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.model.dual_decoder.network import LEAST_INT8_WIDTH, Transformer
from lightning_calc.model.dual_decoder.spans import SpanPointer

PROBLEMS = [
    Problem("Add 1 and 2.", "3", [Step("add(1, 2)", "3")]),
    Problem("Add 45.", "45", [Step("45")]),
    Problem("Sort 3, 1, 2. Then stop.", "1, 2, 3", [Step("ascending(3, 1, 2)")]),
]
QUESTIONS = [problem.question for problem in PROBLEMS]
PLAIN = Architecture(width=24, heads=2, feedforward=32, encoder_layers=2, decoder_layers=2)
ROTARY = replace(PLAIN, norm="pre", positions="rotary")
WIDE = replace(PLAIN, width=LEAST_INT8_WIDTH, heads=8)


def exported(shape, backbone=Transformer, units="characters"):
    torch.manual_seed(0)
    spans = backbone is SpanPointer
    format = FORMATS["spans"](TASKS["exact"](), TOOLS["symbolic"]()) if spans else solution_format()
    problems = format.targets(PROBLEMS) if spans else PROBLEMS
    network = backbone.create(problems, NetworkSettings(units, shape)).eval()
    for norm in (m for m in network.modules() if isinstance(m, torch.nn.LayerNorm)):
        for vector in norm.weight, norm.bias:
            vector.data += 0.1 * torch.randn(shape.width)  # so that one cannot stand in for another
    storage.export(reasoner := Reasoner(network, format, Decoding()), Path("model"))
    return reasoner


@torch.inference_mode()
def probabilities(reasoner, beam=3, direction="r2l"):
    """Those of a seeded walk, in which rows take each other's places and questions leave the batch."""
    network, random, found = reasoner.network, torch.Generator().manual_seed(0), []
    cache, questions = network.start(direction, reasoner.read(QUESTIONS), 3, beam, 8), 3
    tokens = len(reasoner.tokenizer.tokens) + 4 * isinstance(network, SpanPointer)
    for time in range(8):
        rows = torch.arange(questions * beam)
        found.append(cache.step(torch.randint(tokens, rows.shape, generator=random)).softmax(-1))
        cache.copy_rows(rows // beam * beam + torch.randint(beam, rows.shape, generator=random), rows)
        if time in (2, 5):
            cache.keep(torch.arange(1, questions), rows[beam:])
            questions -= 1
    return torch.cat(found)


@pytest.mark.parametrize("direction", ["l2r", "r2l"])
@pytest.mark.parametrize("beam", [1, 3])
@pytest.mark.parametrize(
    "model",
    [
        [PLAIN],
        [replace(PLAIN, width=4)],
        [replace(ROTARY, width=6, heads=1)],
        [replace(PLAIN, copy_head=True)],
        [replace(ROTARY, word_positions=True, counting_head=True, pointer=True), Transformer, "words"],
        [ROTARY, SpanPointer],
    ],
    ids=["plain", "narrow", "odd pairs", "copying", "pointing", "spans"],
)
def test_the_engine_agrees_with_torch(model, beam, direction):
    expected = probabilities(exported(*model), beam, direction)
    solving = storage.load("model", "auto")
    torch.testing.assert_close(probabilities(solving, beam, direction), expected, atol=1e-5, rtol=1e-3)
    assert len(solving.network.engine.sessions) == 3


@pytest.mark.parametrize("shape", [PLAIN, ROTARY], ids=["plain", "rotary"])
@pytest.mark.parametrize("pretrained", [None, "bert"])
def test_it_agrees_on_word_problems_and_with_no_layers_above_a_pretrained_encoder(shape, pretrained):
    if pretrained:
        pytest.importorskip("transformers")
        save_encoder(pretrained)
    torch.manual_seed(0)
    shape = replace(shape, pointer=True, pretrained=pretrained, encoder_layers=0 if pretrained else 1)
    network = Transformer.create(PROBLEMS, NetworkSettings("word_problems", shape)).eval()
    faster = Transformer.for_solving(network.describe(), network.state_dict(), exact=True)
    expected, found = (probabilities(Reasoner(each, None, Decoding())) for each in (network, faster))
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-3)


def test_a_network_that_can_be_trained_has_no_engine():
    exported(PLAIN)
    assert storage.load("model").network.engine is None


@pytest.mark.skipif(not cpu.can_multiply_int8(), reason="this CPU has no 8-bit products")
def test_eight_bits_are_close_but_not_exact():
    exact = probabilities(exported(WIDE))
    assert 1e-4 < (probabilities(storage.load("model", "auto")) - exact).abs().sum(1).max() < 0.1
    assert (probabilities(storage.load("model", "32")) - exact).abs().sum(1).max() < 1e-4


def test_a_search_gives_torch_its_threads_back():
    exported(PLAIN)
    solving = replace(storage.load("model", "auto"), decoding=Decoding(max_tokens=3))
    torch.set_num_threads(2)
    solving.solve(QUESTIONS)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    assert threads == 2


def test_a_model_that_has_solved_can_be_copied():
    exported(PLAIN)
    found = probabilities(solving := storage.load("model", "auto"))
    assert torch.equal(probabilities(copy.deepcopy(solving)), found)


def test_a_forked_process_can_free_a_model_that_solved_on_several_threads():
    exported(WIDE)
    script = """
import gc, os, signal, torch
from lightning_calc import Solver
torch.set_num_threads(2)
solver = Solver.load("model")
solver.solve("Add 45.", scope=False)
if os.fork() == 0:
    signal.alarm(30)
    del solver
    gc.collect()
else:
    print(os.wait()[1], len(solver.solve("Add 45.", scope=False)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0 1\n"


def test_telemetry_is_off_before_onnx_runtime_is_imported():
    script = """
import os, sys
def stop(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        sys.exit(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(stop)
import lightning_calc.model.dual_decoder.network
"""
    others = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.run([sys.executable, "-c", script], env=others, capture_output=True).stderr == b"1\n"
