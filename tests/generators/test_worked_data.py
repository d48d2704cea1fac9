"""The worked solutions that `tutor` learns from, and AQuA."""

import json
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT, json_lines, shared

from data_gen.__main__ import main as data_gen
from data_gen.worked.public import SOURCES
from data_gen.worked.records import SOLUTIONS, read_solutions
from lightning_calc.data import stored
from lightning_calc.data.repeats import Repeats, text_key
from lightning_calc.text.options import without_options


def records_in(paths):
    return [record for path in sorted(paths) for record in json_lines(path.read_text(encoding="utf-8"))]


@pytest.fixture(scope="module")
def records():
    return records_in(SOLUTIONS.glob("*.jsonl"))


def test_there_are_enough_and_no_public_problem_is_quoted(records):
    assert len(records) >= 6000
    referring = [record for record in records if "source" in record]
    assert {record["source"] for record in referring} == set(SOURCES)
    assert {key for record in referring for key in record} <= {"source", "key", "steps", "round"}


@pytest.mark.parametrize("are_public", [False, True])
def test_a_sample_passes_the_tools_check(records, are_public, monkeypatch):
    if are_public:
        monkeypatch.setenv("DATA_SOURCE", str(shared("data")))
    own = [record for record in records if (record.get("source", "school") != "school") == are_public]
    Path("sample.jsonl").write_text("".join(json.dumps(r) + "\n" for r in Random(0).sample(own, 75)))
    assert sum(bool(problem.steps) for problem in read_solutions(Path("sample.jsonl"))) == 75


def test_no_question_is_a_near_copy_of_a_test_problem(records):
    files = [ROOT / f"tests/cases/{name}.jsonl" for name in ("forms", "everyday")]
    tests = records_in([*files, *ROOT.glob("data_gen/school/test/*.jsonl")])
    held_out = Repeats(row["question"] for row in tests if isinstance(row.get("question"), str))
    assert [r["question"] for r in records if "question" in r and r["question"] in held_out] == []


def test_aqua_has_its_test_problems_with_the_values_of_their_options(monkeypatch):
    rows = records_in([shared("data/aqua/test.json")])
    monkeypatch.setenv("DATA_SOURCE", str(shared("data")))
    assert data_gen(["aqua"]) == 0
    train, test = (stored.read(Path("data/aqua"))[split].to_list() for split in ("train", "test"))
    assert len(test) == len(rows) == 254
    for problem, row in zip(test, rows, strict=True):
        right = row["options"]["ABCDE".index(row["correct"])]
        assert problem["answer"] and right.strip().endswith(problem["answer"])
        assert f"\n{row['correct']}) {problem['answer']}" in problem["question"]
    learnt, tested = ({text_key(without_options(p["question"])) for p in split} for split in (train, test))
    assert len(learnt) > 100 and not learnt & tested
