from random import Random

import pytest
from conftest import json_lines, run
from hypothesis import given
from hypothesis import strategies as st

from data_gen.arithmetic import Arithmetic
from data_gen.probability import Probability
from lightning_calc import Solver
from lightning_calc.tasks.arithmetic import ArithmeticTask
from lightning_calc.tasks.probability import ProbabilityTask
from lightning_calc.text.tokenizer import Tokenizer

PICKED = "Two letters picked without replacement from"


@pytest.fixture(scope="module")
def solvers():
    return {name: Solver.load(name) for name in ("probability", "arithmetic")}


@pytest.mark.parametrize(
    "question",
    [
        "two letters picked without replacement from aab what is prob of sequence ab",
        "What is the probability of the sequence AB when 2 letters are picked without replacement from AAB?",
        "Two letters are drawn from {a:2,b:1} without replacement.  What's the chance of the sequence ba ?",
        "If two letters are randomly chosen from aab without replacement, find the chance of getting 2 a.",
        "A bag contains aab. We pick two letters without replacement. How likely is it to get two a's?",
        "Two\u00a0letters picked without replacement from {a: 2, b: 1}.\nGive prob of sequence “ab”.",
    ],
)
def test_questions_as_people_type_them(solvers, question):
    assert solvers["probability"].solve(question)[0].answer == "1/3"


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Two letters picked with replacement from aab. What is prob of sequence aa?", "without replacement"),
        ("Tom has 3 apples and buys 2. How many has he?", "without replacement"),
        (f"{PICKED} aab. What is prob of picking at least 1 a and 1 b?", "'least'"),
        (f"{PICKED} aab. What is prob of not picking 2 a?", "'not'"),
        (f"{PICKED} aab. What is prob of no sequence ab?", "'no'"),
        (f"{PICKED} aab. What is prob of picking 1 a or 1 b?", "'or'"),
        (f"{PICKED} aab. What is prob of picking 1 a and 1 b in that order?", "'in'"),
        (f"{PICKED} aab. What is prob of picking 1 a?", "as many letters"),
        (f"{PICKED} aab. What is prob of picking 2 a and 0 b?", "count of 0"),
        (f"{PICKED} aab. What is prob of sequence aba?", "as many letters"),
        (f"{PICKED} aab. What is prob of picking 1 a and 1 a?", "one event"),
        (f"{PICKED} aab. What is prob of sequence ab and sequence ba?", "one event"),
        (f"{PICKED} aab. What is prob of sequence ab given that a is picked?", "'a'"),
        (f"{PICKED} aab and abb. What is prob of sequence ab?", "'abb'"),
        (f"{PICKED} {{a: 500, b: 1}}. What is prob of sequence ab?", "too large"),
        (f"{PICKED} {'a' * 499}b. What is prob of sequence ab?", "too large"),
        (f"{PICKED} abcdefghijk. What is prob of sequence ab?", "too large"),
        (f"{PICKED} {{a: 2.5, b: 1}}. What is prob of sequence ab?", "one bag"),
        (f"{PICKED} {{a: 2, a: 1}}. What is prob of sequence aa?", "one bag"),
        (f"{PICKED} {{red: 2, blue: 1}}. What is prob of picking 2 red?", "one bag"),
        (f"{PICKED} aäb. What is prob of sequence ab?", "one bag"),
        (f"{PICKED} aab.", "one event"),
        ("Five letters picked without replacement from ab. What is prob of sequence ababa?", "bag holds"),
    ],
)
def test_other_questions_are_refused_with_a_reason(solvers, question, reason):
    [solution] = solvers["probability"].solve(question)
    assert (solution.answer, solution.status) == (None, "refused")
    assert reason in solution.reason


@pytest.mark.parametrize(
    "question",
    ["2 * 3", "1.5 + 2", "1,000 + 2", "1 000 + 2", "What is half of 4 + 2?", "1 + " * 50 + "1", "(1 + 2"],
)
def test_the_arithmetic_model_refuses_other_questions(solvers, question):
    assert solvers["arithmetic"].solve(question)[0].status == "refused"


@pytest.mark.parametrize(
    ("name", "generator"), [("probability", Probability(reworded=1, wide=0.5)), ("arithmetic", Arithmetic(1))]
)
def test_the_generators_own_wording_is_answered(solvers, name, generator):
    rng = Random(1)
    problems = [generator(rng, "validation", index) for index in range(300)]
    solutions = solvers[name].solve(problem.question for problem in problems)
    assert sum(s.answer == p.answer for s, p in zip(solutions, problems, strict=True)) >= 0.98 * len(problems)


def test_the_check_can_be_switched_off(capsys):
    assert run("solve", "--json", "--no-scope", f"{PICKED} abcdefghi. What is prob of sequence ab?") == 0
    assert json_lines(capsys.readouterr().out)[0]["steps"]


@given(st.lists(st.sampled_from([*PICKED.split(), *"{}:,a12²٣(-+)", "sequence", "picking"])) | st.text())
def test_a_check_takes_any_text(words):
    for scope in ProbabilityTask(10, 40, 8), ArithmeticTask(50):
        assert scope.refusal(" ".join(words) + " France", Tokenizer("words", []))
