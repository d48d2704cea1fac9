import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from conftest import ROOT, cases, json_lines, run, shared

from lightning_calc import InputError, Solver
from lightning_calc.data.entries import read_deepmind
from lightning_calc.decoding.calibration import calibrate, calibrated
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage

SEQUENCE = (
    "Calculate prob of sequence jppx when four letters picked without replacement from {x: 3, j: 1, p: 5}."
)
LEVEL_SET = (
    "Calculate prob of picking 2 b and 2 d when four letters picked without replacement from dbbbjbbd."
)


@pytest.fixture(scope="module")
def solver():
    return Solver.load("probability")


@pytest.mark.parametrize("kind", ["level_set", "sequence"])
@pytest.mark.parametrize(
    ("file", "target"),
    [("interpolate/probability__swr_p_{}", 997), ("extrapolate/probability__swr_p_{}_more_samples", 990)],
)
def test_bundled_model_on_deepminds_files(solver, kind, file, target):
    problems = read_deepmind(shared(f"data/mathematics/{file.format(kind)}.txt"))
    solutions = solver.solve(problem.question for problem in problems)
    assert sum(s.answer == p.answer for s, p in zip(solutions, problems, strict=True)) >= target


def test_reference_questions(solver):
    for case in cases("questions"):
        allowed = [case["answer"], None] if case["may_refuse"] else [case["answer"]]
        assert solver.solve(case["question"])[0].answer in allowed, case


@pytest.mark.parametrize(
    ("sequence", "bag", "answer"), [("is", "sis", "1/3"), ("of", "of", "1/2"), ("an", "and", "1/6")]
)
def test_letters_that_spell_a_word(solver, sequence, bag, answer):
    question = f"What is prob of sequence {sequence} when two letters picked without replacement from {bag}?"
    assert solver.solve(question)[0].answer == answer


def test_text_marks_what_the_calculator_wrote(capsys):
    assert run("solve", SEQUENCE) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  j:1+p:5+x:3 = [9]",
        "  j:1+p:2+x:1 = [4]",
        "  j:P(1,1)*p:P(5,2)*x:P(3,1)/P(9,4) = [5/252]",
        "Answer: 5/252 (≈ 0.0198413), confidence 1.00; the calculator wrote what is in [ ]",
        "Model: probability",
    ]


@pytest.mark.parametrize("beam", [1, 3])
def test_json_equals_python_and_keeps_failed_questions_in_order(solver, capsys, beam):
    questions = [SEQUENCE, " ", LEVEL_SET, "a" * 1001]
    assert run("solve", "--json", "--model=probability", "--beam", beam, *questions) == 0
    rows = json_lines(capsys.readouterr().out)
    assert rows == [solution.to_dict() for solution in solver.solve(questions, beam)]
    assert [row["question"] for row in rows] == questions
    assert [(r["answer"], r["status"]) for r in rows] == [
        ("5/252", "ok"),
        (None, "refused"),
        ("1/7", "ok"),
        (None, "refused"),
    ]
    assert "limit is 1000" in rows[3]["reason"]


def test_a_bad_row_does_not_stop_the_others(capsys):
    Path("in.jsonl").write_text(
        f'{{"question": "{SEQUENCE}"}}\n{{oops\n{{"text": 1}}\n{{"question": "{LEVEL_SET}"}}'
    )
    assert run("solve", "--json", "--input", "in.jsonl") == 1
    out, err = capsys.readouterr()
    assert [row["answer"] for row in json_lines(out)] == ["5/252", None, None, "1/7"]
    assert "in.jsonl, line 2" in err


def test_export_is_self_contained(tiny_run):
    shutil.copy(tiny_run / "checkpoints/last.ckpt", "own.ckpt")
    expected = Solver.load("own.ckpt").solve([SEQUENCE, LEVEL_SET])
    assert run("export", "own.ckpt", "model") == run("export", "own.ckpt", "model") == 0
    Path("own.ckpt").unlink()
    assert sorted(path.name for path in Path("model").iterdir()) == [
        "README.md",
        "model.json",
        "model.safetensors",
    ]
    assert Solver.load("model").solve([SEQUENCE, LEVEL_SET]) == [replace(s, model="model") for s in expected]


def test_the_model_card_tells_the_training_and_an_edited_one_is_kept(tiny_run):
    assert run("export", tiny_run, "model") == 0
    card = Path("model/README.md").read_text()
    assert "| Recipe | `quickstart` |" in card and '"name": "probability"' in card
    Path("model/README.md").write_text(card + "My notes")
    assert run("export", tiny_run, "model") == 1
    assert Path("model/README.md").read_text().endswith("My notes")


def test_auto_gives_each_question_to_the_first_model_that_accepts_it():
    found = Solver.load().solve(["What is 1 + (2 - -3)?", SEQUENCE])
    assert [(s.model, s.answer) for s in found] == [("arithmetic", "6"), ("probability", "5/252")]


def test_an_answer_under_the_threshold_is_withheld_and_its_steps_are_shown():
    model = ROOT / "tests/fixtures/v1/characters/model"
    [given], [withheld] = (Solver.load(model).solve("Add 7 and 9.", min_confidence=c) for c in (0, 1))
    assert given.answer is not None
    assert (withheld.answer, withheld.status, withheld.steps) == (None, "unsure", given.steps)


def test_a_model_that_is_unsure_passes_the_question_on():
    sure = storage.load("arithmetic")
    unsure = replace(sure, decoding=replace(sure.decoding, calibration=(1, -50)))
    assert Solver({"first": unsure, "second": sure}).solve("What is 1 + 2?")[0].model == "second"
    [kept] = Solver({"first": unsure, "second": storage.load("probability")}).solve("What is 1 + 2?")
    assert (kept.model, kept.status, kept.parts) == ("first", "unsure", [])


def test_a_withheld_answer_shows_enough_digits_to_differ():
    solver = Solver.load(ROOT / "tests/fixtures/v1/characters/model")
    [given] = solver.solve("Add 7 and 9.")
    [withheld] = solver.solve("Add 7 and 9.", min_confidence=given.confidence + 1e-5)
    found, needed = map(float, re.findall(r"\d\.\d+", withheld.reason))
    assert found < needed


def test_export_calibrates_on_problems_and_limits_the_wrong_answers():
    rows = (f"What is {n} + 2?,{n + 2 + (n < 3)}\n" for n in range(200))
    Path("problems.csv").write_text("question,answer\n" + "".join(rows))
    assert run("export", "arithmetic", "model", "--calibrate=problems.csv", "--wrong=0.05") == 0
    assert run("export", "model", "again", "--calibrate=problems.csv", "--wrong=0.05") == 0
    [first], [second] = (Solver.load(name).solve("What is 50 + 2?") for name in ("model", "again"))
    assert first.answer == "52" and first.confidence == second.confidence == pytest.approx(0.985, abs=0.015)


def test_the_limit_on_wrong_answers_leaves_a_margin():
    rows = [
        {"answer": "1", "confidence": (n + 1) / 1001, "correct": n % 4 > 0 and n > 300} for n in range(1000)
    ]
    decoding = calibrate(Decoding(), rows, wrong=0.05)
    shown = [
        r
        for r in rows
        if round(calibrated(r["confidence"], *decoding.calibration), 4) >= decoding.min_confidence
    ]
    assert sum(not row["correct"] for row in shown) == 38


def test_export_calibrates_on_a_runs_predictions():
    rows = [
        {"answer": "1", "confidence": (n + 1) / 101, "correct": n >= 50 or n % 5 == 0} for n in range(100)
    ]
    Path("run").mkdir()
    Path("run/predictions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert run("export", "arithmetic", "model", "--calibrate=run", "--half") == 0
    stored = json.loads(Path("model/model.json").read_text())["decoding"]
    chances = [calibrated(row["confidence"], *stored["calibration"]) for row in rows]
    assert sum(chances) / 100 == pytest.approx(0.6, abs=0.01)
    given = [row["correct"] for row, c in zip(rows, chances, strict=True) if c >= stored["min_confidence"]]
    assert (len(given), sum(given)) == (56, 51)
    assert Solver.load("model").solve("What is 1 + 2?")[0].answer == "3"


def test_the_prompt_answers_line_by_line(monkeypatch, capsys):
    typed = io.StringIO("What is 1 + 2?\n\nWhat is 5 - 7?\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    assert run("solve", "--json") == 0
    assert [row["answer"] for row in json_lines(capsys.readouterr().out)] == ["3", "-2"]


def test_export_does_not_replace_other_files(tiny_run, capsys):
    Path("notes.txt").write_text("mine")
    assert run("export", tiny_run, ".") == 1
    assert "choose another folder" in capsys.readouterr().err and Path("notes.txt").exists()


def test_bad_models_name_the_cause():
    assert run("export", "probability", "model") == 0
    description = json.loads(Path("model/model.json").read_text())
    for change, message in [({"format_version": 3}, "upgrade"), ({"architecture": {"depth": 1}}, "damaged")]:
        Path("model/model.json").write_text(json.dumps(description | change))
        with pytest.raises(InputError, match=message):
            Solver.load("model")
    Path("model/model.safetensors").write_bytes(b"12")
    with pytest.raises(InputError, match="cut short"):
        Solver.load("model")
    with pytest.raises(InputError, match="probability"):
        Solver.load("nonesuch")


def test_a_checkpoint_cannot_run_code():
    class Trap:
        def __reduce__(self):
            return open, ("sprung", "w")

    torch.save({"lightning_calc": Trap()}, "trap.ckpt")
    assert run("solve", "--model", "trap.ckpt", "?") == run("test", "--ckpt_path", "trap.ckpt") == 1
    assert not Path("sprung").exists()


def test_solving_imports_no_training_library():
    heavy = "{'pytorch_lightning', 'wandb', 'datasets', 'transformers'}"
    code = (
        f"import sys, lightning_calc as c; c.Solver.load().solve('1 + 2'); print({heavy} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
