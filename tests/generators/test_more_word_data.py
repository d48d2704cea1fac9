import json
from pathlib import Path
from random import Random

import pytest
from conftest import run, solution_format
from hypothesis import given
from hypothesis import strategies as st

from data_gen.gsm8k import as_equation
from data_gen.math23k import cleaned
from data_gen.school import SETS
from lightning_calc import Problem
from lightning_calc.data import stored
from lightning_calc.decoding.settings import Decoding
from lightning_calc.experimental.retrieval import Retrieval
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.symbolic.calculator import calculate


@pytest.mark.parametrize(
    ("program", "answer", "equation"),
    [
        ("v1 = 9 ; v2 = 3\nv3 = v1 - v2\nv4 = v3 - 1\nv5 = v4 * 2", "10", "x=(9-3-1)*2"),
        ("v1 = 25/100\nv2 = 80 * v1\nv3 = 40 / v2", "2", "x=40/(80*25/100)"),
        ("v1 = 2\nv2 = v1 * 3", "7", ""),
        ("v1 = x\nv2 = Solve[v1 == 2, Reals]", "2", ""),
        ("v1 = __import__('os')", "2", ""),
        ("v1 = 1+1\n" + "v1 = v1 + v1\n" * 60, "2", ""),
        ("", "2", ""),
    ],
)
def test_a_program_becomes_an_equation_only_if_it_gives_the_answer(program, answer, equation):
    assert as_equation(program, answer) == equation


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.booleans()), min_size=1, max_size=4))
def test_inlining_keeps_the_value(operations):
    program, bracketed = "v0 = 1000", "1000"
    for index, ((sign, first), number) in enumerate(zip(operations, (3, 7, 11, 13), strict=False)):
        pattern = f"{{}}{sign}{number}" if first else f"{number}{sign}{{}}"
        program += f"\nv{index + 1} = {pattern.format(f'v{index}')}"
        bracketed = pattern.format(f"({bracketed})")
    assert as_equation(program, str(calculate(bracketed)))


def test_a_translation_is_joined_up_or_dropped():
    text = "Li ' s 40 - meter rope loses ( 1 / 4 ) of it and 10 % . How long is it ?"
    assert cleaned(text, "x = 40 * [ 1 - ( 1 / 4 ) - 10 % ]") == Problem(
        "Li's 40-meter rope loses 1/4 of it and 10%. How long is it?", "26", equations="x=40*(1-(1/4)-10%)"
    )
    for text, equation in [
        ("He has 8 , which is more than she ( 1 / 7 ) . How many has she ?", "x = 8 / ( 1 + ( 1 / 7 ) )"),
        ("A barrel has 32 kilograms , and 20 % is used .", "x = 32 * 20 %"),
        ("What is 0.9 of 360 ?", "x = 360 * 85 %"),
        ("What is 4 shared by 0 ?", "x = 4 / 0"),
    ]:
        assert cleaned(text, equation) is None


def test_most_school_problems_become_templates():
    rng = Random(0)
    problems = [SETS["school"].generator(rng, "train", index) for index in range(60)]
    assert 30 < len(solution_format("templates").targets(problems, canonical=True)) < 60


def test_gold_templates_reword_equations_but_take_none_that_fits_by_chance():
    sums = [Problem(f"{a} and {b}", str(a + b), equations=f"x={a}+{b}") for a, b in ((21, 34), (13, 47))]
    reworded = Problem("15 and 26", "41", equations="x-26=15")
    chance, missing = (
        Problem("2 by 2", "4", equations="x=2*2"),
        Problem("17 or 18", "35", equations="x=7919-7884"),
    )
    problems = [*sums, reworded, chance, missing]
    lines = {
        name: [p.steps[0].text for p in solution_format(name).targets(problems, canonical=True)][2:]
        for name in ("templates", "gold_templates")
    }
    assert lines == {"templates": ["x=N1+N2"] * 3, "gold_templates": ["x=N1+N2", "x=N1*N2"]}


def test_label_keeps_the_sampled_equations_that_reach_the_answer(capsys):
    network = Retrieval([["Use 1 and 2.", line] for line in ("x=N1+N2", "x=N1*N2", "x=N1")], neighbours=3)
    storage.export(
        Reasoner(network, solution_format("templates"), Decoding(), {"neighbours": 3}), Path("model")
    )
    answers = [(3, 4, 12), (5, 6, 11), (7, 8, 7), (9, 2, 100)]
    rows = [{"question": f"Use {a} and {b}.", "answer": answer, "split": "train"} for a, b, answer in answers]
    rows += [{"question": "Use 2 and 6.", "answer": 8, "split": split} for split in ("validation", "test")]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert run("label", "model", "rows.jsonl", "found") == 0
    assert "2 of the 4" in capsys.readouterr().out
    assert list(stored.read(Path("found"))["extra"]["equations"]) == ["x=3*4", "x=5+6"]
    assert (
        run("label", "model", "rows.jsonl", "found") == run("label", "arithmetic", "rows.jsonl", "new") == 1
    )
