import json
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from conftest import cases, run
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic.arithmetic import MAX_DIGITS
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import MAX_DEPTH, MAX_LENGTH


def test_reference_cases(capsys):
    for case in (
        case for case in cases("calculator") + cases("reports/calculator") if "=" not in case["text"]
    ):
        status = run("calc", "--json", "--", case["text"])
        printed = json.loads(capsys.readouterr().out)
        if "error" in case:
            assert status == 1 and case["error"] in printed["error"], case
        else:
            assert (status, printed) == (0, {"value": case["value"]}), case


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("8/4/2", "1"),
        ("7-2-1", "4"),
        ("-3!", "-6"),
        ("2^3!", "64"),
        ("(1+1)(2+2)", "8"),
        ("2C(4,2)", "12"),
        ("C(100,100)", "1"),
        ("C((1,000),1)", "1000"),
        ("1,234,567.5*2", "2469135"),
        ("(8/27)^(-2/3)", "9/4"),
        ("1^(10^100)", "1"),
        ("C(10^100,10^100-1)/10^100", "1"),
        ("a:3+b:4", "7"),
        ("a:P(5,2)*b:C(4,2)/2", "60"),
        ("[1+2]*3", "9"),
        ("4 Boots:30(.5)", "15"),
        ("2 Teams: 6*3", "18"),
        ("Day 1: 3+4", "7"),
        ("Noor's 2 cafés : 3", "3"),
        ("80*(1-15%)", "68"),
        ("50/20%", "250"),
        ("20%(50)", "10"),
        ("20% + 5", "26/5"),
        ("17%5", "2"),
        ("(20+3)%-4", "-1"),
        ("17 % abs(-5)", "2"),
        ("5!%(3+4)", "1"),
        ("(100/3)%-4", "-11/3"),
        ("120%-1", "1/5"),
        ("50 % -10 %", "2/5"),
        ("-2²", "-4"),
        ("2⁻¹", "1/2"),
        ("2¹⁰", "1024"),
        ("2^3²", "512"),
        ("2√9", "6"),
        ("√(9+16)*2", "10"),
        ("√√16", "2"),
        ("∛-27", "-3"),
        ("⁵√32", "2"),
        ("1+2*17 % (2+3)", "5"),
        ("-7//2", "-4"),
        ("2*7//4*5", "15"),
        ("-2 1/2", "-5/2"),
        ("3 1/3 / 1 2/3", "2"),
        ("2½+¼", "11/4"),
        ("2.5E-2", "1/40"),
        ("1,200e+1", "12000"),
        ("(-8/27)^(2/3)", "4/9"),
        ("(-32)^(-0.2)", "-1/2"),
        ("+".join(["1"] * 900), "900"),
    ],
)
def test_values(text, value):
    assert str(calculate(text)) == value


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("1 2", "syntax"),
        ("1,00", "syntax"),
        ("1.2.3", "syntax"),
        ("5!!", "syntax"),
        ("a:3 b:4", "syntax"),
        ("1+4 Boots:30", "syntax"),
        ("Ratio 3:4", "syntax"),
        ("2 3/2", "syntax"),
        ("2 1/0", "syntax"),
        ("2 1/2^2", "syntax"),
        ("20% 50", "syntax"),
        ("17%(2+3)", "syntax"),
        ("2⁻", "syntax"),
        ("⁰√4", "syntax"),
        ("√", "syntax"),
        ("9⁹⁹⁹⁹⁹", "too_large"),
        ("1//0", "division_by_zero"),
        ("1%0", "division_by_zero"),
        ("1e999999999", "too_large"),
        ("1e-1000", "too_large"),
        ("//".join(["1"] * 600), "too_large"),
        ("1+", "syntax"),
        ("1)", "syntax"),
        ("C(5)", "syntax"),
        ("#1", "syntax"),
        ("٣+1", "syntax"),
        ("__import__('os')", "syntax"),
        ("0^-1", "division_by_zero"),
        ("2^0.5", "domain"),
        ("(-8)^(1/2)", "domain"),
        ("(-1)!", "domain"),
        ("P(1/2,1)", "domain"),
        ("C(10^9,10^8)", "too_large"),
        ("P(10^900,3000)", "too_large"),
        (f"10^{MAX_DIGITS}", "too_large"),
        (f"1/10^{MAX_DIGITS - 1}/10", "too_large"),
        ("9" * (MAX_DIGITS + 1), "too_large"),
        ("(" * (MAX_DEPTH + 1) + "1" + ")" * (MAX_DEPTH + 1), "too_large"),
        ("-" * 1000 + "1", "too_large"),
        ("1" + " " * MAX_LENGTH, "too_large"),
    ],
)
def test_errors_by_kind(text, kind):
    with pytest.raises(CalculatorError) as caught:
        calculate(text)
    assert caught.value.kind == kind


def test_input_at_the_limits_is_accepted():
    assert calculate("(" * MAX_DEPTH + "1" + ")" * MAX_DEPTH) == 1
    assert calculate(f"10^{MAX_DIGITS - 1}") == 10 ** (MAX_DIGITS - 1)


def test_references_are_values_and_not_text():
    assert calculate("1/#2+#1^2", [Fraction(-3), Fraction(1, 2)]) == 11


def _binary(children):
    operations = {"+": sympy.Add, "-": lambda a, b: a - b, "*": sympy.Mul, "/": lambda a, b: a / b}

    def join(left, sign, right):
        assume(sign != "/" or right[1] != 0)
        return f"({left[0]}{sign}{right[0]})", operations[sign](left[1], right[1])

    def power(base, exponent):
        assume(base[1] != 0 or exponent >= 0)
        return f"(({base[0]})^{exponent})", base[1] ** exponent

    return st.builds(join, children, st.sampled_from("+-*/"), children) | st.builds(
        power, children, st.integers(-2, 2)
    )


_small = st.integers(0, 12)
_leaves = st.one_of(
    st.integers(-999, 999).map(lambda n: (str(n), sympy.Integer(n))),
    st.integers(0, 9999).map(lambda n: (f"{n / 100:.2f}", sympy.Rational(n, 100))),
    _small.map(lambda n: (f"{n}!", sympy.factorial(n))),
    st.builds(lambda n, k: (f"C({n},{k})", sympy.binomial(n, k)), _small, _small),
    st.builds(lambda n, k: (f"P({n},{k})", sympy.ff(n, k)), _small, _small),
)


@settings(max_examples=300)
@given(st.recursive(_leaves, _binary, max_leaves=8))
def test_trees_agree_with_sympy(case):
    text, expected = case
    assert str(calculate(text)) == str(expected)


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 9), st.integers(0, 3)), max_size=8))
def test_precedence_agrees_with_sympy(terms):
    text = "".join(f"{sign}{base}^{exponent}" for sign, base, exponent in terms)
    expected = [sympy.Integer(1)]
    for sign, base, exponent in terms:
        factor = sympy.Integer(base) ** exponent
        if sign in "+-":
            expected.append(factor if sign == "+" else -factor)
        else:
            expected[-1] *= factor if sign == "*" else 1 / factor
    assert str(calculate("1" + text)) == str(sum(expected))


@settings(max_examples=1000)
@given(st.text("0123456789+-*/^!(),.#CPx: %e½<²⁰⁻√π", max_size=25) | st.text(max_size=25))
def test_any_text_gives_a_value_or_a_calculator_error(text):
    try:
        assert isinstance(calculate(text, [Fraction(1, 2)]), Fraction)
    except CalculatorError as error:
        assert 0 < len(str(error)) < 200


def test_command_prints_values_and_errors(capsys):
    assert run("calc", "-2^2") == 0
    assert run("calc", "2+3; #1^2") == 0
    assert run("calc", "1+*2") == 1
    out, err = capsys.readouterr()
    assert out == "-4\n25\n"
    assert err == "error: not an expression: unexpected '*' at character 3\n"


def test_command_imports_no_torch():
    code = "import sys, lightning_calc.cli as c; c.main(['calc', '1+1']); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\nFalse\n"
