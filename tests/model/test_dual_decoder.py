import itertools
from dataclasses import replace

import pytest
import torch
from conftest import plain_tokenizer, ranking, solution_format

from lightning_calc.decoding.ranking import Candidate
from lightning_calc.decoding.search import search
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import Backbone
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.loss import masked_cross_entropy
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Target, encode_steps
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, START, EncodedQuestion, Tokenizer

PLAIN = Architecture(width=16, heads=2, feedforward=32, encoder_layers=2, decoder_layers=2, dropout=0)
FAST = replace(PLAIN, norm="pre", positions="rotary", word_positions=True, counting_head=True, pointer=True)
TOKENIZER = plain_tokenizer(8, numbers=1)
A, B = 6, 7
SOURCES = [
    EncodedQuestion([A, B, B], [0, 1, 1]),
    EncodedQuestion([B], [0]),
    EncodedQuestion([A] * 5, [0, 0, 1, 2, 3]),
]


@pytest.fixture(params=[PLAIN, FAST, replace(PLAIN, copy_head=True)], ids=["plain", "fast", "copying"])
def network(request):
    torch.manual_seed(1)
    network = Transformer(TOKENIZER, request.param).eval()
    for norm in (m for m in network.modules() if isinstance(m, torch.nn.LayerNorm)):
        norm.weight.data += 0.1 * torch.randn(16)  # so that one cannot stand in for another
    network.embedding.weight.data *= 0.3  # a flat distribution, so that beams are reordered
    return network


@pytest.fixture(params=["l2r", "r2l"])
def direction(request):
    return request.param


def tool(ids):
    """Its result depends on the row's whole history."""
    if len(ids) > 1 and ids[-2] == NEWLINE:
        raise CalculatorError("syntax", "empty")
    return [A + ids.count(A) % 2] * (1 + ids.count(B) % 2)


def read(network, sources):
    return network.encode(Questions.pad(sources))


def uncached(network, direction, source, ids):
    """Log-probabilities after each of START and `ids`, from one whole pass."""
    return network.decode(direction, torch.tensor([[START, *ids]]), read(network, [source]))[0].log_softmax(
        -1
    )


def score(network, direction, source, target):
    log_probs = uncached(network, direction, source, target.ids[:-1])
    return sum(log_probs[i, t].item() for i, t in enumerate(target.ids) if target.loss_mask[i])


def every_target(limit, ids=(), chosen=()):
    for token in (END, CALL, NEWLINE, A, B):
        longer, marks = [*ids, token], [*chosen, True]
        failed = False
        if token == CALL and len(longer) < limit:
            try:
                result = tool(longer)[: limit - len(longer)]
                longer, marks = longer + result, marks + [False] * len(result)
            except CalculatorError:
                failed = True
        if token == END or failed or len(longer) == limit:
            yield Target(longer, marks)
        else:
            yield from every_target(limit, longer, marks)


@torch.no_grad()
def test_cached_equals_uncached(network, direction):
    ids = torch.tensor([[START, A, B, CALL, A, NEWLINE]] * 3)
    memory = read(network, SOURCES)
    whole = network.decode(direction, ids, memory)
    cache = network.start(direction, memory, 3, 1, 6)
    stepwise = torch.stack([cache.step(column) for column in ids.T], 1)
    torch.testing.assert_close(stepwise, whole)


@pytest.mark.parametrize("beam", [1, 3])
def test_batched_equals_single(network, direction, beam):
    together = search(network, direction, read(network, SOURCES), 3, tool, beam, 10)
    for source, found in zip(SOURCES, together, strict=True):
        [alone] = search(network, direction, read(network, [source]), 1, tool, beam, 10)
        assert [(h.target, h.status) for h in found] == [(h.target, h.status) for h in alone]
        assert [h.score for h in found] == pytest.approx([h.score for h in alone], abs=1e-4)


def test_a_network_without_a_cache_finds_the_same(network, direction, monkeypatch):
    cached = search(network, direction, read(network, SOURCES), 3, tool, 3, 10)
    monkeypatch.setattr(Transformer, "start", Backbone.start)
    recomputed = search(network, direction, read(network, SOURCES), 3, tool, 3, 10)
    assert [[h.target for h in own] for own in recomputed] == [[h.target for h in own] for own in cached]


def test_beam_of_one_equals_greedy(network, direction):
    found = search(network, direction, read(network, SOURCES), 3, lambda ids: [A, B], 1, 10)
    for source, [hypothesis] in zip(SOURCES, found, strict=True):
        ids = []
        while len(ids) < 10 and END not in ids:
            token = END + int(uncached(network, direction, source, ids)[-1, END:].argmax())
            ids += [token, A, B] if token == CALL else [token]
        assert hypothesis.target.ids == ids[:10]


def test_wide_beam_equals_exhaustive_search(network, direction):
    targets = list(every_target(4))
    [found] = search(network, direction, read(network, SOURCES[:1]), 1, tool, len(targets), 4)
    expected = {tuple(t.ids): score(network, direction, SOURCES[0], t) for t in targets}
    assert {tuple(h.target.ids): h.score for h in found} == pytest.approx(expected, abs=1e-4)
    assert [h.score for h in found] == sorted((h.score for h in found), reverse=True)
    assert {h.status for h in found} == {"ok", "unfinished", "syntax"}


def test_a_margin_or_a_floor_gives_up_only_the_worse_hypotheses(network, direction):
    def scores(**limits):
        [found] = search(network, direction, read(network, SOURCES[:1]), 1, tool, 40, 6, **limits)
        return [hypothesis.score for hypothesis in found]

    whole = scores()
    near = scores(margin=0.5 - whole[0])  # No row has a score above 0, so the best cannot be given up.
    assert near[0] == whole[0] and len(scores(margin=0.5)) < len(whole)
    floor = (whole[2] + whole[3]) / 2
    assert [score for score in scores(floor=floor) if score > floor] == whole[:3]
    assert len(scores(floor=floor)) < len(whole)


def test_calls_survive_beam_reordering(network, direction):
    found = search(network, direction, read(network, SOURCES), 3, tool, 40, 8)
    calls = 0
    for source, hypotheses in zip(SOURCES, found, strict=True):
        for hypothesis in hypotheses:
            ids, chosen = hypothesis.target.ids, hypothesis.target.loss_mask
            expected = [True] * len(ids)
            for end in (i + 1 for i, token in enumerate(ids[:-1]) if token == CALL):
                result = tool(ids[:end])[: len(ids) - end]
                assert ids[end : end + len(result)] == result
                expected[end : end + len(result)] = [False] * len(result)
                calls += 1
            assert chosen == expected
            assert hypothesis.score == pytest.approx(
                score(network, direction, source, hypothesis.target), abs=1e-4
            )
    assert calls > 10


def test_without_a_calculator_no_call_is_written(network, direction):
    found = search(network, direction, read(network, SOURCES), 3, None, 20, 5)
    assert all(CALL not in h.target.ids for h in itertools.chain(*found))


def test_masked_positions_get_no_gradient():
    targets = Targets.pad(
        [Target([A, CALL, B, NEWLINE, END], [True, True, False, False, True]), Target([END], [True])]
    )
    logits = torch.randn(2, 5, 8, requires_grad=True)
    masked_cross_entropy(logits, targets, smoothing=0.1).backward()
    assert logits.grad.any(-1).tolist() == [[True, True, False, False, True], [True] + [False] * 4]


def test_either_decoder_can_be_switched_off(direction):
    names = Transformer(TOKENIZER, replace(PLAIN, decoders=direction)).state_dict()
    assert {name.split(".")[1] for name in names if name.startswith("decoders")} == {direction}


def test_a_counting_head_tells_counts_apart_where_softmax_cannot():
    def gap(shape):
        torch.manual_seed(0)
        memory = read(
            Transformer(TOKENIZER, shape),
            [EncodedQuestion([A] * 2, [0] * 2), EncodedQuestion([A] * 5, [0] * 5)],
        )
        return (memory.states[0, 0] - memory.states[1, 0]).abs().max()

    assert gap(replace(FAST, pointer=False, counting_head=False)) < 1e-4
    assert gap(replace(FAST, pointer=False)) > 0.01


def test_with_a_pointer_only_the_values_know_which_number_is_there():
    torch.manual_seed(0)
    memory = read(
        Transformer(plain_tokenizer(9, numbers=2), FAST), [EncodedQuestion([A, n], [0, 1]) for n in (7, 8)]
    )
    torch.testing.assert_close(memory.states[0], memory.states[1])
    assert not torch.allclose(memory.values[0], memory.values[1])


def test_vote_takes_the_best_score():
    found = ranking([Candidate([], "1", "ok", -2.0, "l2r"), Candidate([], "2", "ok", -1.0, "r2l")])
    assert (found.best().answer, found.best("l2r").answer) == ("2", "1")
    assert found.confidence == pytest.approx(torch.e**-1 / 2)


def test_a_trained_network_gets_results_and_failures_from_the_calculator():
    # The results that it is trained on are wrong, so right ones can only be the calculator's.
    problems = [
        Problem("a", "", [Step("2+3", "6"), Step("#1*4", "7")]),
        Problem("b", "", [Step("1/0", "8")]),
        Problem("c", "", [Step("c")]),
    ]
    torch.manual_seed(0)
    tokenizer = Tokenizer.fit(problems, "characters")
    network = Transformer(tokenizer, replace(FAST, width=32, pointer=False))
    reasoner = Reasoner(network, solution_format(), Decoding(max_tokens=30))
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _, direction in itertools.product(range(80), ["l2r", "r2l"]):
        targets = Targets.pad([encode_steps(tokenizer, p.steps, direction) for p in problems])
        inputs = targets.inputs.clone()
        results = ~targets.loss_mask[:, :-1] & (inputs[:, 1:] > NEWLINE)
        inputs[:, 1:][results] = torch.randint(NEWLINE + 1, len(tokenizer.tokens), (int(results.sum()),))
        logits = network.decode(direction, inputs, reasoner.read("abc"))
        optimizer.zero_grad()
        masked_cross_entropy(logits, targets).backward()
        optimizer.step()
    solved, failed, wordy = reasoner.solve("abc")
    for direction in ("l2r", "r2l"):
        assert solved.best(direction).steps[:2] == [Step("2+3", "5"), Step("#1*4", str(calculate("5*4")))]
        assert (failed.best(direction).status, wordy.best(direction).status) == (
            "division_by_zero",
            "no_answer",
        )
