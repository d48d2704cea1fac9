"""`auto` with the bundled `tutor`. These tests download 4.2 GB, so they run only where TEST_TUTOR is set."""

import os

import pytest
from conftest import cases

from lightning_calc import TASKS, Solver
from lightning_calc.inference import solver as solving
from lightning_calc.symbolic.worded.measures import unit_of

pytestmark = pytest.mark.skipif(not os.environ.get("TEST_TUTOR"), reason="needs TEST_TUTOR=1, and 4.2 GB")

WHOLE_ORDER = solving._AUTO_ORDER  # as it is before conftest.py takes `tutor` out
TASK = TASKS["typed"]()


@pytest.fixture(scope="module")
def solver():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solving, "_AUTO_ORDER", WHOLE_ORDER)
        solver = Solver.load()
    solver.model("tutor")  # A failure must not pass for the fallback to `general`.
    return solver


def unit_named(spelling):
    spelling = spelling.replace("$", "dollars")
    return spelling if (unit := unit_of(spelling)) is None else str(unit)


def is_wholly_right(solution, row):
    """The parts stand in the order asked, and a unit may have any usual spelling."""
    if row["answer"] is None or solution.answer is None:
        return row["answer"] is solution.answer is None
    given, wanted = solution.answer.split("; "), row["answer"].split("; ")
    if len(given) != len(wanted) or not all(map(TASK.is_correct, given, wanted)):
        return False
    unit = solution.parts[0]["unit"] or ""
    has_unit = "unit" not in row or unit_named(unit) == unit_named(row["unit"])
    return has_unit and solution.choice == row.get("choice")


def test_it_answers_in_the_form_that_is_asked_for(solver):
    rows = cases("forms")
    found = zip(solver.solve(row["question"] for row in rows), rows, strict=True)
    missed = [solution for solution, row in found if not is_wholly_right(solution, row)]
    wrong = [solution for solution in missed if solution.answer is not None]
    assert len(missed) <= 0.25 * len(rows), [solution.question for solution in missed]
    assert len(wrong) <= 2, [(solution.question, solution.answer) for solution in wrong]


def test_it_answers_everyday_questions(solver):
    rows = cases("everyday")
    found = zip(solver.solve(row["question"] for row in rows), rows, strict=True)
    missed = [s for s, row in found if not TASK.is_correct(s.answer or "none", row["answer"] or "none")]
    assert len(missed) <= 0.15 * len(rows), [solution.question for solution in missed]
    assert sum(solution.answer is not None for solution in missed) <= 1


def test_a_question_gets_the_same_result_alone_as_in_a_batch(solver):
    for together in solver.solve(row["question"] for row in cases("forms")[::7]):
        [alone] = solver.solve(together.question)
        assert (alone.steps, alone.answer, alone.status) == (together.steps, together.answer, together.status)
        assert [check["agrees"] for check in alone.checks] == [check["agrees"] for check in together.checks]
        assert alone.confidence == pytest.approx(together.confidence, abs=0.01)
