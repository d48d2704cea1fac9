import re
from random import Random

import pytest
import sympy
import torch
from conftest import json_lines, run, shared

from data_gen.arithmetic import Arithmetic
from lightning_calc import Solver
from lightning_calc.data.entries import read_deepmind
from lightning_calc.model.dual_decoder.copying import CopyHead


@pytest.fixture(scope="module")
def solver():
    return Solver.load("arithmetic")


@pytest.mark.parametrize(("split", "terms"), [("train", range(2, 10)), ("extrapolation", range(10, 13))])
def test_generated_problems(split, terms):
    rng = Random(0)
    problems = [Arithmetic()(rng, split, index) for index in range(200)]
    assert {len(re.findall(r"\d+", problem.question)) for problem in problems} == set(terms)
    for problem in problems:
        [step] = problem.steps
        assert step.text in problem.question.replace(" ", "")
        assert str(sympy.sympify(step.text)) == step.result == problem.answer  # our own text, as an oracle


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("interpolate/arithmetic__add_sub_multiple", 995),
        ("extrapolate/arithmetic__add_sub_multiple_longer", 980),
    ],
)
def test_bundled_model_on_deepminds_files(solver, file, target):
    problems = read_deepmind(shared(f"data/mathematics/{file}.txt"))
    solutions = solver.solve(problem.question for problem in problems)
    assert sum(s.answer == p.answer for s, p in zip(solutions, problems, strict=True)) >= target


@pytest.mark.parametrize("template", ["{}", "What is {}?", "Calculate {}."])
def test_ones_add_up(solver, template):
    solutions = solver.solve(template.format(" + ".join("1" * n)) for n in range(2, 51))
    assert [solution.answer for solution in solutions] == list(map(str, range(2, 51)))


def test_a_question_may_start_with_a_minus(capsys):
    assert run("solve", "--model", "arithmetic", "--json", "-2+5", "-2 - 5") == 0
    assert [row["answer"] for row in json_lines(capsys.readouterr().out)] == ["3", "-7"]


@pytest.mark.parametrize(("direction", "places"), [("l2r", [1, 2, 3]), ("r2l", [1, 0])])
def test_the_copy_head_walks_from_its_start_to_the_questions_end(direction, places):
    head = CopyHead(2, direction)
    head.start.weight.data = torch.tensor([[50.0, 0], [0, 0]])
    tokens = torch.tensor([[[0.0, 1], [1, 0], [0, 1], [0, 1], [9, 9]]])
    mask = torch.arange(5).view(1, 1, 1, 5) < 4
    weights = head.weights(tokens, mask, torch.arange(5), head.starts(tokens, mask))[0]
    assert (weights > 0.5).nonzero().tolist() == [[time, place] for time, place in enumerate(places)]
