import json
import math
from fractions import Fraction

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc import TOOLS
from lightning_calc.formats.equations import grammar
from lightning_calc.symbolic import equations
from lightning_calc.symbolic.calls import CALLS, call, call_all
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.calls.words import number_in_words, words_for
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.functions import FUNCTIONS

VALUES = {
    "diff(x^3,x)": "3*x**2",
    "diff(x^3*y, x, 2)": "6*x*y",
    "diff(1/x)": "-1/x**2",
    "diff(sqrt(x), x)": "1/(2*sqrt(x))",
    "diff(0.5*x, x)": "1/2",
    "derivative(third, x^2)": "0",
    "expand((1-x)*(2+x))": "-x**2 - x + 2",
    "expand(1-x)": "-x + 1",
    "expand(2x(x+y))": "2*x**2 + 2*x*y",
    "expand((x+sqrt(2))^2)": "x**2 + 2*sqrt(2)*x + 2",
    "expand((1+2+3+4+5)^30/15^29*x)": "15*x",
    "collect(x*y+x+3, x)": "x*(y + 1) + 3",
    "factor(x^2-1)": "(x - 1)*(x + 1)",
    "factor(x^3-y^3)": "(x - y)*(x**2 + x*y + y**2)",
    "factor(diff(x^3-3x))": "3*(x - 1)*(x + 1)",
    "simplify((x^2-1)/(x-1))": "x + 1",
    "simplify(1/(1+sqrt(2)))": "-1 + sqrt(2)",
    "simplify((x^2)^(1/2))": "sqrt(x**2)",
    "simplify((x^2)^(1/2), x)": "x",
    "coefficient((x+2)^3, x^2)": "6",
    "coefficient(x^2+4x, (x+2)^2*a+b, b)": "-4",
    "next(1, 4, 9, 16)": "25",
    "next(8, -12, 18)": "-27",
    "term(n, 1, 3, 6, 10)": "n**2/2 + n/2",
    "let(x = 2); let(f(x) = x^2+1); f(x+1) + #1": "12",
    "let(f(x, y) = x-y); f(y, x)": "-x + y",
    "let(f(x) = 2x); let(g(x) = x^2); value(f(g(t+1)))": "2*t**2 + 4*t + 2",
    "let(c = 3); let(c = 5*k - 7)": "k: 2",
    "let(c = 3); let(c, 4); c^2": "16",
    "let(x = -3); x^2": "9",
    "let(x+y = 5, x-y = 1); x*y": "6",
    "let(f(x) = x^2-4); let(f(t) = 0); value(t)": "-2, 2",
    "let(x>0, x^2=4)": "x: 2",
    "let(r = sqrt(2)); r^3": "2*sqrt(2)",
    "solve(x^2-4, x)": "-2, 2",
    "solve(x^2=2, x>0)": "1.41421356237310",
    "solve(2x=6) + 1": "4",
    "solve(diff(x^2-6x) = 0)": "3",
    "value(0.1+0.2)": "0.3",
    "value(1/4)": "1/4",
    "value(0.1/3)": "1/30",
    "deduct(3, 10.5)": "7.5",
    "distance(-1, -3)": "2",
    "gcd(add(4, 8), 18)": "6",
    "lt(1, 2) + iseven(4)": "2",
    "divides(0, 5)": "False",
    "iscomposite(1)": "False",
    "primefactors(360)": "2, 3, 5",
    "lcd(1/4, 5/6, 2)": "12",
    "digit(hundred billions, 681993857618)": "6",
    "digit(hundredths, -3.14)": "4",
    "nearest(-250, one hundred)": "-300",
    "nearest(-0.2)": "0",
    "places(sqrt(2), three)": "1.414",
    "nearestroot(cube, -30)": "-3",
    "nearestpower(10, 1/2)": "3",
    "inbase(16, ff + 1)": "100",
    "rebase(-1e3, 16, 2)": "-111100011",
    "biggest(0.50, 1/3)": "0.50",
    "smallest(tenth, 1,2,3,4,5,6,7,8,9,100,200)": "100",
    "let(h = 9); biggest((a) -1  (b) h  (c) 2)": "b",
    "closest(0, 3, -2)": "-2",
    "let(k = 1); descending(k, 2, 0.5)": "2, k, 0.5",
    "convert(fourty-one twelths, year, months)": "41",
    "convert(1, minute, hours)": "1/60",
    "let(m = 2); howmany(m, m, kilometres)": "2000",
    "after(1, 11:59 PM)": "12:00 AM",
    "before(1, 12:00 PM)": "11:59 AM",
    "between(11:00 PM, 1:00 AM)": "120",
    "pick(1 a, 1 b and 1 c, three, {a: 2, b: 1, c: 1})": "1/2",
    "sequencefrom(2, aab, az)": "0",
    "nearest(1250, hundred)": "1300",
    "convert(2, Liters, mL)": "2000",
    "convert(1, mile, km)": "1.609344",
    "convert(100, °C, °F)": "212",
}

ERRORS = [
    ("expand(x", "syntax", "unclosed bracket"),
    ("expand()", "syntax", "does not take 0"),
    ("expand(x+)", "syntax", "unexpected end"),
    ("expand(__import__(os))", "syntax", "unexpected"),
    ("diff(x^2)=4", "syntax", "solve(...)"),
    ("add(#2, 1)", "syntax", "no earlier result"),
    ("add(two three, 1)", "syntax", "unexpected"),
    ("let(f(x) = x); f + 1", "syntax", "f does not take 0"),
    ("let(f(x) = x); f(1, 2)", "syntax", "f does not take 2"),
    ("let(f(x, x) = x)", "syntax", "two parameters"),
    ("let(sqrt(x) = x1)", "domain", "built in"),
    ("let(x^2 = 4); x + 1", "domain", "several values"),
    ("let(x^2 = 2)", "domain", "rational"),
    ("let(x = 2); diff(x^2, x)", "domain", "without a value"),
    ("diff(x*y)", "domain", "name the variable"),
    ("solve(x+y=1, x-y=1)", "domain", "one of its unknowns"),
    ("solve(x=1, y)", "domain", "one of its unknowns"),
    ("rebase(0b1, 2, 10)", "domain", "digits of base 2"),
    ("rebase(5, 10, 2) + 1", "domain", "cannot be calculated with"),
    ("convert(1, day, months)", "domain", "cannot be converted"),
    ("convert(1, barn, km)", "domain", "'barn'"),
    ("after(5, 13:00 PM)", "domain", "a time such as"),
    ("between(3:00 PM, 2:30 PM)", "domain", "same day"),
    ("biggest(0.5, 1/2)", "domain", "tie"),
    ("biggest(third, 5, 5, 3, 1)", "domain", "tie"),
    ("closest(0, 2, -2)", "domain", "tie"),
    ("biggest(third, 1, 2)", "domain", "at most 2"),
    ("pick(3 a, 3, aa)", "domain", "than the bag holds"),
    ("pickfrom(Three, aabb, 1 a)", "domain", "as many draws as wanted letters"),
    ("convert(2, Mg, g)", "domain", "a unit such as"),
    ("coefficient(1/x, x)", "domain", "polynomial"),
    ("simplify(sqrt(-x), x)", "domain", "not real"),
    ("coefficient(x^2, a*x+b, a)", "no_solution", "form"),
    ("expand(1/((x+1)^2-x^2-2x-1))", "division_by_zero", "zero"),
    ("nearest(1, 0)", "division_by_zero", "zero"),
    ("next(1, 1, 2, 3, 5, 8)", "unsolved", "no polynomial"),
    ("diff(abs(x))", "unsolved", "a variable may stand only"),
    ("expand((x+10^600)^2)", "too_large", "digits"),
]


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_values(text, value):
    assert call_all(text) == value


@pytest.mark.parametrize(("text", "kind", "words"), ERRORS)
def test_errors(text, kind, words):
    with pytest.raises(CalculatorError) as caught:
        call_all(text)
    assert caught.value.kind == kind and words in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "expand((x+1)^500)",
        "expand((x+1)^10^999)",
        "expand((a+b+c+d+e)^50)",
        "expand(((x+1)^40+1)^40)",
        "expand(sqrt(1/(x+y+1)^99))",
        "factor(" + "*".join(f"(a{n}+b{n})" for n in range(20)) + ")",
        "simplify((sqrt(2)+sqrt(3)+sqrt(5)+pi)^200)",
        "primefactors(10^30+1)",
        "value(" * 100 + "1" + ")" * 100,
        "expand(" + "x+" * 2000 + "x)",
    ],
)
def test_what_is_too_large_never_reaches_sympy(text, monkeypatch):
    monkeypatch.setattr(equations, "_ask", None)
    with pytest.raises(CalculatorError) as caught:
        call(text)
    assert caught.value.kind == "too_large"


def test_nested_functions_cannot_grow_without_bound():
    with pytest.raises(CalculatorError, match="too long"):
        call("f(" * 20 + "2" + ")" * 20, ["f(x): x**3 + x**2 + x"])


def test_names_live_only_in_the_earlier_results():
    tool = TOOLS["symbolic"]()
    assert tool.call("let(x = 3)", []) == "x: 3"
    assert tool.call("value(x + x)", ["x: 4", "12:05 PM"]) == "8"
    assert tool.call("value(x + x)", []) == "2*x"


def test_command(capsys):
    assert run("calc", "--json", "factor(x^2-1)") == 0
    assert json.loads(capsys.readouterr().out) == {"value": "(x - 1)*(x + 1)"}
    assert run("calc", "let(x = 0.1); x + 0.2") == 0 and run("calc", "x + x") == 1
    assert capsys.readouterr().out == "3/10\n"


def test_a_users_function_keeps_its_name(monkeypatch, capsys):
    monkeypatch.setattr(FUNCTIONS, "_entries", {})
    FUNCTIONS.register("digit")(lambda n: n % 10)
    FUNCTIONS.register("twice")(lambda n: 2 * n)
    assert run("calc", "x=digit(17)") == 0 and run("calc", "expand(twice(3)*(x+1))") == 0
    assert capsys.readouterr().out == "x = 7\n6*x + 6\n"


def test_equations_of_word_problems_gain_no_function():
    assert not CALLS.keys() & {*FUNCTIONS.built_in, *grammar._functions()}


@given(st.integers(0, 10**15), st.sampled_from(" -"))
def test_numbers_in_words_are_read_back(n, gap):
    assert number_in_words(gap.join(words_for(n))) == n


@given(st.integers(), st.integers(0, 30), st.integers(0, 30))
def test_decimals_are_exact_and_have_no_spare_zero(numerator, twos, fives):
    text = decimal(value := Fraction(numerator, 2**twos * 5**fives))
    assert Fraction(text) == value and "/" not in text and not ("." in text and text[-1] in "0.")


@given(st.integers(-(10**30), 10**30), st.integers(2, 36))
def test_bases_agree_with_int(n, base):
    assert int(call(f"rebase({n}, 10, {base})"), base) == n


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=5))
def test_sequences_continue_their_polynomial(coefficients):
    *terms, following = (sum(c * math.comb(n, k) for k, c in enumerate(coefficients)) for n in range(7))
    assert call(f"next({str(terms)[1:-1]})") == str(following)


PIECES = [
    *"x f f(x) 0 1 2 -3 1/2 0.5 ( ) [ { } , + * ^ = : #1 #9 (a) third two m km ab pi 9:05 PM".split(),
    " ",
]


@given(st.sampled_from(sorted(CALLS)), st.lists(st.lists(st.sampled_from(PIECES), max_size=3), max_size=4))
def test_any_call_gives_a_line_or_a_short_error(name, arguments):
    try:
        result = call(f"{name}({', '.join(map(''.join, arguments))})", ["f(t): t + 1", "m: 3"])
    except CalculatorError as error:
        assert 0 < len(str(error)) < 200
    else:
        assert result and "=" not in result and "\n" not in result
