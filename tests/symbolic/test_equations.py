import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from conftest import cases, run
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic import equations, worker
from lightning_calc.symbolic.equations import exact_text, solve_system
from lightning_calc.symbolic.errors import CalculatorError


def test_reference_equations(capsys):
    for case in (case for case in cases("calculator") + cases("reports/calculator") if "=" in case["text"]):
        status = run("calc", "--json", "--", case["text"])
        printed = json.loads(capsys.readouterr().out)
        if "error" in case:
            assert status == 1 and case["error"] in printed["error"], case
        else:
            assert printed.pop("exact", True) == ("." not in str(case["solutions"])), case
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
        ("x^2=10^28+1; x>0", [{"x": "1.00000000000000e+14"}]),
        ("10%(x+5)=2", [{"x": "15"}]),
        ("√x=3", [{"x": "9"}]),
        ("40/x^1.852=2", [{"x": "5.04080616385193"}]),
        ("(1+x/12)^30.25=2", [{"x": "0.278141973358767"}]),
        ("x^2.718-3x^1.1+1=0", [{"x": "0.395080849763063"}, {"x": "1.74310544306650"}]),
        ("x^1.852=2^1.852", [{"x": "2"}]),
        ("x^2.2=-4", [{"x": "-1.87786182132341"}]),
        ("x^0.2-4x^0.1+4=0", [{"x": "1024"}]),
        ("x^2.2-x^1.1=0", [{"x": "0"}, {"x": "1"}]),
        ("x^3/x=x", [{"x": "1"}]),
        ("2e+3=7", [{"e": "2"}]),
        ("x=2e+3", [{"x": "2000"}]),
        ("pi=3.14;x=2*pi", [{"pi": "157/50", "x": "157/25"}]),
        ("sum=3;min=sum+1", [{"sum": "3", "min": "4"}]),
    ],
)
def test_solutions(text, solutions):
    assert solve_system(text, time_limit=60) == solutions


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
        ("x=1;x", "syntax"),
        ("x=1;gcd(x,2)", "syntax"),
        ("x/0=1", "division_by_zero"),
        ("x^3=1/0", "division_by_zero"),
        ("x=(1/2)!", "domain"),
        ("x=pi^pi^pi^pi^pi", "too_large"),
        ("a=0;x=1/a", "no_solution"),
        ("x=sqrt(-4)", "no_solution"),
        ("x=1/((1+sqrt(2))*(1-sqrt(2))+1)", "no_solution"),
        ("sqrt(x)+1=1-1/10^80", "no_solution"),
        ("2*x=3;whole(x)", "no_solution"),
        ("x>0", "underdetermined"),
        ("abs(x)=x", "underdetermined"),
        ("whole(x);x<10^9", "underdetermined"),
        ("mod(x,5)=2", "unsolved"),
    ],
)
def test_errors_by_kind(text, kind):
    with pytest.raises(CalculatorError) as caught:
        solve_system(text, time_limit=60)
    assert caught.value.kind == kind


def test_the_time_limit_kills_sympy_even_in_a_thread():
    solve_system("x^2=47")
    process = worker._worker.process
    with ThreadPoolExecutor() as pool, pytest.raises(CalculatorError) as caught:
        pool.submit(solve_system, "(x+y+1)^900=y; (x-y)^800=x", 0.2).result()
    assert caught.value.kind == "timeout" and process.poll() is not None
    assert solve_system("x^3=0", time_limit=60) == [{"x": "0"}]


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
@given(st.text("xy012+-*/()=; <%", max_size=14))
def test_any_text_gives_solutions_or_a_calculator_error(text):
    try:
        assert solve_system(text)
    except CalculatorError as error:
        assert error.kind != "unsolved"


def answer(text):
    return " or ".join("; ".join(solution.values()) for solution in solve_system(text, time_limit=60))


def test_reference_faults():
    for case in cases("faults/calculator"):
        if "value" in case:
            assert exact_text(case["text"]) == case["value"], case
        elif "solutions" in case:
            assert solve_system(case["text"], time_limit=60) == case["solutions"], case
        else:
            with pytest.raises(CalculatorError) as caught:
                solve_system(case["text"], time_limit=60)
            assert caught.value.kind == case["error"], case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x=80*(1-15%)", "68"),
        ("x=a*b;a+b=7;a-b=1", "12; 4; 3"),
        ("a=sqrt(3^2+4^2);x=floor(a/2)", "5; 2"),
        ("x=sum(k,1,a,k^2);2*a=6", "14; 3"),
        ("x*(x+3)=40;x>0", "5"),
        ("x+y=7;x*y=12;x<y", "3; 4"),
        ("120/x-120/(x+10)=1;0<x≤30", "30"),
        ("x^2=9;y^2=x+1", "3; -2 or 3; 2"),
        ("x*(x+1)=72;whole(x)", "8"),
        ("(2*x-1)*(x-4)=0;whole(x)", "4"),
        ("3*x+5*y=34;whole(x);whole(y)", "3; 5 or 8; 2"),
        ("mod(x,5)=2;mod(x,3)=1;whole(x);10<x<30", "22"),
        ("isprime(x);20<x<30", "23 or 29"),
        ("whole(x/7);20<x<30", "21 or 28"),
        ("whole(x);x<3;1/(x-5)<1/(x-4)+9", "0 or 1 or 2"),
    ],
)
def test_propagation_needs_no_sympy(text, expected, monkeypatch):
    monkeypatch.setattr(equations, "_ask", None)
    assert answer(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x=round(pi*5^2,1)", "157/2"),
        ("x=ceil(sqrt(50))+floor(-pi)", "4"),
        ("x=floor((1+sqrt(2))*(sqrt(2)-1))", "1"),
        ("x=floor(1-pi^-900)", "0"),
        ("x=mod(10,pi)", "0.575222039230620"),
        ("x=median(pi,3,sqrt(10))", "3.14159265358979"),
        ("x=1.05^0.333333", "1.01639634028481"),
        ("pi*x^2=50;x>0", "3.98942280401433"),
        ("x^2=2;x<sqrt(2)", "-1.41421356237310"),
        ("x^2+x=41;x>0;y=round(x,2)", "5.92261628933256; 148/25"),
        ("x^3+x=1;y=x^3+x+1", "0.682327803828019; 2"),
        ("x^4-3*x^3+x-7=0", "-1.24756149573485 or 3.12671159640436"),
        ("x^5+x=1/10^300", "1.00000000000000e-300"),
        ("x^7=2*(100*x-1)^2", "0.00999999929289339 or 0.0100000007071070 or 7.24379276712465"),
        ("1000*(1+x/12)^360=2000;x>0", "0.0231271634963761"),
        ("1/x+1/y=1/6;1/y+1/z=1/8;1/x+1/z=1/12", "16; 48/5; 48"),
        ("sqrt(x+7)=x+1", "2"),
        ("x^(2/3)=4", "-8 or 8"),
        ("abs(2*x-1)=x+4", "-1 or 5"),
        ("median(3,x,7,9)=6", "5"),
        ("P(x,3)=60", "5"),
        ("sum(k,1,x,k)=55", "10"),
        ("3*(-2)^(x-1)=48", "5"),
        ("2^x=2*x", "1 or 2"),
        ("2^x=3*x", "0.457822373232055 or 3.31317838047563"),
    ],
)
def test_sympy_finds_the_real_solutions_and_no_others(text, expected):
    assert answer(text) == expected


@settings(max_examples=25)
@given(
    st.lists(st.fractions(-9, 9, max_denominator=4), max_size=2, unique=True),
    st.lists(st.integers(-9, 9), min_size=3, max_size=5),
    st.sampled_from([0, 40, -40]),
)
def test_every_planted_root_is_found(planted, coefficients, magnitude):
    x = sympy.Symbol("x")
    polynomial = sympy.Poly([1, *coefficients], x) * math.prod(x - sympy.Rational(r) for r in planted)
    roots = sorted(set(polynomial.real_roots()))
    assume(roots)
    scaled = f"(x*10^{-magnitude})"
    text = "+".join(f"({c})*{scaled}^{n}" for n, c in enumerate(reversed(polynomial.all_coeffs())))
    found = [
        Fraction(solution["x"]) / Fraction(10) ** magnitude for solution in solve_system(f"{text}=0", 60)
    ]
    assert found == pytest.approx([float(root) for root in roots], rel=1e-13, abs=0)
    assert set(planted) <= set(found)


_SHAPES = {
    "({})": lambda v: v,
    "({})^2": lambda v: v * v,
    "({})^-1": lambda v: 1 / v,
    "sqrt({})": math.sqrt,
    "({})^(1/3)": math.cbrt,
    "abs({})": abs,
    "C({},2)": lambda v: math.comb(int(v) if v == int(v) else -1, 2),
}
_terms = st.tuples(st.sampled_from(list(_SHAPES)), st.sampled_from([1, 2, -1]), st.integers(-3, 3))


@settings(max_examples=60)
@given(_terms, _terms, st.integers(-2, 2))
def test_roots_satisfy_the_equation_as_written(first, second, constant):
    def holds(x):
        try:
            left, right = (_SHAPES[shape](a * x + b) for shape, a, b in (first, second))
        except (ValueError, ZeroDivisionError):
            return False
        return math.isclose(left, right + constant, abs_tol=1e-9)

    left, right = (shape.format(f"{a}*x+{b}") for shape, a, b in (first, second))
    try:
        roots = [Fraction(solution["x"]) for solution in solve_system(f"{left}={right}+{constant}", 60)]
    except CalculatorError as error:
        assume(error.kind != "underdetermined")
        assert error.kind == "no_solution"
        roots = []
    assert all(map(holds, roots))
    assert set(filter(holds, (Fraction(n, 2) for n in range(-40, 40)))) <= set(roots)


def test_a_forked_child_solves_and_leaves_the_parents_worker_alone():
    code = """
import os, signal, sys
from lightning_calc.symbolic import worker
from lightning_calc.symbolic.equations import solve_system

solve_system("x^3=1", 60)
process = worker._worker.process
worker._lock.acquire()  # as if another thread were solving
if os.fork() == 0:
    signal.alarm(100)
    sys.exit(solve_system("x^3=8", 60) != [{"x": "2"}])
worker._lock.release()
print(os.wait()[1], solve_system("x^3=27", 60), worker._worker.process is process)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0 [{'x': '3'}] True\n"


@settings(max_examples=15, deadline=None)
@given(st.integers(1, 4000), st.integers(0, 9), st.integers(2, 500))
def test_roots_of_decimal_powers_agree_with_floats(thousandths, slope, total):
    exponent = 0.5 + thousandths / 1000
    [solution] = solve_system(f"x^{exponent:.3f}+{slope}x={total}; x>0", time_limit=20)
    root = float(Fraction(solution["x"]))
    assert root**exponent + slope * root == pytest.approx(total, rel=1e-12)
