import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc.symbolic.worded.values import canonical
from lightning_calc.tasks.typed import TypedTask

SAME = """324/5 | $64.80
True | yes
Leo | leo.
the same | same
3*x + 12 | 12 + 3x
2*x + 1 | y = 2x + 1
x >= 5 | 5 ≤ x
16:35 | 4:35 p.m.
16:35 | 4:35
3:4 | 3 : 4
3; 4 | (3, 4)
9; 2 | 9 R 2
2; 30 | 2 hours and 30 minutes
Leo; 5 | Leo; $5
none | None"""
DIFFERENT = """False | yes
Leo | Lea
x**2 - 1 | (x - 1)(x + 1)
4*6 | 2^3*3
x > 5 | x >= 5
x > 5 | 5 > x
16:35 | 4:35 am
16:35 | 04:35
4; 3 | (3, 4)
2 | 2 hours 30 minutes
none | 0"""


@pytest.mark.parametrize("row", [*SAME.split("\n"), *DIFFERENT.split("\n")])
def test_the_judge(row):
    assert TypedTask().is_correct(*row.split(" | ")) == (row in SAME.split("\n"))


@pytest.mark.parametrize("name", ["Jo-Jo", "B+", "U-12", "Class 1C", "Al", "I and II", "or " * 90 + "!"])
def test_a_name_is_no_formula(name):
    assert canonical(name) == name


@given(st.text("xy12 +-*/^()<>=:;.,$pmor", max_size=12), st.text(max_size=12))
def test_any_answer_can_be_judged(answer, gold):
    task = TypedTask()
    assert task.parse_answer(answer) == task.parse_answer(answer)
    assert task.is_correct(answer, answer) and not task.is_correct(None, gold)
    task.is_correct(answer, gold)
