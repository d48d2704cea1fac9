"""Files that are easily misread. tests/cases/reports has the right reading of each in its READMEs."""

import json
from pathlib import Path

import pytest
from conftest import ROOT, shared
from hypothesis import given
from hypothesis import strategies as st

from data_gen.__main__ import main as data_gen
from lightning_calc.data.entries import Columns, entries, read_entries, read_questions
from lightning_calc.data.tables import parse_table
from lightning_calc.errors import InputError
from lightning_calc.formats import default_formats
from lightning_calc.training.sources import read_test_files

CASES = ROOT / "tests/cases/reports"
STORIES = [
    "A crate has 6 rows of 7 pears. How many pears are in it?",
    "A depot sends 60 vans with 70 parcels each. How many parcels go out?",
    "A reel of 96 m is cut into 8 equal parts. How many metres long is each?",
]
SUMS = ["What is 7 - 12?", "What is 3 + 4?", "What is 20 + 4?"]


def questions(text, name="a.csv"):
    return read_questions(text.encode(), name)


def problem(**cells):
    [entry] = entries(parse_table(json.dumps(cells).encode(), "a.jsonl", "question"), Columns(), "a.jsonl")
    return entry.problem


@pytest.mark.parametrize(
    ("name", "columns", "count"),
    [
        ("instruction-and-input.json", {"question": "instruction", "steps": "output"}, 3),
        ("chat-messages.jsonl", {}, 3),
        ("lettered-options.jsonl", {"answer": "correct", "steps": "rationale"}, 3),
        ("gadget-calls.jsonl", {"answer": "result", "steps": "chain"}, 3),
        ("problem-set.xml", {}, 2),
    ],
)
def test_published_layouts_are_sound_with_and_without_naming_their_columns(name, columns, count):
    path = CASES / "files" / name
    for named in columns, {}:
        assert data_gen(["check", str(path), *(f"--{role}={key}" for role, key in named.items())]) == 0
        found = [entry.problem for entry in read_entries(path, Columns(**named))]
        assert [p.answer for p in found] == ["42", "4200", "12"][:count]
        assert all(story in p.question for story, p in zip(STORIES, found, strict=False))
        assert read_questions(path.read_bytes(), "standard input") == [p.question for p in found]


def test_a_boxed_answer_is_the_answer_and_a_point_has_no_decimal_comma():
    found = read_entries(CASES / "files/boxed-in-answer.jsonl", Columns())
    assert [(e.problem.answer, e.fault) for e in found[:3]] == [("42", None), ("4200", None), ("2.5", None)]
    assert (found[3].problem.question[-6:], found[3].problem.answer) == ("(1,5)?", "(3,5)")
    assert problem(question="Move (1,5).", answer=3, steps="From (1,5)\n1+2=3").question == "Move (1,5)."


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_table_needs_no_header(name):
    Path(name).write_bytes(data := (CASES / "files/no-header.tsv").read_bytes())
    [found] = read_test_files([name], Columns(), default_formats()).values()
    assert [p.answer for p in found] == ["42", "4,200", "12"]
    assert [p.question for p in found] == read_questions(data, name) == STORIES


@pytest.mark.parametrize(
    "text",
    [
        "What is 7 - 12?,-5\nWhat is 3 + 4?,7",
        "1;What is 7 - 12?;-5\n2;What is 3 + 4?;7",
        "1.\tWhat is 7 - 12?\n2.\tWhat is 3 + 4?",
        "What is 7 - 12?\nWhat is 3 + 4?",
        "Problems,\nNo.,Problem\n1,What is 7 - 12?\nPart 2,\n,Section C: harder\n2,What is 3 + 4?\nTotal,2",
        "| Question | Answer |\n|---|--:|\n| What is 7 - 12? | -5 |\n| What is 3 + 4? | 7 |",
    ],
)
def test_other_shapes_of_a_sheet(text):
    assert questions(text) == SUMS[:2]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("context-note", 2),
        ("numbers-under-question", 3),
        ("title-question", 2),
        ("title-problem", 1),
        ("plural-headings", 1),
    ],
)
def test_the_questions_of_a_teachers_table(name, count):
    assert read_questions((CASES / f"tables/{name}.csv").read_bytes(), "a.csv") == SUMS[:count]


def test_training_does_not_see_the_items_numbers():
    found = [entry.problem.question for entry in read_entries(CASES / "tables/numbered.csv", Columns())]
    assert found == ["15 + 27 =", "9 - 4 =", "-5 + 8", "6 + 7", "(2 + 3) * 4", "-2 + 5", "(1 + 2) * 3"]


def test_sections_and_totals_are_no_questions():
    found = read_entries(CASES / "tables/quiz.csv", Columns())
    assert [entry.problem.extra["no."] for entry in found] == [str(number) for number in range(1, 13)]


@pytest.mark.parametrize(
    "text",
    [
        "Question\nWhat is 7 - 12?,-5",
        "Question\n100+200,300",
        "Question\nWhat is 7 - 12?\t-5",
        "question,key\nIf I have 3 pens, and get 4 more?,7",
        "question,key\nIf I have 3 pens, and get 4 more?,",
        "question,key\n2026-07-12 00:00:00,-5",
    ],
)
def test_a_row_that_would_be_misread_is_reported(text):
    [error] = questions(text)
    assert isinstance(error, InputError) and "line 2" in str(error)


def test_rows_that_only_look_like_captions_or_cells_are_questions():
    assert questions("topic,question\nTotals,What is 7 - 12?") == SUMS[:1]
    assert questions("What is 1 + 2?\nWhat is\t3 + 4?", "a.txt") == ["What is 1 + 2?", "What is\t3 + 4?"]
    assert questions("Name a prime\t2\nWhat is 3 + 4?\t7", "a.tsv") == ["Name a prime", SUMS[1]]


def test_answers_as_spreadsheets_and_keyboards_write_them():
    rows = parse_table("question,answer\nOne?,－２．５\nTwo?,(5)".encode(), "a.csv", "question")
    wide, bracketed = entries(rows, Columns(), "a.csv")
    assert (wide.problem.answer, bracketed.problem.answer) == ("-2.5", "")
    assert "may be a negative number" in bracketed.fault


def test_a_lone_column_keeps_its_commas():
    lines = ["What is 350 + 1,200", "If I have 3, and get 4?", '"Half" of 8, doubled?', "gcd(12,18)"]
    assert questions("\n".join(["Question", *lines])) == lines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Question,Sum\n1,What is 7 - 12?", 'holds only the items\' numbers; name "sum"'),
        ("Quiz,\nNo.,Sum\n1,What is 7 - 12?", "its columns are no., sum. Name the one"),
        ("What is 5 + 1,200\nWhat is 6 + 2,100", "has no column"),
        ("<html><body><p>What is 1+2?</p></body></html>", "its columns are html, body, p"),
        ('<!DOCTYPE a [<!ENTITY b "1+2">]><a><question>&b;</question></a>', "cannot be read as XML"),
        ("{\\rtf1 What is 1+2?}", "cannot be read"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        questions(text)


@pytest.mark.parametrize(
    ("context", "question", "joins"),
    [
        ("Taken from the 2019 paper.", "Ann has 5 eggs and eats 2. How many are left?", False),
        ("Year 5 revision, chapter 2", "Ann has 5 eggs and eats 2. How many are left?", False),
        ("12 pupils got this wrong.", "(4) What is 7 - 12?", False),
        ("A pen costs $3", "How much do 4 pens cost?", True),
        ("Sam has 12 homework problems in week 3.", "How many are left after 5?", True),
        ("Ann and Bob share equally.", "How much of $10 does each get?", True),
        ("All numbers are in base 8.", "What is 7 + 5?", True),
    ],
)
def test_a_context_joins_the_question_unless_it_is_a_note(context, question, joins):
    text = json.dumps({"context": context, "question": question})
    assert questions(text, "a.jsonl") == [f"{context} {question}" if joins else question]


@pytest.mark.parametrize(
    "cells",
    [
        {"options": ["A)5", "B)1.5"], "answer": "B"},
        {"choices": [5, 1.5], "answer": "(b)"},
        {"choices": "['5', '1.5']", "answer": "B) 1.5"},
        {"options": "a ) 5 , b ) 1.5", "answer": "b"},
        {"options": {"A": 5, "B": 1.5}, "answer": 1.5},
        {"choices": {"text": ["5", "1.5"], "label": ["A", "B"]}, "answer": "B"},
        {"Option A": 5, "Option B": 1.5, "answer": "B"},
        {"A": 5, "B": 1.5, "answer": "B"},
        {"question": "Half of 3?\nA) 5\nB) 1.5", "answer": "B"},
        {"question": "Half of 3?\nA) 5\nB) 1.5", "options": [5, 1.5], "answer": "The answer is B."},
    ],
)
def test_options_join_the_question_and_a_letter_names_one(cells):
    found = problem(**{"question": "Half of 3?"} | cells)
    assert (found.question, found.answer) == ("Half of 3?\nA) 5\nB) 1.5", "1.5")


def test_what_only_looks_like_an_option_is_none():
    assert problem(question="Add a and b.", a=1, b=2, answer=3).question == "Add a and b."
    assert problem(question="Half of 30?", choices=[5, 15], answer=1).answer == ""


ASKED, REPLY = {"role": "user", "content": "6 by 7?"}, {"role": "assistant", "content": "So 6*7 = 42."}


@pytest.mark.parametrize(
    "cells",
    [
        {"messages": [{"role": "system", "content": "Use 3 steps."}, ASKED, REPLY]},
        {"messages": [ASKED | {"content": [{"type": "text", "text": "6 by 7?"}]}, REPLY], "answer": 42},
        {
            "conversations": [
                {"from": "human", "value": "6 by 7?"},
                {"from": "gpt", "value": "Hm.\nAnswer: 42"},
            ]
        },
        {"prompt": [ASKED], "completion": [REPLY]},
    ],
)
def test_shapes_of_a_chat(cells):
    found = problem(**cells)
    assert (found.question, found.answer, bool(found.steps)) == ("6 by 7?", "42", True)


def test_a_chat_of_several_questions_is_reported():
    [error] = questions(json.dumps({"messages": [ASKED, REPLY, ASKED]}), "a.jsonl")
    assert "2 turns of the user" in str(error)


KEYS = "question answer steps messages role content options text context instruction input a b".split()
VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from(["", "A", "user", "A) 1 B) 2", "1+2?", "[", "#### 3"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES))
def test_any_row_gives_a_problem_or_a_message(cells):
    text = json.dumps([{"question": "1+2?", "answer": 3}, cells]).encode()
    assert len(read_questions(text, "a.json")) == 2
    assert len(entries(parse_table(text, "a.json", "question"), Columns(), "a.json")) <= 2


def test_aqua_reads_as_it_is():
    found = read_entries(shared("data/aqua/dev.json"), Columns())
    assert len(found) == 254 and all("\nE) " in entry.problem.question for entry in found)
    assert [entry.problem.answer for entry in found[:2]] == ["32400", "250 m"]
