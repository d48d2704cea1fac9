"""Products in 8 bits, on layers and networks with planted outliers."""

from functools import partial
from pathlib import Path

import pytest
import torch
from conftest import solution_format
from safetensors.torch import load_file, save_file
from tiny_models import save_language_model

from lightning_calc import Problem, Step
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import cpu
from lightning_calc.model.language_model import kernels, rounding
from lightning_calc.model.language_model.frozen import FrozenLinear
from lightning_calc.model.language_model.int8 import Int8Linear, TrainingInt8Linear
from lightning_calc.model.language_model.network import LanguageModel
from lightning_calc.training.losses import batch_losses

pytest.importorskip("peft")

QUESTIONS = ["Add 1.", "Add 12 and 345 and 6.", "?", "What is 7 and 8 and 9 and 10 and 11?"]
PROBLEMS = [Problem(question, "1", [Step("x=1" + "+1" * n)]) for n, question in enumerate(QUESTIONS)]


@pytest.fixture(params=["vnni", "avx2"])
def kernel(request, monkeypatch):
    if not cpu.has_int8():
        pytest.skip("this CPU has no products in 8 bits")
    monkeypatch.setattr(cpu, "has_vnni", lambda: request.param == "vnni")


@pytest.fixture(scope="module")
def spiky(tmp_path_factory):
    """A Llama in bfloat16, two of whose channels are 1,000 times too large at each layer's inputs."""
    folder = save_language_model(
        "llama", tmp_path_factory.mktemp("spiky"), layers=2, width=128, dtype="bfloat16"
    )
    weights = load_file(folder / "model.safetensors")
    for name, weight in weights.items():
        if "layernorm" in name:
            weight[[3, 70]] *= 1024
        elif any(part in name for part in ("q_proj", "k_proj", "v_proj", "gate_proj", "up_proj")):
            weight[:, [3, 70]] /= 1024
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def tuned(base):
    torch.manual_seed(0)
    options = {"base": str(base), "rank": 2, "alpha": 2}
    network = LanguageModel(**options).eval()
    for name, parameter in network.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=1e-4)
    return Reasoner(network, solution_format("equations"), Decoding(4, 12, grammar=True), options)


def coarsen(monkeypatch):
    """Stands for a base that 8 bits damage."""
    for kernel in kernels.Vnni, kernels.Fbgemm:
        monkeypatch.setattr(kernel, "largest", 3)


def logits(reasoner):
    batch = reasoner.collate(PROBLEMS)
    return reasoner.logits(batch)["l2r"][batch.targets["l2r"].loss_mask]


def gradient(reasoner, mixed=False):
    adapter = [parameter for parameter in reasoner.network.parameters() if parameter.requires_grad]
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        loss = logits(reasoner).float().log_softmax(-1)[:, 20].mean()
    return torch.cat([part.flatten() / part.norm() for part in torch.autograd.grad(loss, adapter)])


def test_steady_outliers_and_passing_spikes_leave_the_other_channels_their_bits(kernel):
    torch.manual_seed(0)
    weight, rows = torch.randn(70, 256), torch.randn(40, 256)
    weight[:, 5], rows[:, 5] = weight[:, 5] / 20_000, rows[:, 5] * 20_000
    layer, training = Int8Linear(weight, rows[:8]), TrainingInt8Linear(weight, rows[:8])
    rows[range(8, 40), range(100, 132)] = 40
    for found in layer(rows), training.forward(rows, rows[:, :0], weight.T[:0]):
        assert 0 < (found - rows @ weight.T).norm() / found.norm() < 0.03


@pytest.mark.parametrize("count", [1, 5, 70])
def test_a_product_is_exact_before_and_after_its_weight_is_stored(kernel, count):
    kind = kernels.Vnni if cpu.has_vnni() else kernels.Fbgemm
    torch.manual_seed(0)
    weight, rows = (torch.randint(-kind.largest, kind.largest + 1, (n, 8192)) for n in (75, count))
    weight[0] = rows[0] = kind.largest
    made = kind(weight.to(torch.int8), 64)
    for each in made, kind.restore(made.stored()):
        assert torch.equal(each.scaled(rows.float(), torch.ones(75)), (rows @ weight.T).float())


def test_the_largest_values_do_not_overflow(kernel):
    weight = torch.zeros(8, 128)
    weight[:, ::32] = 1  # The rotation makes each row's integers all the largest.
    sample = torch.ones(2, 128)
    sample[0] -= weight[0]
    layer = Int8Linear(weight, sample)
    torch.testing.assert_close(layer(weight), weight @ weight.T, rtol=1e-4, atol=0)


@torch.no_grad()
def test_a_network_with_outliers_solves_close_to_32_bits(kernel, spiky, monkeypatch):
    storage.export(plain := tuned(spiky), Path("model"))
    rounded = storage.load("model", "auto")
    assert rounded.network.int8 and 0 < rounding.divergence(logits(plain), logits(rounded)) < 0.002
    coarsen(monkeypatch)
    wider = storage.load("model", "auto")
    assert not wider.network.int8 and rounding.divergence(logits(plain), logits(wider)) < 1e-6


@pytest.mark.parametrize("threads", [1, 3])
def test_a_question_gets_the_same_bits_in_any_batch(kernel, spiky, threads, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(threads)
    storage.export(tuned(spiky), Path("model"))
    rounded = storage.load("model", "auto")
    assert rounded.network.int8
    for together in rounded.solve([*QUESTIONS, "Add 345 and 47. " * 15]):
        [alone] = rounded.solve([together.question])
        assert alone.candidates == together.candidates
    rounded.decoding = Decoding(1, 40)  # Only a question that has few others beside it guesses.
    together = rounded.solve([*QUESTIONS, *(f"Add {n} and 47." for n in range(30))])[:4]
    assert [r.candidates for r in together] == [rounded.solve([q])[0].candidates for q in QUESTIONS]


@pytest.mark.parametrize("mixed", [False, True])
def test_training_in_8_bits_stays_close_to_32(kernel, spiky, mixed):
    plain, rounded = tuned(spiky), tuned(spiky)
    exact, wanted = logits(plain), gradient(plain)
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        rounded.network.round_frozen()
        assert 0 < rounding.divergence(exact, logits(rounded)) < 0.003
    assert torch.cosine_similarity(gradient(rounded, mixed), wanted, dim=0) > 0.98
    assert all(layer.int8 and layer.weight.dtype == torch.bfloat16 for layer in rounded.network.frozen)


@pytest.mark.parametrize("mixed", [False, True])
def test_a_fused_adapter_gives_the_output_and_gradients_of_32_bits(kernel, mixed):
    torch.manual_seed(0)
    layer = FrozenLinear(torch.nn.Linear(128, 300))
    layer.rounded = True
    layer(torch.randn(8, 128))
    rows, down, up = given = [
        torch.randn(shape).requires_grad_() for shape in ((2, 9, 128), (4, 128), (300, 4))
    ]
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        found = layer(rows, (down, up, 0.03)).float()
    wanted, slope = rows @ (layer.weight + 0.03 * up @ down).T + layer.bias, torch.randn(2, 9, 300)
    results = ([output, *torch.autograd.grad(output, given, slope)] for output in (found, wanted))
    for rounded, exact in zip(*results, strict=True):
        assert (rounded - exact).norm() / exact.norm() < 0.02


def test_training_takes_32_bits_where_8_are_too_few(kernel, spiky, monkeypatch, capsys):
    coarsen(monkeypatch)
    plain, rounded = tuned(spiky), tuned(spiky)
    exact = logits(plain)
    with torch.autocast("cpu", torch.bfloat16):
        rounded.network.round_frozen()
        torch.testing.assert_close(logits(rounded), exact, atol=1e-4, rtol=1e-5)
    assert "Using 32 bits" in capsys.readouterr().err


@pytest.mark.parametrize("max_tokens", [1, 100])
def test_a_batch_in_parts_gives_the_same_loss_and_gradient(spiky, max_tokens):
    reasoner = tuned(spiky)
    module, batch, found = torch.nn.ModuleList([reasoner.network]), reasoner.collate(PROBLEMS), []
    module.forward = reasoner.logits
    assert len(batch.split(max_tokens)) == (4 if max_tokens == 1 else 2)
    for limit in None, max_tokens:
        module.zero_grad()
        (loss := batch_losses(module, batch, 0.0, limit)["l2r"]).backward()
        found.append((loss, torch.cat([p.grad.flatten() for p in module.parameters() if p.requires_grad])))
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-3)
    with torch.no_grad():
        torch.testing.assert_close(batch_losses(module, batch, 0.0, max_tokens)["l2r"], loss)


@pytest.mark.parametrize("mixed", [False, True])
def test_layers_that_are_computed_again_give_the_same_gradient(spiky, monkeypatch, mixed):
    kept, passes = gradient(reasoner := tuned(spiky), mixed), []
    reasoner.network.frozen[0].register_forward_hook(lambda *_: passes.append(1))
    monkeypatch.setattr(LanguageModel, "max_tokens_at_once", 1)
    assert torch.cosine_similarity(gradient(reasoner, mixed), kept, dim=0) > 0.999 and len(passes) == 2


def test_arm_does_not_take_the_kernels_of_x86(monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "SVE256")
    assert not (cpu.has_int8() or cpu.has_vnni() or cpu.has_bfloat16())
