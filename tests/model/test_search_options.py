"""Watching a search, and sampling with a temperature and seeds."""

import pytest
import torch

from lightning_calc.decoding.search import search
from lightning_calc.model.backbone import Backbone
from lightning_calc.text.tokenizer import CALL, END, NEWLINE, SPECIALS

A, B = len(SPECIALS), len(SPECIALS) + 1


class Unigrams(Backbone):
    """A question is the chances of the tokens, which are the same at every step."""

    device = torch.device("cpu")

    def decode(self, direction, ids, memory):
        return memory.log().repeat_interleave(len(ids) // len(memory), 0)[:, None].expand(-1, ids.size(1), -1)


def sampled(questions, width, length, **options):
    memory = torch.tensor([[chances.get(token, 0.0) for token in range(B + 1)] for chances in questions])
    given = Unigrams(None), "l2r", memory, len(questions), lambda ids: [B, NEWLINE], width, length
    return search(*given, sample=True, **options)


QUESTIONS = [{A: 0.7 - end, END: end, CALL: 0.2, NEWLINE: 0.1} for end in (0.5, 0.02, 0.2, 0.05)]


def test_each_line_is_shown_once_as_it_ends():
    shown = []
    found = sampled(QUESTIONS, 1, 30, seeds=range(4), watch=lambda *seen: shown.append(seen))
    for question, [hypothesis] in enumerate(found):
        ids = hypothesis.target.ids
        lines = [ids[:stop] for stop, token in enumerate(ids, 1) if token in (NEWLINE, END)]
        assert [tokens for index, tokens in shown if index == question] == lines
    assert any(tokens[-3:] == [CALL, B, NEWLINE] for _, tokens in shown)
    sampled(QUESTIONS, 2, 30, watch=lambda *seen: pytest.fail("a wider search has no one solution to show"))


def test_seeded_samples_depend_on_neither_the_batch_nor_the_global_generator():
    state = torch.get_rng_state()
    together = sampled(QUESTIONS, 3, 30, seeds=range(4))
    assert together == [sampled([chances], 3, 30, seeds=[seed])[0] for seed, chances in enumerate(QUESTIONS)]
    assert together != sampled(QUESTIONS, 3, 30, seeds=range(1, 5))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("seeds", [None, [7]])
@pytest.mark.parametrize(("temperature", "share"), [(1.0, 0.75), (0.5, 0.9)])
def test_a_temperature_changes_the_chances_and_not_the_scores(seeds, temperature, share):
    torch.manual_seed(0)
    [found] = sampled([{A: 0.75, B: 0.25}], 500, 1, temperature=temperature, seeds=seeds)
    scores = [hypothesis.score for hypothesis in found if hypothesis.target.ids == [A]]
    assert len(scores) / 500 == pytest.approx(share, abs=0.05)
    assert torch.tensor(scores).exp().tolist() == pytest.approx([0.75] * len(scores))


@pytest.mark.parametrize("options", [{"temperature": 0}, {"seeds": [1]}])
def test_sampling_refuses_bad_options(options):
    with pytest.raises(ValueError, match="sampling needs"):
        sampled(QUESTIONS, 1, 3, **options)
