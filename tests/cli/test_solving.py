"""`solve` and `Solver` with edited models, missing libraries, terminals and forks."""

import json
import math
import multiprocessing
import os
import shutil
import sys
import threading
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
import torch
from conftest import ROOT, run
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lightning_calc import InputError, Solver
from lightning_calc.inference import storage
from lightning_calc.model.dual_decoder.words import Pretrained, rebuild_encoder

VERSION_1 = ROOT / "tests/fixtures/v1"
MODELS = ["model", "characters/model", "equations/model", "pretrained/model"]
REMOVED = object()
VALUES = [REMOVED, None, True, 0, -1, 1, 3, 2.5, 2.0, 10**6, 10**30, math.nan, math.inf, "", "x", [], [1], {}]
QUESTIONS = ["Add 2 and 3.5.", "Two letters picked without replacement from aab. Give prob of sequence ab."]


def places(value, place=()):
    """Every key, and the ends and the middle of every list."""
    keys = value if isinstance(value, dict) else []
    if isinstance(value, list) and value:
        keys = sorted({0, len(value) // 2, len(value) - 1})
    return [found for key in keys for found in [(*place, key), *places(value[key], (*place, key))]]


def edited(folder, place, value):
    shutil.copytree(folder, "edited", dirs_exist_ok=True)
    description = json.loads((folder / "model.json").read_text())
    parent = reduce(getitem, place[:-1], description)
    if value is REMOVED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    Path("edited/model.json").write_text(json.dumps(description))
    return "edited"


def opens_and_solves(model):
    try:
        solver = Solver.load(model)
    except InputError as error:
        assert str(error).startswith(model) and "\n" not in str(error)
        return False
    for solution in solver.solve(QUESTIONS[:1], scope=False) + solver.solve(QUESTIONS):
        json.dumps(solution.to_dict(), allow_nan=False)
    return True


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp("model") for name in MODELS}
    for name, folder in folders.items():
        storage.export(storage.load(VERSION_1 / name), folder)
    return folders


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_an_edited_model_is_refused_as_it_opens_or_else_solves(exported, data):
    folder = data.draw(st.sampled_from([*exported.values(), VERSION_1 / "model"]))
    place = data.draw(st.sampled_from(places(json.loads((folder / "model.json").read_text()))))
    opens_and_solves(edited(folder, place, data.draw(st.sampled_from(VALUES))))


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("model", ("architecture", "width"), 2**16),
        ("model", ("architecture", "decoder_layers"), 10**9),
        ("model", ("architecture", "heads"), 2.0),
        ("model", ("decoding", "max_tokens"), 10**9),
        ("model", ("decoding", "beam"), 2.5),
        ("model", ("decoding", "calibration"), [1]),
        ("model", ("task", "terms"), "x"),
        ("model", ("format",), "templates"),
        ("equations/model", ("tokenizer", "tokens", -1), "x"),
        ("pretrained/model", ("encoder", "num_hidden_layers"), 10**9),
        ("pretrained/model", ("encoder", "return_dict"), False),
        ("pretrained/model", ("tokenizer", "pretrained"), "x"),
    ],
)
def test_these_edits_are_refused(exported, name, place, value):
    assert not opens_and_solves(edited(exported[name], place, value))


def test_a_stored_encoder_cannot_choose_its_implementation():
    config = json.loads((VERSION_1 / "pretrained/model/model.json").read_text())["encoder"]
    assert rebuild_encoder(config | {"attn_implementation": "eager"}).config._attn_implementation == "sdpa"


@pytest.mark.parametrize(
    ("groups", "frozen", "tuned"),
    [(1, 2, [True]), (1, 4, [False]), (2, 1, [True, True]), (2, 3, [False, True])],
)
def test_weights_that_a_higher_layer_shares_are_still_tuned(groups, frozen, tuned):
    sizes = dict.fromkeys(["vocab_size", "embedding_size", "hidden_size", "intermediate_size"], 8)
    layers = {"num_hidden_layers": 4, "num_hidden_groups": groups, "num_attention_heads": 2}
    albert = rebuild_encoder({"model_type": "albert", **sizes, **layers})
    ids = torch.tensor([[1, 2, 3]])
    Pretrained(albert, 4, frozen)(ids, ids > 0).square().sum().backward()
    learns = [all(p.grad is not None for p in g.parameters()) for g in albert.encoder.albert_layer_groups]
    assert learns == tuned and albert.encoder.embedding_hidden_mapping_in.weight.grad is None


def test_a_missing_extra_is_named(monkeypatch, capsys):
    for name in "transformers", "tokenizers":
        monkeypatch.setitem(sys.modules, name, None)
    assert run("solve", "--model", VERSION_1 / "pretrained/model", "Add 1 and 2.") == 1
    assert "needs the `pretrained` extra: pip install" in capsys.readouterr().err


def test_a_solver_works_after_a_fork_from_several_threads():
    solver, questions = Solver.load("arithmetic"), [f"What is {n} + 17?" for n in range(40)]
    torch.set_num_threads(2)
    try:
        expected = [solution.answer for solution in solver.solve(questions)]
        child = multiprocessing.get_context("fork").Process(
            target=lambda: sys.exit([solution.answer for solution in solver.solve(questions)] != expected)
        )
        child.start()
        child.join(60)
        child.kill()
    finally:
        torch.set_num_threads(1)
    assert child.exitcode == 0


def test_one_ctrl_d_ends_the_input_at_a_terminal(monkeypatch, capsys):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"What is 20 + 22?\n\x04")
    with open(terminal) as stdin, open(keyboard, "wb"):
        monkeypatch.setattr(sys, "stdin", stdin)
        command = threading.Thread(target=run, args=("solve", "--model=arithmetic", "--input=-"), daemon=True)
        command.start()
        command.join(60)
        assert not command.is_alive() and "42" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flag", "noticed"), [("--beam=1000", True), ("--top=200", True), ("--beam=8", False)]
)
def test_a_wide_beam_is_announced(flag, noticed, capsys):
    assert run("solve", "--model", VERSION_1 / "characters/model", "--json", flag, "Add 1 and 2.") == 0
    out, err = capsys.readouterr()
    assert ("Searching with a beam" in err) == noticed and json.loads(out)["steps"]
