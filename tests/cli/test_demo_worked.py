"""The demo's view, editor and table for worked solutions."""

import csv
import io
from functools import partial
from itertools import islice
from pathlib import Path

import pytest
import scripted
from conftest import solution_format
from scripted import WORKED, steps_of

from lightning_calc import InputError, Solver, Step
from lightning_calc.apps.demo import corrections, tables, views
from lightning_calc.apps.demo.models import Models

QUESTION = "Mia buys 3 pens at $4 each. What does she pay? A) $7 B) $12 C) $15"
MARKED_UP = "<b>Pens</b> cost: 3 * $4 =>\nAnswer: Mia's & cost = $12"


@pytest.fixture
def auto(monkeypatch):
    return partial(scripted.install, monkeypatch)


def view():
    return views.result(Solver.load().attempts([QUESTION])[0])


def test_a_worked_solution_is_shown_as_text_with_its_checks(auto):
    auto(first=MARKED_UP, general="x=12")
    shown = view()
    assert "<li>&lt;b&gt;Pens&lt;/b&gt; cost: 3 × $4 = <mark>$12</mark></li></ol>" in shown
    assert '"answer">Mia&#x27;s &amp; cost = $12 (B)<' in shown and "equations agree" in shown


def test_the_reason_for_no_answer_is_shown_as_text(auto):
    auto(first="Answer: none, because <i>no price</i> is given", general="none")
    assert "Why: &lt;i&gt;no price&lt;/i&gt; is given." in view()


@pytest.mark.parametrize(("general", "is_given"), [("x=12", True), ("x=5", False)])
def test_the_page_keeps_a_withheld_answer_out_of_its_editor(auto, general, is_given):
    pytest.importorskip("gradio")
    from lightning_calc.apps.demo import page

    auto(first=MARKED_UP, general=general, equations="x=6", samples=["So."] * 4)
    blocks = page.build(models := Models(), Path())
    [ask] = [event.fn for event in blocks.fns.values() if event.api_name == "ask"]
    updates = islice(ask(QUESTION, "auto"), 2)
    waiting, shown = ({part.elem_id: new for part, new in update.items()} for update in updates)
    assert "downloads" in waiting["result"] and not models.may_be_slow("auto")
    assert ("Answer: " in shown["steps"]["value"]) == ("Answer: " in shown["result"]) == is_given
    assert "$4 => $12" in shown["steps"]["value"] and shown["steps"]["info"] == corrections.hint(WORKED)
    models.close()


def test_an_edit_is_recalculated_and_can_be_learnt():
    correction = corrections.recalculate(QUESTION, WORKED, "<b>So: 3 * $5 => $12\nAnswer: cost = $15")
    assert correction.row["steps"] == "<b>So: 3 * $5 => $15\nAnswer: cost = $15 (C)"
    assert (correction.answer, correction.fault) == ("15", None)
    assert "&lt;b&gt;So: 3 × $5 = <mark>$15</mark>" in views.recalculated(correction)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("So: 3 * $5 => $12\nAnswer: cost = $19", r"none of the results, which are now \$15"),
        ("So: 3 * $4 =>", "the last line is not like"),
        ("So 3 * 4 = 15.\nAnswer: cost = $15", "a wrong sum"),
        ("So: 3 * ( =>\nAnswer: cost = $12", "step 1: "),
    ],
)
def test_a_bad_edit_says_why(text, message):
    with pytest.raises(InputError, match=message):
        corrections.recalculate("What does she pay?", WORKED, text)


def test_a_call_that_failed_is_still_a_call_in_the_editor():
    text = corrections.editable(WORKED, [*steps_of("So: 1 + 2 =>"), Step("Then: 3 * (", "")])
    assert text.strip() == "So: 1 + 2 => 3\nThen: 3 * ( =>"


@pytest.mark.parametrize(
    ("name", "marks", "text"),
    [
        ("steps", ["#1"], "3+4\n#1*2"),
        ("prose", ["<<3+4>>", "#1"], "So <<3+4>> and <<#1*2>>.\n14"),
        ("equations", ["x"], "a=3+4\nx=a*2"),
        ("worked", ["=>", "Answer: cost = $5"], "So: (3 + 4) * 2 =>\nAnswer: cost = $14"),
    ],
)
def test_the_hint_names_what_works_in_the_format(name, marks, text):
    assert corrections.hint(format := solution_format(name)).split("`")[1::2] == marks
    assert corrections.recalculate("Add 3 and 4, times 2.", format, text).answer == "14"


def test_a_table_gets_units_and_letters(auto):
    auto(first=MARKED_UP, general="x=12")
    found = Solver.load().solve([QUESTION, "What is 1 + 2?"])
    auto(first="Answer: sides = 4; area = 9 cm^2", general="x=4;y=9")
    found += Solver.load().solve("Describe a square.")
    data = tables.as_csv(tables.read(b"a\nb\nc\n", "q.txt", "question"), found)
    rows = [
        (r["answer"], r["unit"], r["choice"]) for r in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    ]
    assert rows == [("12", "$", "B"), ("3", "", ""), ("4; 9", "; cm^2", "")]
    assert "cost = $12 (B)" in views.summary(found, 3)
