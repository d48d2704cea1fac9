import json
import re
from argparse import Namespace
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_gen.school import SETS
from data_gen.school.catalog import read_catalog
from data_gen.school.drawing import draw
from data_gen.school.filling import aim, choose
from data_gen.school.records import read_written
from data_gen.school.splits import school_problem, turns
from data_gen.school.styles import restyle
from lightning_calc.data import stored
from lightning_calc.errors import InputError
from lightning_calc.text.numbers import extract_numbers

CONSTANTS = "0 1 2 3 4 5 6 7 8 9 10 12 13 16 24 26 32 36 52 60 90 100 180 360 365 1000 3600 5280"
COINS = "0.01 0.05 0.10 0.25"
DIGITS = re.compile(r"\d+(?:\.\d+)?")
KIND = """\
story:
  pair:
    let: q=2..9 B=2..8:2 A=2*q+B
    eq: a+b=A;a-b=B
    ask: |
      Find the larger. => a
      Find their product. => a*b
    say: |
      Two numbers have sum {A} and difference {B}.
"""
RECORD = {"question": "Half of 90?", "equations": "x=90/2", "answer": "45", "group": "fraction"}


def catalog_of(folder, text):
    (folder / "kinds.yaml").write_text(text)
    return read_catalog(folder)


def test_every_wording_gives_a_solved_problem_whose_numbers_are_in_the_question():
    catalog, rng = read_catalog(), Random(0)
    for kind in catalog.kinds.values():
        first, *others = kind.wordings
        for version in [*first.versions, *(rng.choice(wording.versions) for wording in others)]:
            problem = draw(rng, catalog, kind, version)
            known = {*map(Fraction, DIGITS.findall(f"{CONSTANTS} {COINS} {problem.question}"))}
            known |= {abs(n.value) * scale for n in extract_numbers(problem.question) for scale in (1, 100)}
            assert known.issuperset(map(Fraction, DIGITS.findall(problem.equations))), problem
            assert not re.search(r"[][{}~\0]|<[a-z]+\d?>|(^| )\^", problem.question), problem
            assert (problem.answer == "none") == (kind.group == "none"), problem
            assert len(re.findall(r"(?:^|;)x=", problem.equations)) <= 1, problem


def test_there_are_many_kinds_with_four_wordings_each():
    kinds = read_catalog().kinds
    assert len(kinds) >= 450
    assert [kind.name for kind in kinds.values() if len(kind.wordings) < 4] == []


def test_training_lacks_what_is_held_out_but_has_its_relatives():
    names = {part: {kind.name for kind, _ in turns(part)} for part in ("train", "kinds")}
    lines = {part: {(k.name, w.line) for k, ws in turns(part) for w in ws} for part in ("train", "wordings")}
    assert names["train"] == read_catalog().kinds.keys() - names["kinds"]
    assert 0.03 < len(names["kinds"]) / len(read_catalog().kinds) < 0.05
    assert {kind.like for kind, _ in turns("kinds")} <= names["train"]
    assert lines["wordings"] and lines["wordings"].isdisjoint(lines["train"])
    assert {kind.name for kind, _ in turns("train")[: len(names["train"])]} == names["train"]


def test_a_few_problems_have_no_answer():
    rng = Random(0)
    problems = [school_problem(rng, "train", index) for index in range(500, 1500)]
    assert 15 < sum(p.answer == p.equations == p.group == "none" for p in problems) < 45


@pytest.mark.parametrize(
    ("equations", "target", "expected"),
    [
        ("a+b=9;a-b=1", "b", "a+x=9;a-x=1"),
        ("a+b=9;a-b=1", "a b", "x+y=9;x-y=1"),
        ("a+b=9;a-b=1", "a*b", "a+b=9;a-b=1;x=a*b"),
        ("abs(a)=9", "", "abs(x)=9"),
        ("x=2*3", "3+abs(2)", "x=3+abs(2)"),
        ("x=2*3", "2*a=6", "2*x=6"),
    ],
)
def test_the_target_decides_what_x_is(equations, target, expected):
    assert aim(equations, target) == expected


def test_a_new_kind_needs_no_code(tmp_path):
    catalog = catalog_of(tmp_path, KIND)
    kind = catalog.kinds["pair"]
    larger, product = (draw(Random(1), catalog, kind, version) for version in kind.wordings[0].versions)
    total, difference = (number.value for number in extract_numbers(larger.question)[-2:])
    assert Fraction(larger.answer) == (total + difference) / 2
    assert Fraction(product.answer) == (total**2 - difference**2) / 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("let:", "lets:", "line 2: pair: 'lets' is not one of"),
        ("story:\n", "story:\n  pair: {eq: x=1, say: One}\n", "'pair' is defined twice"),
        ("eq: a+b=A;a-b=B", "eq: [a]", "line 4 must be text"),
        ("eq: a+b=A;a-b=B", "eq: {", "kinds.yaml: while .* line 5"),
        ("{B}", "{Z}", "pair: the variable Z is not defined"),
        ("{B}", "{pet}", "no word list has the column 'pet'"),
        ("{B}", "<pet>", "there is no rule <pet>"),
        ("q=2..9", "q=2..9 q>9", "no numbers fit"),
    ],
)
def test_a_faulty_kind_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        catalog = catalog_of(tmp_path, KIND.replace(old, new))
        draw(Random(0), catalog, catalog.kinds["pair"], catalog.kinds["pair"].wordings[0].versions[0])


@given(st.lists(st.text("abc", min_size=1), min_size=3, max_size=6), st.randoms())
def test_nested_alternatives_give_one_of_their_words(words, rng):
    assert choose(rng, f"[{words[0]}|[{'|'.join(words[1:])}]]") in words


@given(st.integers(2, 99_999), st.integers(2, 99), st.integers(0, 10**6))
def test_styles_keep_the_numbers(count, price, seed):
    text = restyle(Random(seed), f"Ana sells 3/4 of {count} liters for ${price}. What is 15% of that?")
    values = [number.value for number in extract_numbers(text)]
    assert values == [Fraction(3, 4), count, price, Fraction(15, 100)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": "46"}, "give 45, but the answer is 46"),
        ({"answer": "none"}, "exactly when"),
        ({"answer": 45}, "needs text"),
    ],
)
def test_a_wrong_written_record_is_refused(tmp_path, change, message):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(RECORD)}\n{json.dumps(RECORD | change)}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_written(tmp_path / "a.jsonl")


def make(folder, out, written=("a",)):
    args = Namespace(name="school", train=12, validation=4, written=written, seed=3, workers=1, out=out)
    replace(SETS["school"], folder=folder).make(args)
    return stored.read(out)


def test_written_problems_are_optional_and_never_repeat_held_out_ones(tmp_path):
    (tmp_path / "validation.jsonl").touch()
    bare = make(tmp_path, tmp_path / "bare")
    assert (len(bare["train"]), len(bare["validation"])) == (12, 4)

    other = RECORD | {"question": "What is 7 times 111?", "equations": "x=7*111", "answer": "777"}
    (tmp_path / "written").mkdir()
    (tmp_path / "written/a.jsonl").write_text(f"{json.dumps(RECORD)}\n{json.dumps(other)}\n")
    (tmp_path / "validation.jsonl").write_text(json.dumps(RECORD))
    full = make(tmp_path, tmp_path / "full")
    assert Counter(full["validation"]["group"]) == {"written": 1, "wordings": 2, "kinds": 2}
    assert len(full["train"]) == 13 and other["question"] in full["train"]["question"]
    assert list(full["validation"]["question"])[1:] == list(bare["validation"]["question"])

    assert len(make(tmp_path, tmp_path / "unwritten", written=[])["train"]) == 12

    (tmp_path / "test").mkdir()
    (tmp_path / "test/blind.jsonl").write_text(json.dumps(other))
    tested = make(tmp_path, tmp_path / "tested")
    assert len(tested["train"]) == 12 and list(tested["test"]["group"]) == ["blind"]
