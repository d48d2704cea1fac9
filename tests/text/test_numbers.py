from fractions import Fraction

import pytest
from conftest import cases
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc.text.numbers import extract_numbers


def numbers(text):
    return [str(number.value) for number in extract_numbers(text)]


def test_reference_numbers():
    for case in cases("numbers"):
        assert numbers(case["text"]) == case["numbers"], case


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("15% of 12 1/2 percent", "3/20 1/8"),
        ("two and a half, or 3 and 1/4", "5/2 13/4"),
        ("three quarters of it; three quarters and a dime", "3/4 3"),
        ("half a dozen, a third of it, a third number", "1/2 12 1/3"),
        ("two thousand three hundred and twelve", "2312"),
        ("between ten and twenty; sixteen, seventy-one", "10 20 16 71"),
        ("someone often attends", ""),
        ("negative five and -$3.50, x-2", "-5 -7/2 2"),
        ("Done.5 left. 1/0", "5 1 0"),
        ("1\u00a01/2", "3/2"),
    ],
)
def test_numbers(text, values):
    assert numbers(text) == values.split()


@given(st.integers(-(10**9), 10**9), st.integers(0, 99), st.sampled_from(["", ","]))
def test_a_printed_number_is_read_back(whole, cents, separator):
    printed = f"{whole:{separator}}.{cents:02}"
    assert numbers(f"It is {printed}.") == [str(Fraction(printed.replace(",", "")))]


@given(st.text() | st.lists(st.sampled_from([*"10,./½-%a ", "half", "one", "hundred", "and"])).map("".join))
def test_numbers_lie_in_order_in_any_text(text):
    spans = [edge for number in extract_numbers(text) for edge in (number.start, number.end)]
    assert spans == sorted(spans) and all(edge <= len(text) for edge in spans)
