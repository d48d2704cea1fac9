"""The bundled `general` model. These tests download its base, and skip where they cannot."""

import pytest
from conftest import cases

from lightning_calc import InputError, Solver, Task


@pytest.fixture(scope="module")
def solver():
    solver = Solver.load()
    try:
        solver.reasoner("general")
    except InputError as error:
        if "cannot be downloaded" not in str(error) and "extra" not in str(error):
            raise
        pytest.skip(str(error))
    return solver


def test_auto_gives_it_what_the_small_models_refuse(solver):
    [solution] = solver.solve("What is 15% of 80?")
    assert (solution.model, solution.answer) == ("general", "12")


def test_it_gets_half_of_the_everyday_questions_right(solver):
    rows = cases("everyday")
    found = solver.solve([row["question"] for row in rows], beam=1, min_confidence=0)
    right = [
        Task().is_correct(s.answer or "none", row["answer"] or "none")
        for s, row in zip(found, rows, strict=True)
    ]
    assert sum(right) >= len(rows) / 2
