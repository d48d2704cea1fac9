"""The panel under `auto`, with scripted stand-ins for its models."""

import json
import sys
from functools import partial

import pytest
import scripted
from conftest import run
from scripted import EQUATIONS, WORKED, candidate, steps_of

from lightning_calc import Solver
from lightning_calc.inference import solver
from lightning_calc.inference.display import render
from lightning_calc.inference.panel.opinions import agree
from lightning_calc.inference.solution import Solution
from lightning_calc.model import cpu

QUESTION = "Mia buys 3 pens at $4 each. What does she pay?"
OPTIONS = f"{QUESTION} A) $7 B) $12 C) $15"
RIGHT = "A pen costs $4.\nThe pens cost: 3 * $4 =>\nAnswer: cost = $12"
WRONG = "She pays: $3 + $4 =>\nAnswer: cost = $7"
FAILED = "So 3 * 4 = 13.\nAnswer: cost = $13"
DOUBTED = {"first": RIGHT, "general": "x=5", "equations": "x=6", "samples": [FAILED] * 4}
OVERRULED = {"first": WRONG, "general": "x=3*4", "equations": "x=12", "samples": [RIGHT, RIGHT, RIGHT, WRONG]}


@pytest.fixture
def auto(monkeypatch):
    return partial(scripted.install, monkeypatch)


def solve(question=QUESTION, **options):
    [solution] = Solver.load().solve(question, **options)
    return solution


@pytest.mark.parametrize(
    ("own", "other", "agrees"),
    [
        ("cost = $12", "x=12", True),
        ("cost = $12", "x=13", False),
        ("cost = $6.67", "x=20/3", True),
        ("count = 1000", "x=1001", False),
        ("share = 25%", "x=1/4", True),
        ("count = 25", "x=1/4", False),
        ("cows = 8; hens = 12", "x=12;y=8", True),
        ("cows = 8; hens = 12", "x=8", False),
        ("none", "none", True),
        ("count = 0", "none", False),
        ("yes", "x=1", False),
        ("count = 1", "x=1/0", False),
        ("area = 40 cm^2; edge = 26 cm", "Answer: a = 40; b = 26", True),
        ("area = 40 cm^2; edge = 26 cm", "Answer: b = 26; a = 40", False),
        ("x = 2 or 3 cm", "Answer: x = 3 or 2", True),
        ("Leo; more = 3 pens", "Answer: Leo; more = 3", True),
        ("Leo; more = 3 pens", "Answer: Ana; more = 3", False),
        ("yes", "Answer: no", False),
    ],
)
def test_what_agrees(own, other, agrees):
    meaning = candidate("?", other, WORKED if other.startswith("Answer") else EQUATIONS).meaning
    assert agree(WORKED.stated("?", steps_of(f"Answer: {own}")).answer, meaning) == agrees


def test_no_further_member_is_asked_once_the_answer_is_settled(auto):
    asked = auto(first=RIGHT, general="x=3*4")
    found = solve(OPTIONS)
    assert asked == [("first", OPTIONS), ("general", QUESTION)]
    assert (found.model, found.answer, found.choice, found.parts[0]["unit"]) == ("tutor", "12", "B", "$")
    assert found.checks == [{"by": "general", "agrees": True, "share": 0.95}]
    assert "Answer: cost = $12 (B), confidence 0.95" in render(found)


def test_a_second_opinion_settles_it_without_samples(auto):
    asked = auto(first=RIGHT, general="x=3+4", equations="x=3*4")
    found = solve()
    assert [member for member, _ in asked] == ["first", "general", "equations"] and found.answer == "12"
    assert "Checked: general's equations differ; tutor's own equations agree" in render(found)


def test_equations_are_not_asked_about_a_name_and_general_is_not_loaded(auto, capsys):
    asked = auto(["general"], first="Answer: Leo", samples=["Answer: Leo"] * 4)
    found = solve("Who is older?")
    assert (found.answer, found.checks) == ("Leo", [{"by": "samples", "agrees": True, "share": 1}])
    assert [member for member, _ in asked] == ["first", "samples"] and not capsys.readouterr().err


@pytest.mark.parametrize("first", [WRONG, FAILED])
def test_a_sample_overrules_the_first_solution(auto, first):
    auto(**OVERRULED | {"first": first})
    found = solve(top=3)
    assert (found.answer, found.steps[1]) == ("12", "The pens cost: 3 × $4 = $12")
    assert [(check["agrees"], check["share"]) for check in found.checks][1:] == [(True, 0.95), (True, 0.75)]
    assert (found.top[0]["answer"], found.top[0]["equivalent"]) == ("12", True)
    assert "7" in [other["answer"] for other in found.top]


def test_a_question_that_is_asked_twice_gets_the_result_that_it_gets_alone(auto):
    auto(**OVERRULED)
    first, easy, again = Solver.load().solve([QUESTION, "What is 1 + 2?", QUESTION])
    assert first == again == solve() and (easy.model, easy.checks) == ("arithmetic", [])


def test_an_answer_in_doubt_is_withheld_everywhere_unless_any_is_wanted(auto):
    auto(**DOUBTED)
    found = solve(OPTIONS)
    assert (found.model, found.status) == ("tutor", "unsure") and "needs 0.60" in found.reason
    assert (found.answer, found.parts, found.choice) == (None, [], None)
    assert (found.steps[-1], found.calculated) == ("The pens cost: 3 × $4 = $12", [None, "$12"])
    assert solve(OPTIONS, min_confidence=0).choice == "B"


@pytest.mark.parametrize(
    ("question", "general", "least", "heard", "answer"),
    [
        (QUESTION, "x=5", None, 2, None),
        (QUESTION, "x=5", 0.9, 2, None),
        (QUESTION, "x=5", 0.5, 3, "12"),
        (OPTIONS, "x=5", None, 3, "12"),
        (QUESTION, "x=12", None, 3, "12"),
    ],
)
def test_a_hopeless_question_gets_no_samples_unless_less_confidence_will_do(
    auto, question, general, least, heard, answer
):
    asked = auto(first=WRONG, general=general, equations="x=12", samples=[RIGHT] * 4)
    assert solve(question, min_confidence=least).answer == answer
    assert [member for member, _ in asked] == ["first", "general", "equations", "samples"][: 1 + heard]


def test_where_every_worked_solution_fails_general_answers_only_if_any_answer_is_wanted(auto):
    auto(**DOUBTED | {"first": FAILED, "general": "x=13"})
    found = solve()
    assert (found.status, found.steps, found.checks) == ("syntax", ["So 3 × 4 = 13."], [])
    assert (solve(min_confidence=0).model, solve(min_confidence=0).answer) == ("general", "13")


def test_a_stated_reason_is_given_only_if_the_panel_bears_it_out(auto, capsys):
    none = "No price is named.\nAnswer: none, because the price is missing."
    auto(first=none, general="none")
    assert run("solve", QUESTION) == run("solve", "--json", QUESTION) == 0
    *text, row = capsys.readouterr().out.splitlines()
    assert text[1:3] == ["  No price is named.", "No answer (no_answer): the price is missing"]
    assert (json.loads(row)["answer"], json.loads(row)["reason"]) == (None, "the price is missing")
    auto(**DOUBTED | {"first": none})
    assert solve().status == "unsure" and "missing" not in render(solve())


def test_without_scope_the_first_model_takes_the_question(auto):
    asked = auto()
    assert solve(scope=False).model == "arithmetic" and not asked


@pytest.mark.parametrize(
    ("missing", "status", "model", "answer", "notice"),
    [
        (["tutor"], 0, "general", "12", "Cannot use tutor: its base cannot be downloaded. Going on with"),
        (["general"], 0, "tutor", "12", "Cannot use general: its base cannot be downloaded. Going on"),
        (["tutor", "general"], 1, "general", None, "error: general: its base cannot be downloaded"),
    ],
)
def test_a_missing_model_gets_one_notice(auto, capsys, missing, status, model, answer, notice):
    auto(missing, first=RIGHT, general="x=12", equations="x=12")
    assert run("solve", "--json", *[QUESTION] * 40, "What is 1 + 2?") == status
    out, err = capsys.readouterr()
    *hard, easy = map(json.loads, out.splitlines())
    assert {(row["model"], row["answer"]) for row in hard} == {(model, answer)} and easy["answer"] == "3"
    assert err.startswith(notice) and err.count("\n") == 1


def test_a_missing_general_is_an_error_where_there_is_no_tutor(auto, monkeypatch):
    auto(["general"])
    monkeypatch.setattr(solver, "_AUTO_ORDER", ("arithmetic", "general"))
    assert (run("solve", QUESTION), run("solve", "What is 1 + 2?")) == (1, 0)


def test_with_too_little_memory_general_answers(auto, monkeypatch, capsys):
    auto(general="x=12")
    monkeypatch.setattr(cpu, "free_memory", lambda: 2 * 10**9)
    assert run("solve", QUESTION) == 0
    out, err = capsys.readouterr()
    assert "Model: general" in out and "2.0 GB are free. Going on with general" in err


@pytest.fixture
def in_terminal(monkeypatch, capsys):
    """What `solve` prints before the first check, and what it prints afterwards."""

    def printed():
        before, candidates = [], scripted.Scripted.candidates

        def noting(self, *given):
            before.append(capsys.readouterr().out)
            return candidates(self, *given)

        monkeypatch.setattr(scripted.Scripted, "candidates", noting)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        assert run("solve", QUESTION) == 0
        return before[1], "".join(before[2:]) + capsys.readouterr().out

    return printed


@pytest.mark.parametrize("script", [{"first": f"A pen costs $4.\n{RIGHT}", "general": "x=12"}, DOUBTED])
def test_a_terminal_gets_the_steps_at_once_and_the_answer_after_its_check(auto, in_terminal, script):
    auto(**script)
    expected = render(solve(), name_model=True) + "\n"
    early, late = in_terminal()
    assert early.endswith("  The pens cost: 3 × $4 = [$12]\n") and early + late == expected


def test_a_terminal_is_told_that_another_solution_won(auto, in_terminal):
    auto(**OVERRULED | {"first": "She pays: $3 + $4 =>\nAnswer: cost = "})
    early, late = in_terminal()
    assert early == f"{QUESTION}\n  She pays: $3 + $4 = [$7]\n"
    assert late.startswith("The checks favour another solution:\n  A pen costs $4.\n")


def test_a_calculation_that_is_labelled_as_the_answer_stays_a_step():
    shown = render(Solution("?", ["Answer: 2+3=5"], "5", "ok", 1.0, ["5"]))
    assert "  Answer: 2+3 = [5]\nAnswer: 5," in shown
