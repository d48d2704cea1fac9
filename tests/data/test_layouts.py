"""Tables as data sets publish them and as pandas saves them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT, shared
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc.data.entries import Columns, read_entries, read_questions
from lightning_calc.errors import InputError
from lightning_calc.formats.equations.notation import as_equations
from lightning_calc.symbolic.calculator import calculate

FILES = ROOT / "tests/cases/faults/files"
QUESTIONS = ["What is 1+2?", "What is 3+4?"]


def entry(**cells):
    Path("a.jsonl").write_text(json.dumps(cells))
    [found] = read_entries(Path("a.jsonl"), Columns())
    return found


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("body-and-question.csv", ["3"]),
        ("bracketed-fractions.jsonl", ["((3)/(8))", "(2/5)"]),
        ("bracketed-units.jsonl", ["11 (fruits)", "4.5 (metres)"]),
        ("expression-without-unknown.jsonl", ["19", "42"]),
        ("label-with-colon.jsonl", ["15", "18"]),
        ("latex-answers.jsonl", [r"\frac{3}{8}", "10{,}000", r"\boxed{18}"]),
        ("pandas-default.json", ["5", "4"]),
        ("percent.jsonl", ["12", "45", "25%", "70%"]),
        ("scaled-answers.jsonl", ["3 million", "2½"]),
    ],
)
def test_sound_files(name, answers):
    found = read_entries(FILES / name, Columns())
    assert [(e.problem.answer, e.fault) for e in found] == [(answer, None) for answer in answers]
    assert all(step.result for e in found for step in e.problem.steps)


@pytest.mark.parametrize(
    ("name", "questions"),
    [
        ("body-and-question.csv", ["Ann has 5 eggs and eats 2. How many are left?"]),
        ("list-of-strings.json", QUESTIONS),
        ("list-with-the-word-question.txt", ["What is 1+2?", "What is 5+6?", "question", "What is 3+4?"]),
        ("one-line.jsonl", ["What is 1+2?"]),
        ("pandas-default.json", ["Add 2 and 3.", "Halve 8."]),
    ],
)
def test_files_of_questions(name, questions):
    data = (FILES / name).read_bytes()
    assert read_questions(data, name) == read_questions(data, "standard input") == questions


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_pandas_orientations(orient):
    text = pd.DataFrame({"id": [7, 8], "Question": QUESTIONS}, index=[10, 9]).to_json(orient=orient)
    assert read_questions(text.encode(), "a.json") == QUESTIONS


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, QUESTIONS)),
        json.dumps({"questions": QUESTIONS}),
        json.dumps({"question": QUESTIONS, "meta": [{"a": 1}, {"a": 2}]}),
        json.dumps({"authors": [{"id": 1}], "data": [{"question": q} for q in QUESTIONS]}),
    ],
)
def test_other_shapes_of_json(text):
    assert read_questions(text.encode(), "a.json") == QUESTIONS


@pytest.mark.parametrize("line", ["Question", '"question"', "question;", "Question, what is 2 and 2?"])
def test_no_line_of_a_list_is_taken_for_a_header(line):
    lines = ["Halve 8.", line, "What is 3+4?"]
    assert read_questions("\n".join(lines).encode(), "a.txt") == lines


def test_a_lone_header_may_stand_under_a_title_but_not_under_questions():
    assert read_questions(b"question\nHalve 8.", "a.txt") == ["Halve 8."]
    assert read_questions(b"Term 2\nquestion\nHalve 8.", "a.csv") == ["Halve 8."]
    with pytest.raises(InputError, match="has no column"):
        read_questions(b"What is 1+2?\nquestion\nHalve 8.", "a.csv")


@pytest.mark.parametrize(
    "cells",
    [
        {"Body": "Ann has 5 eggs.", "Question": "How many?"},
        {"question": "How many?", "context": "Ann has 5 eggs."},
        {"body": "Ann has 5 eggs .", "question": "Ann has 5 eggs. How many?"},
        {"passage": "Ann has 5 eggs. How many?", "question": "How many?"},
        {"context": "grade 4", "body": None, "question": "Ann has 5 eggs. How many?"},
        {"question": "Ann has number0 eggs. How many?", "Numbers": "5.0"},
        {"question": "Ann has number1 eggs. How many?", "numbers": [2, 5]},
    ],
)
def test_a_question_is_put_together(cells):
    assert entry(**cells, answer=5).problem.question == "Ann has 5 eggs. How many?"
    assert read_questions(Path("a.jsonl").read_bytes(), "a.jsonl") == ["Ann has 5 eggs. How many?"]


@pytest.mark.parametrize(
    ("written", "equations"),
    [
        ("7*6", "x=7*6"),
        ("7*6=42", "x=7*6"),
        ("42 = 7*6", "x=7*6"),
        ("7*6 = ?", "x=7*6"),
        ("=7*6", "x=7*6"),
        ("* number0 number1", "x=(7*6)"),
        ("unkn: x\r\nequ: x/7 = 6", "x/7 = 6"),
        ("42=y", "42=y"),
    ],
)
def test_notations_of_equations(written, equations):
    found = entry(question="What is 7 times 6?", numbers="7 6", answer=42, equation=written)
    assert (found.fault, found.problem.equations) == (None, equations)


def test_an_expression_with_a_wrong_result_is_a_fault():
    assert entry(question="What is 7 times 6?", answer=42, equation="7*6=43").fault == "7*6 is 42, not 43"


def _joined(parts):
    sign, (left_text, left), (right_text, right) = parts
    return f"{sign} {left_text} {right_text}", {"+": left + right, "-": left - right, "*": left * right}[sign]


@given(
    st.recursive(
        st.integers(-9, 99).map(lambda n: (str(n), n)),
        lambda inner: st.tuples(st.sampled_from("+-*"), inner, inner).map(_joined),
        max_leaves=8,
    )
)
def test_prefix_notation_keeps_its_value(expression):
    text, value = expression
    assert calculate(as_equations(text).removeprefix("x=")) == value


@pytest.mark.parametrize(
    ("steps", "answer", "text"),
    [
        ("gcd(12,18)=6", 6, "gcd(12,18)"),
        ("round((12+1)/3,2)=4.33", 4.33, "round((12+1)/3,2)"),
        ("max((1,5),1)*2=3", 3, "max((1.5),1)*2"),
        ("sqrt(2,25)=1,5", 1.5, "sqrt(2.25)"),
    ],
)
def test_a_comma_between_arguments_is_no_decimal_one(steps, answer, text):
    problem = entry(question="Take 12,18.", answer=answer, steps=steps).problem
    assert (problem.question, problem.steps[0].text) == ("Take 12,18.", text)


@pytest.mark.parametrize(("name", "sound"), [("SVAMP.json", 998), ("mawps-asdiv-a.csv", 3120)])
def test_svamp_reads_as_it_is(name, sound):
    assert sum(not e.fault for e in read_entries(shared(f"data/svamp/{name}"), Columns())) >= sound
