import pytest
from conftest import cases
from hypothesis import given
from hypothesis import strategies as st

from lightning_calc.symbolic.answers import is_correct


def test_reference_answers():
    for case in cases("answers"):
        assert is_correct("; ".join(case["predicted"]), case["gold"]) == case["correct"], case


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
