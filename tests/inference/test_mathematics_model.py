"""The bundled `mathematics` model."""

from pathlib import Path

import pytest
from conftest import ROOT, cases, json_lines, run, shared

from lightning_calc import TASKS, Solver, Task
from lightning_calc.data.entries import read_deepmind

ANSWERS = {
    "Let f(x) = x**2 + 1. Let a be f(3). What are the prime factors of a?": "2, 5",
    "Let a = 9. Is 3 a factor of a?": "True",
    "Let f(x) = 2*x. Let g(x) = x + 1. Give f(3) + g(2).": "9",
    "What is y in 2*y + 1 = 0?": "-1/2",
    "What is the common denominator of 1/4 and 5/6?": "12",
    "How many minutes are there between 11:00 PM and 1:00 AM?": "120",
    "How many minutes are there between 6:00 AM and 9:00 PM?": "900",
    "Factor x^2 - 1.": "(x - 1)*(x + 1)",
    "what is 7 times 8": "56",
    "What is 5 less than 12?": "7",
    "Is 5 less than 12?": "True",
    "Round 1250 to the nearest hundred.": "1300",
    "How many grams are there in three quarters of a kilogram?": "750",
    "Convert add (base 16) to base 10.": "2781",
    f"Sort {', '.join(str(n * 7 % 30) for n in range(30))}.": ", ".join(map(str, range(30))),
}
OTHER_WORDINGS = [
    "What is 2 + 3 times 4?",
    "Subtract 5 from 3 + 9.",
    "Add 3 and 4 and 5.",
    "Divide 1/2 by 1/4.",
    "What is 3 1/2 * 2?",
    "What is 15² * 2?",
    "Is 8 not even?",
    "Factor 12.",
    "How many days are there in 2 years?",
    "What is 2 hours after 11:00 PM?",
    "Round 1234 to 2 significant figures.",
    "Tom has 3 apples. What is 3*4?",
    "Two letters picked with replacement from aab. What is prob of sequence aa?",
    "Is 3 x factor of 12?",
    "How many grams are there in 3/4 of x kilogram?",
]
OPEN_QUESTIONS = {
    "What is a in 2*x + 1 = 0?": "a is no unknown",
    "Let y = 3. Find y such that 2*x + y = 0.": "y is no unknown",
    "Differentiate x**2 wrt y.": "y is no unknown",
    "Simplify (x**2)**(1/2) assuming y is positive.": "y is no unknown",
    "Solve 2*x + 3.": "no equation",
    "Let f(x) = 2*x. Let a be g(2). Is a even?": "function g",
    "Let a = 2. Calculate a(3).": "function a",
    "Let x = 5. What is y?": "y no value",
    "Let x = y + 1. What is x?": "x or y",
    "Let f(x) = 2*y. Calculate f(3).": "f or y",
    "Let a = 4. Let b = 6. Find the common denominator of a and b.": "only of fractions",
    "Find the common denominator of 2/4 and 1/6.": "lowest terms",
    "What comes next: 2, 3, 5, 8?": "sum of the two",
    "What is 12/25/2024?": "a date",
    "What is 2024-01-15?": "a date",
}


@pytest.fixture(scope="module")
def solver():
    return Solver.load("mathematics")


def test_auto_gives_it_the_questions_of_its_scope():
    found = Solver.load().solve(ANSWERS)
    assert [(s.model, s.answer) for s in found] == [("mathematics", answer) for answer in ANSWERS.values()]


@pytest.mark.parametrize("folder", ["interpolate", "extrapolate"])
def test_it_spells_deepminds_answers(solver, folder):
    files = shared(f"data/mathematics/{folder}").glob("*.txt")
    problems = [problem for file in files for problem in read_deepmind(file, TASKS["exact"]())[:5]]
    assert (
        [s.answer for s in solver.solve(p.question for p in problems)] == [p.answer for p in problems] != []
    )


def test_it_refuses_wordings_that_it_would_misread(solver):
    assert [s.question for s in solver.solve(OTHER_WORDINGS) if s.status != "refused"] == []


@pytest.mark.parametrize(("question", "reason"), OPEN_QUESTIONS.items())
def test_it_refuses_names_and_numbers_that_leave_the_answer_open(solver, question, reason):
    [solution] = solver.solve(question)
    assert solution.status == "refused" and reason in solution.reason


def test_it_takes_only_those_school_problems_that_it_gets_right(solver):
    rows = json_lines((ROOT / "data_gen/school/validation.jsonl").read_text(encoding="utf-8"))
    rows += cases("everyday")
    found = zip(solver.solve(row["question"] for row in rows), rows, strict=True)
    taken = [(s.answer, row["answer"]) for s, row in found if s.status != "refused"]
    assert taken and all(Task().is_correct(answer, gold) for answer, gold in taken)


def test_an_expression_is_shown_without_decimals_and_can_be_explained(capsys):
    question = "Simplify x*x**(1/2) assuming x is positive."
    assert run("solve", "--model=mathematics", question) == 0
    assert "= [x**(3/2)]\nAnswer: x**(3/2), confidence" in capsys.readouterr().out
    assert run("explain", "--model=mathematics", question, "-o", "page.html") == 0
    assert "pointer" in Path("page.html").read_text(encoding="utf-8")
