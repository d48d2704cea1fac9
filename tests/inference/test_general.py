"""The bundled `general` model. These tests download its base, and skip where they cannot."""

import pytest
from conftest import cases

from lightning_calc import InputError, Solver, Task
from lightning_calc.model import cpu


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


def test_auto_without_tutor_gives_it_what_the_small_models_refuse(solver):
    [solution] = solver.solve("What is 15% of 80?")
    assert (solution.model, solution.answer) == ("general", "12")


def test_it_solves_most_everyday_questions_and_answers_few_wrongly(solver):
    rows = cases("everyday")
    attempts = solver.attempts([row["question"] for row in rows])
    right = [
        Task().is_correct(attempt.ranking.winner.answer, row["answer"] or "none")
        for attempt, row in zip(attempts, rows, strict=True)
    ]
    given = [is_right for attempt, is_right in zip(attempts, right, strict=True) if attempt.solution.answer]
    assert sum(right) >= 0.8 * len(rows)
    assert given.count(True) >= 0.6 * len(rows) and given.count(False) < 0.1 * len(rows)


def test_a_question_gets_the_same_result_alone_as_in_a_batch(solver):
    questions = [row["question"] for row in cases("everyday")[-4:]]
    assert solver.model("general").network.int8 == cpu.has_int8()
    for together in solver.solve(questions):
        [alone] = solver.solve(together.question)
        assert (alone.steps, alone.status) == (together.steps, together.status)
        assert alone.confidence == pytest.approx(together.confidence, abs=2e-4)
