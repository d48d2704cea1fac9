import pytest
from conftest import solution_format
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc.formats.equations.alignment import align
from lightning_calc.formats.equations.slots import answer_of, fill
from lightning_calc.formats.equations.templates import canonical
from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.text.problem import Problem
from lightning_calc.training.selection import with_extras


@given(st.fractions(), st.fractions())
def test_values_are_put_back_exactly(a, b):
    assert calculate(fill("N1-N2^2", [a, b])) == a - b**2


@pytest.mark.parametrize(
    ("question", "equations", "answer", "template"),
    [
        ("27, 8, twice, 5", "m=n+27;m-8=2*(n+5)", "72; 45", None),
        ("27, 8, twice, 5", "m=n+27;m-8=2*(n+5)", "36; 9", "x=y+N1;x-N2=N3*(y+N4)"),
        ("27, 8, twice, 5", "m=n+27;m-8=2*(n+5)", "9", "a=x+N1;a-N2=N3*(x+N4)"),
        ("3 1/3 by 6", "x=6*10/3", "20", "x=N2*N1"),
        ("3 1/3 by 6", "x=6*(3+1/3)", "20", "x=N2*N1"),
        ("3 1/3 by 6", "x=6*3.33", "20.0", "x=N2*N1"),
        ("7 then 9 then 7", "x=7*9-7", "56", "x=N1*N2-N3"),
        ("from -4 up 25% of 80", "x=-4+25/100*80", "16", "x=M1+F2*N3"),
        ("15% off 40", "x=0.85*40", "34", "x=(1-F1)*N2"),
        ("5 hours in minutes", "x=5*60", "300", "x=N1*60"),
        ("7 and 11", "x=7*11*997", "76769", None),
    ],
)
def test_alignment(question, equations, answer, template):
    assert align(Problem(question, answer, equations=equations)) == template


def test_only_offered_unknowns_are_the_answer():
    assert answer_of("y=1;a=2;x=a+y") == "3; 1"
    assert answer_of("a=2") is None


def test_canonical_form_is_the_commonest_and_repairs_what_does_not_align():
    problems = [
        Problem("50 less 7", "43", equations="x=50-7"),
        Problem("31 less 9", "22", equations="x=31-9"),
        Problem("13 more is 42", "29", equations="y+13=42"),
        Problem("In 1999, 61 less 17", "44", equations="17+t=61"),
        Problem("83 less 19", "64", equations="x=997-933"),
        Problem("83 and 19", "5", equations="x=997-992"),
    ]
    expected = ["x=N1-N2", "x=N1-N2", "x=N2-N1", "x=N2-N3", "x=N1-N2", None]
    assert canonical(problems, [align(problem) for problem in problems]) == expected


def test_three_kinds_of_slot_and_no_value_reach_the_model():
    tokenizer = WordTokenizer.from_problems([Problem("Add to and", "")], least=1)
    source = tokenizer.encode_question("Add -3 to 25% and twelve")
    assert [tokenizer.tokens[token] for token in source.ids[1::2]] == ["M1", "F2", "N3"]
    assert source == tokenizer.encode_question("add -7 to 1/8 and 1,000")
    assert tokenizer.decode_line(tokenizer.encode_line("x=N1 2")) == "x=N1 2"


def test_extra_problems_that_repeat_a_test_problem_are_removed():
    test = Problem("Tom has 12 apples and eats 5. How many are left?", "")
    extra = [
        "tom has 12 apples and eats 5 . how many are left",
        "Ann has twelve apples and eats 5; how many remain?",
    ]
    kept = ["Tom has 13 apples and eats 5. How many are left?", "A 12 m rope is cut in 5 pieces."]
    problems = [Problem(text, "") for text in [*extra, *kept, "Own 1"]]
    found = with_extras([Problem("own 1.", "")], problems, [test], solution_format("templates"))
    assert [problem.question for problem in found] == ["own 1.", *kept]
