"""`test` on whatever `solve` takes, with thresholds, options and samples."""

import json
from itertools import combinations
from pathlib import Path

import pytest
import scripted
from conftest import QUIET, ROOT, json_lines, metric_rows, ranking, run

from lightning_calc import Problem
from lightning_calc.decoding.ranking import Candidate
from lightning_calc.training.judging import judge
from lightning_calc.training.metrics import pass_at

FIXTURES = ROOT / "tests/fixtures/v2"
APPLES = "Ann has 3 bags of 4 apples. How many apples has she?"


def scored(model, rows, *flags, command="test", folder="run"):
    Path("own.jsonl").write_text("".join(json.dumps({"question": q, "answer": a}) + "\n" for q, a in rows))
    arguments = [f"--ckpt_path={model}", "--data.test_files=own.jsonl", f"--run_dir={folder}", *flags]
    assert run(command, *arguments, *QUIET) == 0
    results = Path(folder, "results.json")
    predictions = json_lines(Path(folder, "predictions.jsonl").read_text())
    return json.loads(results.read_text()) if results.exists() else {}, predictions


def test_a_bundled_model_is_scored_with_every_answer_and_as_solve_gives_them(capsys):
    rows = [("What is 12 + 5?", 17), ("What is 30 - 4?", 26), ("What is 2 + 2?", 5), ("Not 3 + 4, ever", 7)]
    results, predictions = scored("arithmetic", rows, "--model.decoding.min_confidence=0.01")
    assert [row["by_default"] for row in predictions] == ["right", "right", "wrong", "withheld"]
    assert results["test/by_default/right"] == 0.5 and results["test/own/by_default/withheld"] == 0.25
    assert results["test/accuracy"] == sum(row["correct"] for row in predictions) / 4
    assert "by default: right  wrong  withheld" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["spans", "combination"])
def test_an_exported_folder_predicts_what_it_solves(name):
    solved = json_lines((FIXTURES / name / "solutions.jsonl").read_text())
    solved = [row for row in solved if row["answer"]]
    _, rows = scored(FIXTURES / name / "model", [(row["question"], 1) for row in solved], command="predict")
    assert solved and [row["answer"] for row in rows] == [row["answer"] for row in solved]


def test_validate_takes_a_bundled_model(tiny_data):
    assert (
        run("validate", "--ckpt_path=probability", f"--data.path={tiny_data}", "--run_dir=run", *QUIET) == 0
    )
    assert json.loads(Path("run/results.json").read_text())["val/accuracy"] > 0.8


def test_auto_is_scored_with_its_roster_and_panel(monkeypatch, capsys):
    first = "She has: 3 * 4 =>\nAnswer: apples = 12"
    others = {"general": "x=3+4", "equations": "x=3+4", "samples": ["It is"]}
    scripted.install(monkeypatch, first=first, **others)
    results, rows = scored("auto", [("What is 12 + 5?", 17), (APPLES, 12), ("a" * 2000, 1)])
    found = [(row["model"], row["correct"], row["by_default"]) for row in rows]
    assert found[:2] == [("arithmetic", True, "right"), ("tutor", True, "withheld")]
    assert results["test/failures/refused"] == pytest.approx(1 / 3, abs=1e-5)

    flags = ["--ckpt_path=auto", "--data.test_files=own.jsonl", *QUIET]
    assert run("test", *flags, "--model.decoding.samples=2") == 1
    assert "auto takes only beam" in capsys.readouterr().err


def test_auto_is_scored_by_its_whole_panel_and_by_default_as_solve_gives_up(monkeypatch):
    right, wrong = (f"She has: 3 {sign} 4 =>\nAnswer: apples = {n}" for sign, n in (("*", 12), ("+", 7)))
    scripted.install(monkeypatch, first=wrong, general="x=5", equations="x=12", samples=[right] * 4)
    _, [row] = scored("auto", [(APPLES, 12)])
    assert (row["correct"], row["by_default"], len(row["checks"])) == (True, "withheld", 2)


def test_auto_is_not_scored_with_a_stand_in(monkeypatch, capsys):
    scripted.install(monkeypatch, missing=["tutor"], general="x=3*4")
    Path("own.csv").write_text(f"question,answer\n{APPLES},12\n")
    assert run("test", "--ckpt_path=auto", "--data.test_files=own.csv", "--run_dir=run", *QUIET) == 1
    assert "error: tutor: its base" in capsys.readouterr().err and not Path("run/results.json").exists()


@pytest.mark.parametrize(("gold", "is_right"), [("12%", True), ("A", True), ("12", False), ("0.12", False)])
def test_multiple_choice_is_judged_by_the_letter(gold, is_right):
    question = "What is 3 of 25?\nA) 12%\nB) 12\nC) 0.12"
    found = ranking([scripted.candidate(question, "Answer: share = 12% (A)")])
    assert judge("set", Problem(question, gold), found, scripted.WORKED)["correct"] is is_right


def test_the_majority_wins_whatever_its_probability():
    votes = [("7", -0.1), ("9", -5.0), ("9", -6.0), (None, -0.01), (None, -0.01), (None, -0.01)]
    found = ranking([Candidate([], answer, "ok", score, "l2r") for answer, score in votes], "majority")
    assert (found.winner.score, found.confidence) == (-5.0, pytest.approx(1 / 3))


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("right", [0, 2, 5])
def test_pass_at_k_is_the_mean_over_all_subsets(k, right):
    subsets = list(combinations([True] * right + [False] * (5 - right), k))
    row = {"sample_answers": ["1"] * 5, "samples_correct": right}
    assert pass_at(k, row) == pytest.approx(sum(map(any, subsets)) / len(subsets))


def test_samples_vote_and_give_pass_at_k(capsys):
    rows = [(f"What is {n} + 5?", n + 5) for n in range(10, 22)]
    flags = ["--model.decoding.samples=3", "--model.decoding.temperature=2.2"]
    results, first = scored("arithmetic", rows, *flags)
    drawn = len(first[0]["sample_answers"])
    assert results["test/pass@1"] == pytest.approx(
        sum(r["samples_correct"] for r in first) / 12 / drawn, abs=1e-5
    )
    assert results["test/pass@1"] < results["test/accuracy"] <= results[f"test/pass@{drawn}"]
    assert "test/pass@2" in metric_rows(Path("run"))[-1] and "pass@2" in capsys.readouterr().out

    _, again = scored("arithmetic", rows, *flags, "--data.eval_batch_size=5", folder="again")
    _, other = scored("arithmetic", rows, *flags, "--seed_everything=1", folder="other")
    answers = [[row["sample_answers"] for row in own] for own in (first, again, other)]
    assert answers[0] == answers[1] != answers[2]
