import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from conftest import json_lines, run, shared
from hypothesis import given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic import equations
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError


def test_reference_equations(capsys):
    cases = json_lines(shared("cases/calculator.jsonl").read_text())
    for case in (case for case in cases if "=" in case["text"]):
        status = run("calc", "--json", "--", case["text"])
        printed = json.loads(capsys.readouterr().out)
        if "error" in case:
            assert status == 1 and case["error"] in printed["error"], case
        else:
            assert (status, printed) == (0, {"solutions": case["solutions"]}), case


def test_reference_answers():
    for case in json_lines(shared("cases/answers.jsonl").read_text()):
        assert is_correct("; ".join(case["predicted"]), case["gold"]) == case["correct"], case


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        ("x/(x+1)=(x+2)/(x+5)", [{"x": "1"}]),
        ("P(1+0.1)^2=121", [{"P": "100"}]),
        ("x=C(5,2)+3!;", [{"x": "16"}]),
        ("a+b=3; a-b=1; 2a=4", [{"a": "2", "b": "1"}]),
        ("x*y=6; x-y=1", [{"x": "-2", "y": "-3"}, {"x": "3", "y": "2"}]),
        ("x^2=2", [{"x": "-1.41421356237310"}, {"x": "1.41421356237310"}]),
        ("x=2^0.5", [{"x": "1.41421356237310"}]),
        ("x^3/x=x", [{"x": "1"}]),
    ],
)
def test_solutions(text, solutions):
    assert solve_system(text) == solutions


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("x=", "syntax"),
        ("x=1=2", "syntax"),
        ("1=1", "syntax"),
        ("x:2=3", "syntax"),
        ("x=1/0", "division_by_zero"),
        ("x=9^9^9", "too_large"),
        ("x^(10^9)=2", "too_large"),
        ("x^2=-1", "no_solution"),
        ("x+y=1; x+y=2", "no_solution"),
        ("x*y=1", "underdetermined"),
        ("x^3=x*x^2", "underdetermined"),
        ("x^x^x+x!=7", "unsolved"),
    ],
)
def test_errors_by_kind(text, kind):
    with pytest.raises(CalculatorError) as caught:
        solve_system(text, time_limit=60)
    assert caught.value.kind == kind


def test_the_time_limit_kills_sympy_even_in_a_thread():
    solve_system("x^2=49")
    process = equations._worker.process
    with ThreadPoolExecutor() as pool, pytest.raises(CalculatorError) as caught:
        pool.submit(solve_system, "(x+y+1)^900=y; (x-y)^800=x", 0.2).result()
    assert caught.value.kind == "timeout" and process.poll() is not None
    assert solve_system("x^2=0", time_limit=60) == [{"x": "0"}]


@given(st.lists(st.lists(st.integers(-3, 3), min_size=4, max_size=4), min_size=2, max_size=4))
def test_linear_systems_agree_with_sympy(rows):
    text = ";".join(f"{a}*x+{b}*y/2={d}-{c}*z" for a, b, c, d in rows)
    x, y, z = sympy.symbols("x y z")
    expected = sympy.linsolve([a * x + b * y / 2 + c * z - d for a, b, c, d in rows], x, y, z)
    try:
        [solution] = solve_system(text)
        assert [tuple(solution.values())] == [tuple(map(str, values)) for values in expected]
    except CalculatorError as error:
        assert error.kind == ("underdetermined" if expected.free_symbols else "no_solution")
        assert expected.free_symbols or expected.is_empty


@settings(max_examples=500)
@given(st.text("xy012+-*/()=; ", max_size=14))
def test_any_text_gives_solutions_or_a_calculator_error(text):
    try:
        assert solve_system(text)
    except CalculatorError as error:
        assert error.kind != "unsolved"


@pytest.mark.parametrize(
    ("predicted", "gold", "correct"),
    [
        ("10/3", "3 1/3 feet", True),
        ("1658/5", "3.316E2", True),
        ("7; 15", "{15, 7}", True),
        ("5", "5 km^2", True),
        ("-9 or 9", "9 or -9", True),
        ("1; 1.04", "1.0; 1", True),
        ("1; 2", "1", False),
        ("1; 2", "1; 1", False),
        ("-9 or 9", "9", False),
        ("-3", "-3(n-4)", False),
        ("2/3", "0.666", False),
        (None, "1", False),
        ("", "", False),
    ],
)
def test_answers(predicted, gold, correct):
    assert is_correct(predicted, gold) == correct


@given(st.lists(st.fractions(), min_size=1, max_size=3), st.text("0123456789/.,;|{}$- or", max_size=12))
def test_an_answer_matches_itself_in_any_order_and_any_gold_is_safe(values, noise):
    assert is_correct("; ".join(map(str, values)), "; ".join(map(str, reversed(values))))
    assert not is_correct("123456789012345", noise)
