import math
import statistics
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from lightning_calc import registry
from lightning_calc.errors import InputError
from lightning_calc.symbolic import calculator
from lightning_calc.symbolic.calculator import calculate, calculate_all
from lightning_calc.symbolic.equations import exact_text, solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.functions import FUNCTIONS, functions_in


@pytest.fixture(autouse=True)
def _hypot(monkeypatch):
    monkeypatch.setattr(FUNCTIONS, "_entries", {})

    @FUNCTIONS.register("hypot")
    def hypot(a, b):
        if (root := math.isqrt(a * a + b * b)) ** 2 != a * a + b * b:
            raise ValueError("not a whole number")
        return root


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("gcd(84,126)", "42"),
        ("gcd(1/2,3/4)", "1/4"),
        ("lcm(21,6,4)", "84"),
        ("mod(-7,3)", "2"),
        ("floor(-7/2)", "-4"),
        ("ceil(7/2)", "4"),
        ("round(1250,-2)", "1300"),
        ("abs(3-5)", "2"),
        ("max(1,200,3)", "200"),
        ("max((1,200),3)+1,000", "2200"),
        ("max(1,200e1,2 1/2)", "2000"),
        ("sum(k,1,100,k)", "5050"),
        ("sum(k,1,3,sum(j,1,k,j*k))", "25"),
        ("sum(k,3,1,k)", "0"),
        ("sqrt(9/4)", "3/2"),
        ("sqrt(50)", "5*sqrt(2)"),
        ("sqrt(2);#1*sqrt(8)", "4"),
        ("2pi(1+2)", "6*pi"),
        ("(-2)^(1/3)", "-2**(1/3)"),
        ("round(pi,2)", "157/50"),
        ("isprime(7)", "True"),
        ("isprime(91)", "False"),
        ("isprime(floor(pi))", "True"),
        ("sum(k,1,20,isprime(k))", "8"),
        ("2hypot(3,8/2)", "10"),
        ("pi*hypot(floor(pi),4)", "5*pi"),
    ],
)
def test_values(text, value):
    assert exact_text(text, time_limit=60) == value


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("mod(1)", "syntax", "mod does not take 1 argument"),
        ("floor(1,000)", "syntax", "floor does not take 2 arguments"),
        ("max()", "syntax", "max does not take 0 arguments"),
        ("sum(1,2,3,4)", "syntax", "sum(k,from,to,term)"),
        ("sum(k,1,3,k)+k", "syntax", "unknown name"),
        ("pi+k", "syntax", "unknown name"),
        ("mod(1,0)", "division_by_zero", "mod"),
        ("round(1,1/2)", "domain", "places"),
        ("sum(k,1,5/2,k)", "domain", "non-integer"),
        ("sqrt(-4)", "domain", "negative"),
        ("gcd(pi,2)", "domain", "irrational"),
        ("round(1,10^9)", "too_large", "digits"),
        ("isprime(10^999+7)", "too_large", "digits"),
        ("sum(k,1,10^9,k)", "too_large", "sum"),
        ("sum(k,1,1000,sum(j,1,1000,1))", "too_large", "sum"),
        ("sum(k,1,2,k);" * 6, "too_large", "sum"),
        ("hypot(3)", "syntax", "hypot does not take 1 argument"),
        ("hypot(1,1)", "domain", "hypot: not a whole number"),
        ("pi*hypot(1,1)", "domain", "hypot: not a whole number"),
        ("hypot(1/2,1)", "domain", "hypot"),
        ("hypot(pi,1)", "unsolved", "only rational"),
    ],
)
def test_errors(text, kind, words):
    with pytest.raises(CalculatorError) as caught:
        exact_text(text, time_limit=60)
    assert caught.value.kind == kind and words in str(caught.value)


@pytest.mark.parametrize("text", ["sqrt(2)", "pi", "1;#1*pi"])
def test_calculate_refuses_irrational_values(text):
    with pytest.raises(CalculatorError, match="not a rational"):
        calculate_all(text)


@given(st.decimals(-999, 999, places=3), st.integers(-3, 4))
def test_round_agrees_with_decimal(value, places):
    assert calculate(f"round({value},{places})") == value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


@given(st.integers(-5, 2000) | st.integers(1, 10**23).map(sympy.nextprime))
@example(318665857834031151167461)  # It passes the test for every base up to 37.
def test_isprime_agrees_with_sympy(n):
    assert calculate(f"isprime({n})") == sympy.isprime(n)


def test_sums_and_searches_stop_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(calculator, "TIME_LIMIT", -1)
    with pytest.raises(CalculatorError, match="timed out"):
        calculate("sum(k,1,3,k)")
    with pytest.raises(CalculatorError, match="timed out"):
        solve_system("whole(x);x<9", time_limit=-1)


@given(st.lists(st.integers(-2000, 2000), min_size=1, max_size=6))
def test_functions_of_lists_agree_with_python(values):
    listed = ",".join(map(str, values))
    found = [calculate(f"{name}({listed})") for name in ("gcd", "lcm", "min", "max", "median")]
    assert found == [
        math.gcd(*values),
        math.lcm(*values),
        min(values),
        max(values),
        statistics.median(values),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "x=hypot(a,4);a+1=4",
        "x=hypot(a,4);a^2=9;a>0",
        "x=hypot(a,4);a^3=27",
        "x^3=hypot(75,100);a=floor(pi)",
        "x=hypot(a,4);(a-3)*(a^2-2)*(a-1)=0;whole(a)",
    ],
)
def test_a_users_function_works_in_equations(text):
    assert solve_system(text, time_limit=60) == [{"x": "5", "a": "3"}]


def test_registering_again_replaces_cached_results():
    for factor in (2, 3):
        FUNCTIONS.register("f")(lambda value, factor=factor: Fraction(value, factor))
        assert solve_system("a^3=1;x=f(a)", time_limit=60) == [{"a": "1", "x": f"1/{factor}"}]


@pytest.mark.parametrize(("result", "kind"), [(0.5, "domain"), (None, "domain"), (10**1000, "too_large")])
def test_a_users_result_is_checked(result, kind):
    FUNCTIONS.register("odd")(lambda: result)
    with pytest.raises(CalculatorError) as caught:
        calculate("odd()")
    assert caught.value.kind == kind


def test_built_in_names_are_taken():
    with pytest.raises(InputError, match="built in"):
        FUNCTIONS.register("sum")


def test_functions_in_names_calls_and_no_products():
    text = "The cost(3) is x=2hypot(3,gcd(4,8))+P(1+r)+C(5,2)*y(1+2)+pi(3)+max"
    assert functions_in(text) == {"hypot", "gcd", "C"}


def test_products_and_known_functions_do_not_look_for_plugins(monkeypatch):
    monkeypatch.setattr(registry, "_load_installed_plugins", None)
    assert solve_system("x(3+4)=hypot(3,4)+gcd(2,4)") == [{"x": "1"}]
