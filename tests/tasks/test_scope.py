from dataclasses import replace
from random import Random

import pytest
from conftest import ROOT, cases, json_lines, run
from hypothesis import given
from hypothesis import strategies as st

from data_gen.arithmetic import Arithmetic
from data_gen.probability import SETS
from lightning_calc import Solver
from lightning_calc.tasks.arithmetic import ArithmeticTask
from lightning_calc.tasks.mathematics import MathematicsTask
from lightning_calc.tasks.probability import ProbabilityTask
from lightning_calc.text.tokenizer import Tokenizer

PICKED = "Two letters picked without replacement from"
ANY_ORDER = ProbabilityTask(10, 40, 8, any_order=True)
VARIED = SETS["probability-varied"].generator
FAULTS = cases("faults/questions") + cases("faults/near_misses")


@pytest.fixture(scope="module")
def solvers():
    return {name: Solver.load(name) for name in ("probability", "arithmetic", "mathematics")}


@pytest.mark.parametrize(
    "question",
    [
        "two letters picked without replacement from aab what is prob of sequence ab",
        "What is the probability of the sequence AB when 2 letters are picked without replacement from AAB?",
        "Two letters are drawn from {a:2,b:1} without replacement.  What's the chance of the sequence ba ?",
        "If two letters are randomly chosen from aab without replacement, find the chance of getting 2 a.",
        "A bag contains aab. We pick two letters without replacement. How likely is it to get two a's?",
        "Two\u00a0letters picked without replacement from {a: 2, b: 1}.\nGive prob of sequence “ab”.",
        "From {a: 2, b: 1}, what is prob of sequence ab when two letters picked without replacement?",
        "What is prob of sequence ab? A bag contains aab and two letters are picked without replacement.",
        "Without replacement, two letters are picked from aab. How likely is the sequence ab?",
        "What is prob of sequence ab without replacement from aab?",
        "Two letters are picked from {a: 2, b: 1} without putting them back. Give prob of sequence ab.",
        "Imagine you pick two random letters without replacement from aab. Give prob of picking 2 a.",
        "One letter is picked without replacement from aab. What is prob of picking 1 b?",
        f'{PICKED} "{{a: 2, b: 1}}". What is prob of sequence ab?',
        f"{PICKED} AAB. What is prob of sequence ab?",
        f"{PICKED} bag. What is prob of picking 1 b and 1 g?",
        f"{PICKED} {{i: 2, f: 1}}. What is prob of sequence if?",
        f"{PICKED} {{a: ２, b: 1}}. What is prob of sequence ab?",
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
        (f"{PICKED} aab. What is prob of picking 1 a and 1 b in that order?", "'order'"),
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
        (f"{PICKED} aäb. What is prob of sequence ab?", "'ä'"),
        (f"{PICKED} iis. What sequence is picked?", "one event"),
        (f"{PICKED} aab. What is prob that the sequence is picked?", "may be a word"),
        (f"{PICKED} aab.", "one event"),
        ("Five letters picked without replacement from ab. What is prob of sequence ababa?", "bag holds"),
        (f"{PICKED} aab. What is prob of picking 1 a when we draw 1 b?", "no condition"),
        (f"{PICKED} aab. Given that you pick 1 b, what is prob of picking 1 a?", "no condition"),
        (f"{PICKED} aabb. What is prob that the bag contains 1 a and 1 b?", "no condition"),
        (f"{PICKED} aabb. What is prob that 1 a and 1 b are in the bag?", "no condition"),
        (f"{PICKED} aabb. What is prob of picking 1 a and 1 b one after another?", "no condition"),
        (f"{PICKED} aab. What is prob of sequence ab in any order?", "'any'"),
        (f"{PICKED} aab, not without replacement. What is prob of sequence ab?", "'not'"),
        ("Letters are picked without replacement from aab. What is prob of picking 2 a?", "how many"),
        (f"-{PICKED} aab. What is prob of sequence ab?", "without a sign"),
        (f"{PICKED} aab. What is prob of picking 1 a and −1 b?", "without a sign"),
        (f"{PICKED} aab. What is prob of picking 1 a and .1 b?", "without a sign"),
        (f"{PICKED} aab. What is prob of picking ½ a and 1 b?", "'½'"),
        (f"{PICKED} {{a: 2, B: 1}}. What is prob of picking 1 a and 1 b?", "capital"),
        (f"{PICKED} aab. What is prob of sequence aA?", "capital"),
        ("Two letters picked from letters without replacement. Give prob of sequence et.", "as a word"),
        (
            "Four letters picked without replacement from abcdefgh. Give prob of sequence axyz.",
            "different letters",
        ),
        (
            "Eight letters picked without replacement from abcdefgh. "
            "Give prob of picking 1 a, 1 b, 1 c, 1 d, 1 e, 1 f, 1 g and 1 h.",
            "different letters",
        ),
    ],
)
def test_other_questions_are_refused_with_a_reason(solvers, question, reason):
    [solution] = solvers["probability"].solve(question)
    assert (solution.answer, solution.status) == (None, "refused")
    assert reason in solution.reason


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case["question"])
def test_a_misread_question_gets_the_right_answer_or_a_refusal(solvers, case):
    [solution] = solvers[case["model"]].solve(case["question"])
    assert solution.answer in (None, case["answer"])


def test_the_bag_may_come_first(solvers):
    found = [case for case in FAULTS if case["question"].startswith("From ")]
    solutions = solvers["probability"].solve(case["question"] for case in found)
    assert [solution.answer for solution in solutions] == [case["answer"] for case in found] != []


@pytest.mark.parametrize(
    "question",
    [
        *(case["question"] for case in FAULTS[:4]),
        "What is prob of picking 2 a from aab when two letters picked without replacement?",
        "When two letters picked without replacement, what is prob of sequence ab from {a: 2, b: 1}?",
        "The letters are aab. Pick two letters without replacement. What is prob of sequence ab?",
        f'{PICKED} "aab". What is prob of sequence ab?',
        f"{PICKED} aab. 2 a?",
    ],
)
def test_other_orders_need_a_model_that_learnt_them(solvers, question):
    assert "word it like" in Solver.load(ROOT / "tests/fixtures/v1/model").solve(question)[0].reason
    assert solvers["probability"].solve(question)[0].answer == "1/3"


def test_the_scope_of_any_order_accepts_its_data():
    rng = Random(2)
    for index in range(500):
        question = VARIED(rng, "train", index).question
        reason = ANY_ORDER.refusal(question, Tokenizer("characters", []))
        assert reason is None or "too many different letters" in reason, question


def test_a_released_model_gets_the_same_check():
    solver = Solver.load(ROOT / "tests/fixtures/v1/model")
    questions = [case["question"] for case in FAULTS if case["model"] == "probability"]
    questions.append(f"Assume {PICKED} aab. What is prob of sequence ab?")  # It never saw loose wording.
    assert {solution.status for solution in solver.solve(questions)} == {"refused"}


@pytest.mark.parametrize(
    "question",
    [
        "How much is 9 - 4?",
        "Solve: 9 + -4",
        "Can you work out (+9) - (+4), please?",
        "９ − ４ =",
        "Hey what's 9 - 4 please",
        "Hi! I need to know what 9-4 is, thanks",
        "What does 10-3-2 equal?",
        "Add 1+4",
    ],
)
def test_sums_as_people_type_them(solvers, question):
    assert solvers["arithmetic"].solve(question)[0].answer == "5"


@pytest.mark.parametrize(
    "question",
    [
        *("2 * 3", "1.5 + 2", ".5 + 2", "1,000 + 2", "1 000 + 2", "1 + " * 50 + "1", "(1 + 2", "1 + 2) - (3"),
        *("What is half of 4 + 2?", "4 + 2 squared", "2 + 3!", "2 + 3ⁿ", "1① + 2", "2\u20623 + 1"),
        *(
            "Add up 1 - 10",
            "Total 1-10 + 5",
            "What is 1–10?",
            "2024-01-15",
            "What is 12-25-2024?",
            "555-123-4567",
        ),
        *(
            "I - 3 + 2",
            "What is the total - 3 + 2?",
            "Question 1 - 2 + 3",
            "Quick question - 5 + 3",
            "1 + 2 + 3...",
        ),
    ],
)
def test_the_arithmetic_model_refuses_other_questions(solvers, question):
    assert solvers["arithmetic"].solve(question)[0].status == "refused"


@pytest.mark.parametrize(("name", "generator"), [("probability", VARIED), ("arithmetic", Arithmetic(1))])
def test_the_generators_own_wording_is_answered(solvers, name, generator):
    rng = Random(1)
    problems = [generator(rng, "validation", index) for index in range(300)]
    solutions = solvers[name].solve(problem.question for problem in problems)
    assert sum(s.answer == p.answer for s, p in zip(solutions, problems, strict=True)) >= 0.98 * len(problems)


def test_no_wrong_answer_of_the_probability_model_reaches_its_threshold(solvers):
    rng, solver = Random(3), solvers["probability"]
    problems = [replace(VARIED, reworded=1, wide=1)(rng, "validation", index) for index in range(200)]
    solutions = solver.solve(problem.question for problem in problems)
    assert solver.model("probability").decoding.min_confidence > 0.5
    assert all(s.answer in (None, p.answer) for s, p in zip(solutions, problems, strict=True))


def test_the_check_can_be_switched_off(capsys):
    question = f"{PICKED} abcdefghi. What is prob of sequence ab?"
    assert run("solve", "--model=probability", "--json", "--no-scope", question) == 0
    assert json_lines(capsys.readouterr().out)[0]["steps"]


@given(st.lists(st.sampled_from([*PICKED.split(), *"{}:,a12²٣(-+)", "sequence", "picking"])) | st.text())
def test_a_check_takes_any_text(words):
    for scope in ProbabilityTask(10, 40, 8), ANY_ORDER, ArithmeticTask(50):
        assert scope.refusal(" ".join(words) + " France 1 2", Tokenizer("words", []))


@given(
    st.lists(st.sampled_from([*"let suppose be next solve for x f ( ) = . ? 1 / - and".split()])) | st.text()
)
def test_the_mathematics_check_takes_any_text(words):
    assert "function g" in MathematicsTask().refusal(
        "Let a be g(1). " + " ".join(words) + " x", Tokenizer("words", [])
    )
    assert MathematicsTask().refusal(" ".join(words), Tokenizer("words", [])) != ""


def test_a_pronoun_is_no_bag(solvers):
    question = f"{PICKED} it. What is prob of sequence ab?"
    assert "one bag" in solvers["probability"].solve(question)[0].reason
