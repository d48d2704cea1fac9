"""The cache of merged and rounded weights."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_models import save_language_model

from lightning_calc.formats.prompt import QUESTION, Prompt
from lightning_calc.model import cpu
from lightning_calc.model.language_model import store
from lightning_calc.model.language_model.llama import MergedLlama
from lightning_calc.model.language_model.llama_files import LlamaFiles

pytest.importorskip("transformers")
pytestmark = pytest.mark.skipif(not cpu.has_int8(), reason="this CPU has no products in 8 bits")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_language_model("llama", tmp_path_factory.mktemp("base"), width=128)


@pytest.fixture
def opened(base, monkeypatch):
    """Opens the base with a seeded adapter. Returns its logits, and whether it had to be rounded."""
    monkeypatch.setenv("LIGHTNING_CALC_CACHE", "cache")
    monkeypatch.setattr(store, "_LEAST_BYTES", 0)
    monkeypatch.setattr(store, "_SPARE_BYTES", 0)
    trials, try_out = [], MergedLlama._passes_trial
    monkeypatch.setattr(MergedLlama, "_passes_trial", lambda network: trials.append(1) or try_out(network))

    def opening(seed=0, alpha=2, prompt=QUESTION, folder=base):
        files, adapter = LlamaFiles.open(folder), {}
        torch.manual_seed(seed)
        for name, shape in files.shapes().items():
            if name.endswith("_proj"):
                adapter[f"model.{name}.lora_A.default.weight"] = torch.randn(2, shape[1]) / 20
                adapter[f"model.{name}.lora_B.default.weight"] = torch.randn(shape[0], 2) / 20
        trials.clear()
        network = MergedLlama.open(files, Prompt.parse(prompt), adapter, 2, alpha, True)
        assert network.int8
        return network.logits(network.read([*range(20, 40)])).tolist(), bool(trials)

    return opening


def entries():
    return set(Path("cache/rounded").iterdir())


@pytest.mark.parametrize("vnni", {False, cpu.has_vnni()})
def test_a_second_start_rounds_nothing_and_gives_the_same_bits(opened, monkeypatch, vnni):
    monkeypatch.setattr(cpu, "has_vnni", lambda: vnni)
    logits, was_rounded = opened()
    assert was_rounded and opened() == (logits, False)


def test_whatever_the_weights_depend_on_makes_a_new_entry(opened, base):
    folder = shutil.copytree(base, Path("base"))
    found = [opened(folder=folder, **change) for change in ({}, {"seed": 1}, {"alpha": 1})]
    found.append(opened(folder=folder, prompt=f"So {QUESTION}"))
    weights = load_file(base / "model.safetensors")
    weights["model.layers.0.mlp.up_proj.weight"] /= 2
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    found.append(opened(folder=folder))
    assert all(was_rounded for _, was_rounded in found) and len(entries()) == 5


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes()[:-5000] + bytes(5000)),
        lambda path: shutil.copy(path.with_stem("0"), path),
        lambda path: shutil.copy(path.with_name("probe.safetensors"), path),
        lambda path: path.write_bytes(b""),
    ],
)
@pytest.mark.parametrize("name", ["2.safetensors", "2.int8"])
def test_a_damaged_entry_is_made_anew(opened, damage, name):
    logits, _ = opened()
    damage(entries().pop() / name)
    assert [opened(), opened()] == [(logits, True), (logits, False)]


def test_a_damaged_layout_is_not_followed(opened):
    logits, _ = opened()
    path = entries().pop() / "2.safetensors"
    stored = {name: tensor.clone() for name, tensor in load_file(path).items()}
    stored["layout"][:-1] += 64
    save_file(stored, path)
    assert opened() == (logits, True)


@pytest.mark.skipif(sys.platform == "win32", reason="a mapped file cannot be deleted")
def test_the_cache_may_be_deleted_while_a_network_uses_it(opened, monkeypatch):
    logits, _ = opened()
    load = store.Entry.load
    monkeypatch.setattr(store.Entry, "load", lambda *given: (load(*given), shutil.rmtree("cache"))[0])
    assert opened() == (logits, False)


@pytest.mark.parametrize("reason", ["off", "unwritable", "full"])
def test_a_network_opens_without_a_cache(opened, monkeypatch, reason):
    Path("file").touch()
    monkeypatch.setenv("LIGHTNING_CALC_CACHE", {"off": "", "unwritable": "file", "full": "cache"}[reason])
    monkeypatch.setattr(store, "_SPARE_BYTES", 1e18 * (reason == "full"))
    assert opened() == opened() and not list(Path().rglob("*.safetensors"))


def test_the_entry_that_was_used_longest_ago_makes_room(opened, monkeypatch):
    opened(0)
    [first] = entries()
    opened(1)
    [second] = entries() - {first}
    (foreign := Path("cache/rounded/mine")).mkdir()
    for time, folder in enumerate([foreign, first, second]):
        os.utime(folder, (time, time))
    monkeypatch.setattr(store, "_MOST_BYTES", 2 * sum(path.stat().st_size for path in first.iterdir()))
    opened(0), opened(2)
    assert len(entries()) == 3 and {first, foreign} < entries()
