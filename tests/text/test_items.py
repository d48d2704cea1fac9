import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc import Solver
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import question_fault

LABELS = (
    "1. |12.\t|2) |2)|3.) |(4) |(4). |[5] |（6） |①|1a) |1.2) |b) |(c) |Q7. |Q7 |Question 8: |No. 9 |#10 |• "
)
SUMS = ["6 + 7", "(1 + 2) * 3", "1.5 + 2 =", "What is 9 - 4?", "A pen costs $3. How much do 4 cost?"]


@pytest.mark.parametrize("label", LABELS.split("|"))
def test_an_items_number_is_removed(label):
    assert [without_item_number(label + question) for question in SUMS] == SUMS


@pytest.mark.parametrize(
    "question",
    [
        *"(4) + 7|(4) - 7|(4)-7|(4) -7|(4) x 7|(4) times 7|(2) (3)|(2)(3) + 1|(2) (-3) (4)|(2)(3+4)".split(
            "|"
        ),
        *"1.5 + 2|3. + 4|(-4) 6 + 7|(4)^2|12: 4|5.|(4)|(2)x = 6|- 5 + 3|Q1 + Q2 = 5|(a) * 2 = 6".split("|"),
        "(a) What is 2 + 3? (b) What is twice that?",
        "3 apples cost $6. How much is one?",
        "Problem 3 takes 5 minutes. How long do 4 such take?",
    ],
)
def test_a_number_of_the_sum_stays(question):
    assert (without_item_number(question), question_fault(question)) == (question, None)


@pytest.mark.parametrize(
    "question", ["(2) (3 + 4)", "(2) (-3) + 4", "(4)6 + 7", "3. - 5 + 8", "3.-5+8", "(9) -(3)", "(4) x = 12"]
)
def test_an_ambiguous_number_is_refused(question):
    assert without_item_number(question) == question
    assert "may be the item's number" in question_fault(question)


@given(st.text("12.()[]-+ xQa:", max_size=12))
def test_only_a_start_is_removed_and_something_stays(text):
    tidied = without_item_number(text)
    assert text.endswith(tidied) and bool(tidied.strip()) == bool(text.strip())


def test_the_solver_answers_the_sum_and_repeats_the_question_as_written():
    answers = {"(4) 6 + 7": "13", "3. -5 + 8": "3", "(6) -2 + 5": "3", "(4) + 7": "11", "(2) (3 + 4)": None}
    assert {s.question: s.answer for s in Solver.load("arithmetic").solve(answers)} == answers
