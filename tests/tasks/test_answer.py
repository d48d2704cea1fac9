"""A task alone says which answers are the same, and a solution lists its answer's parts."""

import math
from fractions import Fraction

import pytest
from conftest import solution_format

from lightning_calc import RANKERS, Answer, Part, Task
from lightning_calc.decoding.ranking import Candidate, Ranking
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference.solution import solution
from lightning_calc.tasks.exact import ExactMatch


class Lengths(Task):
    def parse_answer(self, answer):
        value, unit = answer.split()
        return Answer.of(Part(Fraction(value) / {"m": 1, "cm": 100}[unit], "m", "length"))


def ranked(task, *chances):
    candidates = [Candidate([], answer, "ok", math.log(p), "l2r", task=task) for answer, p in chances]
    return Ranking("?", candidates, RANKERS["answer"](Decoding()))


@pytest.mark.parametrize(
    ("task", "first", "second", "same"),
    [
        (Task(), "36; 9", "9; 36", True),
        (Task(), "1/2 or 3", "3 or 0.5", True),
        (Task(), "1; 2", "1 or 2", False),
        (Task(), "none", "0", False),
        (ExactMatch(), "36; 9", "9; 36", False),
        (ExactMatch(), "x > 5", "x > 5", True),
    ],
)
def test_the_task_says_which_answers_are_the_same(task, first, second, same):
    assert (task.parse_answer(first) == task.parse_answer(second)) == same


def test_a_vote_pools_what_the_task_finds_the_same():
    found = solution(ranked(Lengths(), ("3 m", 0.4), ("2.5 m", 0.3), ("250 cm", 0.2)), solution_format())
    assert (found.answer, found.confidence) == ("2.5 m", 0.5)
    assert found.parts == [{"name": "length", "value": "5/2", "unit": "m", "decimal": 2.5, "exact": True}]


@pytest.mark.parametrize(
    ("answer", "parts"),
    [
        ("324/5; 2", [("324/5", 64.8), ("2", 2.0)]),
        ("-5; 1 or 13; 1", [("-5 or 13", None), ("1", 1.0)]),
        ("1.41421356237310", [("1.4142135623731", 1.4142135623731)]),
        ("9" * 400, [("9" * 400, None)]),
        ("3*x", [("3*x", None)]),
    ],
    ids=range(5),
)
def test_a_solution_has_a_part_for_each_value(answer, parts):
    found = solution(ranked(Task(), (answer, 1)), solution_format("equations"))
    assert [(part["value"], part["decimal"]) for part in found.parts] == parts
