import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from conftest import cases, json_lines, run, shared

from lightning_calc import InputError, Solver
from lightning_calc.data.readers import read_deepmind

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
        "Answer: 5/252 (0.0198413), confidence 1.00; the calculator wrote what is in [ ]",
    ]


@pytest.mark.parametrize("beam", [1, 3])
def test_json_equals_python_and_keeps_failed_questions_in_order(solver, capsys, beam):
    questions = [SEQUENCE, " ", LEVEL_SET, "a" * 1001]
    assert run("solve", "--json", "--beam", beam, *questions) == 0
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
    assert sorted(path.name for path in Path("model").iterdir()) == ["model.json", "model.safetensors"]
    assert Solver.load("model").solve([SEQUENCE, LEVEL_SET]) == expected


def test_export_does_not_replace_other_files(tiny_run, capsys):
    Path("notes.txt").write_text("mine")
    assert run("export", tiny_run, ".") == 1
    assert "choose another folder" in capsys.readouterr().err and Path("notes.txt").exists()


def test_bad_models_name_the_cause():
    assert run("export", "probability", "model") == 0
    description = json.loads(Path("model/model.json").read_text())
    for change, message in [({"format_version": 2}, "upgrade"), ({"architecture": {"depth": 1}}, "damaged")]:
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
    code = f"import sys, lightning_calc as c; c.Solver.load().solve('a'); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
