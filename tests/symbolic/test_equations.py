import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from conftest import cases, run
from hypothesis import given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic import equations
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError


def test_reference_equations(capsys):
    for case in (case for case in cases("calculator") if "=" in case["text"]):
        status = run("calc", "--json", "--", case["text"])
        printed = json.loads(capsys.readouterr().out)
        if "error" in case:
            assert status == 1 and case["error"] in printed["error"], case
        else:
            assert (status, printed) == (0, {"solutions": case["solutions"]}), case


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
