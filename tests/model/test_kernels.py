import pytest
import torch
from conftest import plain_tokenizer

from lightning_calc.decoding.search import search
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Questions
from lightning_calc.model.dual_decoder import kernels
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.text.tokenizer import EncodedQuestion


@pytest.fixture(autouse=True)
def seeded_and_with_threads_restored():
    threads = torch.get_num_threads()
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


@pytest.mark.parametrize(("length", "causal"), [(40, True), (30, False)])
def test_attention_on_two_threads_equals_the_fused_kernel(monkeypatch, length, causal):
    inputs = [torch.randn(16, n, 4, 8).transpose(1, 2).requires_grad_() for n in (length, 40, 40)]
    mask = (torch.arange(40) < torch.randint(1, 41, (16, 1)))[:, None, None]
    upstream = torch.randn(16, 4, length, 8)

    def with_gradients(output):
        return output, *torch.autograd.grad(output, inputs, upstream)

    fused = kernels.scaled_dot_product_attention(*inputs, None if causal else mask, is_causal=causal)
    monkeypatch.delattr(kernels, "scaled_dot_product_attention")
    torch.set_num_threads(2)
    unfused = kernels.attend(*inputs, None if causal else kernels.attention_bias(mask, inputs[0]))
    torch.testing.assert_close(with_gradients(unfused), with_gradients(fused))


@pytest.mark.parametrize(
    ("threads", "outputs", "rows"), [(2, 512, 1), (2, 512, 10), (3, 516, 7), (2, 513, 4)]
)
def test_a_cut_product_equals_a_whole_one(threads, outputs, rows):
    torch.set_num_threads(threads)
    weight, x = torch.randn(outputs, 512) / 20, torch.randn(rows, 512)
    torch.testing.assert_close(kernels.multiplier(weight, rows + 1)(x), x @ weight.T)


def test_the_search_finds_the_same_on_one_thread_and_on_two():
    shape = Architecture(width=384, feedforward=384, encoder_layers=1, decoder_layers=1, decoders="l2r")
    network = Transformer(plain_tokenizer(30), shape).eval()
    sources = [EncodedQuestion(torch.randint(6, 30, (n,)).tolist(), list(range(n))) for n in range(30, 62, 2)]

    def found(threads):
        torch.set_num_threads(threads)
        memory = network.encode(Questions.pad(sources))
        return [h for own in search(network, "l2r", memory, len(sources), None, 10, 5) for h in own]

    one, two = found(1), found(2)
    assert [h.target for h in two] == [h.target for h in one]
    assert [h.score for h in two] == pytest.approx([h.score for h in one], abs=1e-4)
