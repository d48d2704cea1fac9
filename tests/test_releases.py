from pathlib import Path

import pytest
from conftest import QUIET, ROOT, json_lines, run

from lightning_calc import Solver
from lightning_calc.data import stored

VERSION_1 = ROOT / "tests/fixtures/v1"


@pytest.mark.parametrize("name", ["model", "last.ckpt"])
def test_models_of_version_1_give_their_solutions(name):
    expected = json_lines((VERSION_1 / "solutions.jsonl").read_text())
    found = Solver.load(VERSION_1 / name).solve(row["question"] for row in expected)
    assert [(s.steps, s.answer) for s in found] == [(row["steps"], row["answer"]) for row in expected]


def test_a_run_of_version_1_resumes_on_its_data():
    assert {name: len(rows) for name, rows in stored.read(VERSION_1 / "data").items()} == {
        "train": 8,
        "validation": 2,
        "interpolation": 2,
        "extrapolation": 2,
    }
    start = ["--ckpt_path", VERSION_1 / "last.ckpt", "--data.path", VERSION_1 / "data", *QUIET]
    assert run("fit", *start, "--trainer.max_steps=302", "--run_dir=run") == run("test", *start) == 0
    assert Path("run/checkpoints/last.ckpt").exists()
