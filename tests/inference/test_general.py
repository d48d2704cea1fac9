"""The bundled `general` model. These tests download its base, and skip where they cannot."""

import pytest
from conftest import cases

from lightning_calc import InputError, Solver, Task


@pytest.fixture(scope="module")
def solver():
    solver = Solver.load()
    try:
        solver.model("general")
    except InputError as error:
        if "cannot be downloaded" not in str(error) and "extra" not in str(error):
            raise
        pytest.skip(str(error))
    return solver


def test_auto_gives_it_what_the_small_models_refuse(solver):
    [solution] = solver.solve("What is 15% of 80?")
    assert (solution.model, solution.answer) == ("general", "12")


def test_it_answers_most_everyday_questions_and_few_wrongly(solver):
    rows = cases("everyday")
    found = solver.solve(row["question"] for row in rows)
    right = [
        Task().is_correct(s.answer or "none", row["answer"] or "none")
        for s, row in zip(found, rows, strict=True)
    ]
    wrong = [s for s, is_right in zip(found, right, strict=True) if s.answer and not is_right]
    assert sum(right) >= 0.8 * len(rows) and len(wrong) < 0.1 * len(rows)
