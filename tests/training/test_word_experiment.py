import json
import re
from importlib import import_module

import datasets
import pytest
from conftest import ROOT

from lightning_calc.data.repeats import Repeats
from lightning_calc.training import recipes


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module


@pytest.mark.parametrize(
    "part", ["dolphin", "alg514", "svamp-tuned", "gsm8k", "school", "sources", "public", "reinforce-language"]
)
def test_each_stage_needs_only_earlier_ones(benchmarks, part):
    made = set()
    for done, arguments in benchmarks("word_runs").stages([part]):
        model = {}
        for name in (a.removeprefix("--config=") for a in arguments if a.startswith("--config=")):
            for path in recipes.chain(name):
                model |= recipes.read(path).get("model", {})
        model |= {a[8:].partition("=")[0]: a for a in arguments if a.startswith("--model.")}
        text = json.dumps([model, arguments])
        made.add(str(done.parent))
        folds = range(5) if "crossval" in arguments else [0]
        for place in re.findall(r"runs/[\w/{}-]+", text):
            assert {place.replace("{fold}", str(fold)) for fold in folds} <= made
    assert any(place.split("/")[2] == part for place in made)


def test_the_verifier_sees_no_problem_that_repeats_a_test_problem(benchmarks):
    runs, tested = benchmarks("word_runs"), "Ann has 3 pears and buys 4 more. How many has she now?"
    for name in runs.SETS:
        split = datasets.Dataset.from_dict({"question": [tested if name == "alg514" else "What is 1 + 1?"]})
        datasets.DatasetDict(fold0=split).save_to_disk(f"data/{name}")
        (run := runs.FOLDER / name / "product").mkdir(parents=True)
        rows = [{"question": tested.upper()}, {"question": f"How long is {name}?"}]
        (run / "predictions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        (run / "results.json").write_text("{}")
    runs._gather_pools()
    kept = (runs.FOLDER / "pools" / "predictions.jsonl").read_text().splitlines()
    assert [json.loads(line)["question"] for line in kept] == [
        f"How long is {name}?" for name in ("dolphin", "draw", "svamp")
    ]


@pytest.mark.parametrize("recipe", ["dual-base", "language"])
def test_the_first_stages_hold_every_benchmark_out(recipe):
    data = {}
    for path in recipes.chain(f"combined/{recipe}"):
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
