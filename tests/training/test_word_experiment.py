import json
import re
from importlib import import_module

import pytest
from conftest import ROOT

from lightning_calc.data.repeats import Repeats
from lightning_calc.training import recipes


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module


@pytest.mark.parametrize("part", ["dolphin", "draw", "alg514", "svamp", "gsm8k", "ablations"])
def test_each_stage_needs_only_earlier_ones_and_no_other_sets_models(benchmarks, part):
    made = set()
    for done, arguments in benchmarks("word_runs").stages([part]):
        model = {}
        for name in (a.removeprefix("--config=") for a in arguments if a.startswith("--config=")):
            for path in recipes.chain(name):
                model |= recipes.read(path).get("model", {})
        model |= {a[8:].partition("=")[0]: a for a in arguments if a.startswith("--model.")}
        text = json.dumps([model, arguments])
        made.add(str(done.parent))
        for place in re.findall(r"runs/[\w/{}-]+", text):
            assert {place.replace("{fold}", str(fold)) for fold in range(5)} <= made
    assert {place.split("/")[2] for place in made} <= {"first", part, "dolphin" * (part == "ablations")}


@pytest.mark.parametrize("member", ["dual", "language", "nearest"])
def test_the_first_stages_hold_every_benchmark_out(member):
    data = {}
    for path in recipes.chain(f"combined/{member}-base"):
        data |= recipes.read(path).get("data", {})
    benchmarks = {f"data/{name}" for name in ("dolphin", "draw", "alg514", "svamp", "gsm8k-programs")}
    assert {data["path"], *data["held_out"]} == benchmarks and data.get("fold") is None


def test_the_table_ranks_each_group_over_its_own_answers(benchmarks):
    def entry(answer, ranks, *scores):
        scores = dict(zip(("dual", "language", "nearest"), scores, strict=True))
        return {"steps": [], "answer": answer, "score": 0, "ranks": ranks, "scores": scores}

    pool = [
        entry("1", {"dual": 0, "nearest": 0}, -0.5, -9, -0.1),
        entry("2", {"dual": 1}, -1, -2, -12),
        entry("3", {"language": 0}, -9, -1, -12),
    ]
    row = {"question": "?", "gold_answer": "2", "correct": True}
    found = benchmarks("word_tables").outcomes(
        [row | {"pool": pool}, row | {"correct": False}], Repeats(["?"])
    )
    right = {name for name, (first, _) in found.items() if first}
    assert right == {"dual × language", "dual × language × nearest", "verifier", "any in the pool"}
    assert not any(second for _, second in found.values())
