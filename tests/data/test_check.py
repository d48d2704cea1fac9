import json
from pathlib import Path

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from data_gen.__main__ import main as data_gen
from lightning_calc.data.entries import Columns, read_entries
from lightning_calc.errors import InputError
from lightning_calc.formats.claims import claimed_results


@pytest.fixture
def check(capsys):
    def check(*options, question="Take 3 and 4.", **cells):
        Path("a.jsonl").write_text(json.dumps({"question": question, **cells}))
        status = data_gen(["check", "a.jsonl", *options])
        return status, "".join(capsys.readouterr())

    return check


def test_wrong_steps_in_plain_text_are_faults():
    found = read_entries(ROOT / "tests/cases/faults/files/wrong-steps-called-sound.jsonl", Columns())
    assert [entry.fault.removeprefix("step 1: ") for entry in found] == [
        "3 * 4 is 12, not 13",
        "20% * 50 is 10, not 11",
        "5 + 3 is 8, not 9",
        "7+2 is 9, not 10",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "3x4=N",
        "1. 3 X 4 = N",
        "€3 × 4 = €N",
        "So she has 3*4 = N cats.",
        "On day 2, she has 3*4=N.",
        "Total = 3*4 = N",
        "N = 3*4",
        "2*(2+4) = 2*6 = N",
        "3 times 4 equals N",
        "50% of 24 = N",
        r"$3 \times 4 = N$",
        "**3 x 4 = N**",
        "3 bags x 4 nuts = N nuts",
    ],
)
def test_a_calculation_in_any_spelling_is_sound_only_if_it_is_right(check, line):
    assert check(answer=12, steps=line.replace("N", "12")) == (0, "1 of 1 rows are sound.\n")
    status, output = check(answer=13, steps=line.replace("N", "13"))
    assert status == 1 and "line 1: " in output and "0 of 1" in output


@pytest.mark.parametrize(
    "steps",
    [
        "Three fours make twelve.",
        "2y + 3 = 27\n24/2=12",
        "Half of 20+4 = 12",
        "So 62/5 = 12 remainder 2",
        "So 3 / 1/4 = 12",
        "1 foot + 0 inches = 12 inches",
        "3+4=7\nThe answer is 12.",
    ],
)
def test_what_cannot_be_checked_is_trained_on_but_not_called_sound(check, steps):
    status, output = check(answer=12, steps=steps)
    assert status == 1 and "line 1: not checked: " in output
    assert read_entries(Path("a.jsonl"), Columns())[0].problem.steps


@given(st.text("12 .,+-*/x=()%$a\\", max_size=30))
def test_any_line_gives_results_or_a_message(line):
    try:
        assert len(list(claimed_results(line))) <= line.count("=")
    except InputError as error:
        assert ", not " in str(error)


def test_a_file_of_blank_rows_does_not_pass(check):
    status, output = check(question="", answer=None, note="later")
    assert status == 1 and "holds no problems" in output


@pytest.mark.parametrize("column", ["work", "steps"])
def test_steps_that_are_asked_for_are_read_beside_equations(check, column):
    row = {"answer": 7, "equations": "x=3+4", column: "3+4=8"}
    assert check(**row)[0] == 0
    assert "3+4 is 7, not 8" in check("--steps", column, **row)[1]
    if column == "work":
        assert read_entries(Path("a.jsonl"), Columns(steps="work"))[0].fault


@pytest.mark.parametrize(("equations", "answer"), [("x=lcm(3,4)", 12), ("x=round(4/3)", 1), ("none", "none")])
def test_equations_for_a_language_model_get_a_hint(check, equations, answer):
    status, output = check(answer=answer, equations=equations)
    assert status == 1 and "--format equations" in output
    assert check("--format", "equations", answer=answer, equations=equations)[0] == 0
    assert "--format" not in check(answer=99, equations=equations)[1]
