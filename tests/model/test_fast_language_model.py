"""The merged Llama against the plain network in 32 bits."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import QUIET, attention_of, json_lines, run, solution_format
from tiny_models import save_language_model

from lightning_calc import InputError, Problem, Solver, Step
from lightning_calc.decoding.search import search
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import cpu
from lightning_calc.model.language_model import frozen, llama, tree
from lightning_calc.model.language_model import network as networks
from lightning_calc.model.language_model.guessing import Guessing
from lightning_calc.model.language_model.int8 import TrainingInt8Linear
from lightning_calc.model.language_model.llama import MergedLlama
from lightning_calc.model.language_model.past import Past, Pool
from lightning_calc.text.tokenizer import CALL, END, NEWLINE

pytest.importorskip("peft")

QUESTIONS = ["Add 1.", "Add 12 and 345 and 6.", "?", "What is 7 and 8 and 9 and 10 and 11?"]
PROBLEMS = [Problem(question, "1", [Step("x=1" + "+1" * n)]) for n, question in enumerate(QUESTIONS)]


def tuned(base):
    options = {"base": str(base), "rank": 2, "alpha": 3}
    network = networks.LanguageModel(**options).eval()
    for name, parameter in network.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.2)
    return Reasoner(network, solution_format("equations"), Decoding(4, 12, margin=3.0), options)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_language_model("llama", tmp_path_factory.mktemp("llama"), layers=2)


@pytest.fixture
def plain(base):
    storage.export(reasoner := tuned(base), Path("model"))
    return reasoner


def log_probs(reasoner):
    batch = reasoner.collate(PROBLEMS)
    return reasoner.logits(batch)["l2r"].float().log_softmax(-1)[batch.targets["l2r"].loss_mask]


@pytest.mark.parametrize("grammar", [False, True])
def test_the_merged_network_finds_what_the_plain_one_does(plain, grammar):
    merged = storage.load("model", "32")
    assert isinstance(merged.network, MergedLlama)
    # With the grammar, questions end at different steps and so leave the batch.
    plain.decoding = merged.decoding = Decoding(4, 12, grammar=grammar, margin=0.5)
    for ours, theirs in zip(merged.solve(QUESTIONS), plain.solve(QUESTIONS), strict=True):
        assert [c.steps for c in ours.candidates] == [c.steps for c in theirs.candidates]
        scores = [c.score for c in theirs.candidates]
        assert [c.score for c in ours.candidates] == pytest.approx(scores, abs=1e-3)


def counted_passes(network, monkeypatch):
    """A list that gets the number of questions, or their copies, in each pass."""
    passes, run_once = [], network.run
    monkeypatch.setattr(
        network, "run", lambda tokens: passes.append(len({id(t.past) for t in tokens})) or run_once(tokens)
    )
    return passes


def forced(reasoner, questions, lines):
    """The scores of a search in which each question may write only its line."""
    tokenizer = reasoner.tokenizer
    ids = [[*(t for c in line for t in tokenizer.encode_line(c)), NEWLINE, END] for line in lines]

    def only(rows, asked):
        wanted = np.array([ids[question][min(rows.shape[1], len(ids[question]) - 1)] for question in asked])
        return np.arange(len(tokenizer.tokens)) == wanted[:, None]

    found = search(reasoner.network, "l2r", reasoner.read(questions), len(questions), None, 1, 30, only)
    assert [best.target.ids for [best] in found] == ids
    return [best.score for [best] in found]


@pytest.mark.parametrize(("line", "count"), [("abcabcab", 4), ("xbcabcab", 8), ("xyzxyzxy", 10)])
def test_right_guesses_save_passes_and_no_guess_changes_the_score(plain, monkeypatch, line, count):
    merged = storage.load("model", "32")
    passes = counted_passes(merged.network, monkeypatch)
    [a], [b], [c] = map(merged.tokenizer.encode_line, "abc")
    monkeypatch.setattr(Guessing, "guesses", lambda *_: [[c], [a], [a, c], [a, b]])
    ours, theirs = (forced(reasoner, QUESTIONS[1:2], [line]) for reasoner in (merged, plain))
    assert ours == pytest.approx(theirs, abs=1e-3) and len(passes) == count


def test_a_finished_question_makes_room_for_the_next(plain, monkeypatch):
    merged, lines = storage.load("model", "32"), ["a", "b", "c", "abcdefghij"]
    merged.network.max_rows, passes = 2, counted_passes(merged.network, monkeypatch)
    monkeypatch.setattr(Guessing, "guesses", lambda *_: [])
    assert merged.groups(QUESTIONS, 1) == [QUESTIONS]
    assert forced(merged, QUESTIONS, lines) == pytest.approx(forced(plain, QUESTIONS, lines), abs=1e-3)
    assert passes[1:] == [2] * 9 + [1] * 3


def test_pages_are_added_for_long_texts_and_taken_again_whatever_they_held(plain, monkeypatch):
    merged, taken = storage.load("model", "32"), []
    questions = [f"Add {' and '.join('12345678' * count)}." for count in (1, 4, 2, 3)]
    merged.network.max_rows, take, release = 2, Pool.take, Past.release

    def spoil(past):
        for table in past.pool.keys + past.pool.values:
            table[past.pages] = np.nan
        release(past)

    monkeypatch.setattr(Past, "release", spoil)
    monkeypatch.setattr(Pool, "take", lambda *given: taken.append(take(*given)) or taken[-1])
    monkeypatch.setattr(llama, "_USUAL_PAGES", 1)
    lines = ["abc", "abcdefghij", "a", "abcab"]
    assert forced(merged, questions, lines) == pytest.approx(forced(plain, questions, lines), abs=1e-3)
    assert 3 < len(set(taken)) < len(taken)


def test_a_search_can_be_stopped_between_passes_and_then_holds_no_memory(plain, monkeypatch):
    merged = storage.load("model", "32")
    passes = counted_passes(merged.network, monkeypatch)
    pools, take = set(), Pool.take
    monkeypatch.setattr(Pool, "take", lambda pool, *page: pools.add(pool) or take(pool, *page))

    def check():
        if len(passes) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        replace(merged, check=check).solve(QUESTIONS)
    assert len(passes) == 3 and [pool.keys + pool.values for pool in pools] == [[]]


@pytest.mark.parametrize(("width", "sample"), [(1, False), (3, False), (3, True)])
def test_a_result_takes_no_pass_of_its_own(plain, monkeypatch, width, sample):
    merged, found = storage.load("model", "32"), []
    runs = counted_passes(merged.network, monkeypatch)
    monkeypatch.setattr(Guessing, "guesses", lambda *_: [])

    def calling(rows, questions):
        is_call = np.arange(len(plain.tokenizer.tokens)) == CALL
        return np.tile(is_call if rows.shape[1] == 2 else ~is_call, (len(rows), 1))

    for reasoner in merged, plain:
        given = reasoner.network, "l2r", reasoner.read(QUESTIONS), 4, lambda ids: [20, 21, 22, NEWLINE]
        found.append([h for own in search(*given, width, 9, calling, sample, seeds=range(4)) for h in own])
    ours, theirs = found
    assert [h.target for h in ours] == [h.target for h in theirs]
    assert [h.score for h in ours] == pytest.approx([h.score for h in theirs], abs=1e-3)
    assert len(runs) == 1 + 9 - 4  # The first reads what the questions begin with.


@pytest.mark.parametrize("grammar", [False, True])
def test_a_lone_questions_samples_go_apart_and_are_those_of_a_batch(plain, monkeypatch, grammar):
    merged = storage.load("model", "32")
    merged.decoding = Decoding(4, 12, grammar=grammar)
    together = merged.candidates(QUESTIONS, True, 0.7)[QUESTIONS[1]]
    passes = counted_passes(merged.network, monkeypatch)
    [alone] = merged.candidates(QUESTIONS[1:2], True, 0.7).values()
    assert [c.target for c in alone] == [c.target for c in together]
    assert len({tuple(c.target.ids) for c in alone}) > 1
    assert passes[:2] == [1, 4]  # The question is read once.


@torch.no_grad()
def test_a_long_text_is_read_in_several_passes(plain, monkeypatch):
    monkeypatch.setattr(tree, "_PASS", 5)
    torch.testing.assert_close(log_probs(storage.load("model", "32")), log_probs(plain), atol=1e-3, rtol=1e-5)


@pytest.mark.parametrize("margin", [0.05, 0.3, 3.0])
def test_a_question_alone_gets_the_same_beam_as_in_a_batch(plain, margin):
    merged = storage.load("model", "32")
    merged.decoding = Decoding(4, 12, grammar=True, margin=margin)
    for together in merged.solve(QUESTIONS):
        [alone] = merged.solve([together.question])
        assert [c.steps for c in alone.candidates] == [c.steps for c in together.candidates]
        scores = [c.score for c in together.candidates]
        assert [c.score for c in alone.candidates] == pytest.approx(scores, abs=1e-3)


@torch.no_grad()
def test_the_merged_network_scores_and_attends_as_the_plain_one_does(plain):
    merged = storage.load("model", "32")
    torch.testing.assert_close(log_probs(merged), log_probs(plain), atol=1e-3, rtol=1e-5)
    ours, theirs = (attention_of(reasoner, QUESTIONS[1]).views["overview"] for reasoner in (merged, plain))
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.skipif(not cpu.has_int8(), reason="this CPU has no products in 8 bits")
@pytest.mark.parametrize("options", [[], ["--trainer.precision=32"]])
def test_a_fit_rounds_the_base_unless_a_precision_is_given_and_a_test_runs_as_solve_does(
    base, monkeypatch, options
):
    rounded = []
    monkeypatch.setattr(
        frozen, "TrainingInt8Linear", lambda *given: rounded.append(1) or TrainingInt8Linear(*given)
    )
    rows = (f"What is {n} plus 2?,x={n}+2,{n + 2}\n" for n in range(20))
    Path("problems.csv").write_text("question,equations,answer\n" + "".join(rows))
    short = "--trainer.max_steps=1", "--trainer.limit_val_batches=0", "--data.path=problems.csv"
    assert run("fit", "--config=own-lm", f"--model.backbone.base={base}", *short, *QUIET, *options) == 0
    assert bool(rounded) == (not options)
    [folder] = Path("runs").iterdir()
    scoring = "--data.test_files=problems.csv", "--model.decoding.max_tokens=12", "--run_dir=test"
    assert run("test", f"--ckpt_path={folder}", *scoring, *QUIET, *options) == 0
    model = storage.load(folder, "32" if options else "auto")
    model.decoding = replace(model.decoding, max_tokens=12)
    for row in json_lines(Path("test/predictions.jsonl").read_text())[:3]:
        assert row["steps"] == Solver(model).solve(row["question"])[0].steps


def test_the_precision_can_be_chosen(plain, capsys):
    assert run("solve", "--model=model", "--precision=32", "--json", "--top=1", QUESTIONS[0]) == 0
    [best] = json.loads(capsys.readouterr().out)["top"]
    assert best["score"] == pytest.approx(plain.solve(QUESTIONS[:1])[0].winner.score, abs=1e-3)
    with pytest.raises(InputError, match="precision"):
        Solver.load("model", "16")
