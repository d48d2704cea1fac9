import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binomtest

from lightning_calc.tracking.estimates import accuracy, adjusted, counted, difference


def table(both, only_first, only_second, neither):
    counts = [both, only_first, only_second, neither]
    return np.hsplit(np.repeat([[1.0, 1], [1, 0], [0, 1], [0, 0]], counts, axis=0), 2)


def test_intervals_and_tests_have_the_values_of_their_formulas():
    for count in (81, 263), (0, 20), (1, 1):
        assert counted(*count).interval == pytest.approx(binomtest(*count).proportion_ci(method="wilson"))
    found = difference(*table(1, 1, 7, 12))
    assert (found.difference, found.better, found.worse) == (pytest.approx(6 / 21), 7, 1)
    assert found.p_value == pytest.approx(2 * (1 + 8) / 2**8)
    half = 1.959964 * ((10 / 23 - (6 / 23) ** 2) / 23) ** 0.5
    assert found.interval == pytest.approx((6 / 23 - half, 6 / 23 + half))
    assert adjusted([0.01, 0.04, 0.5]) == pytest.approx([0.03, 0.06, 0.5])


def test_equal_runs_are_not_taken_as_proof_of_equality():
    found = difference(*table(5, 0, 0, 5))
    assert found.p_value == 1 and found.interval[0] < -0.1 and found.interval[1] > 0.1


@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(2, 6))), st.data())
def test_an_interval_holds_its_estimate_and_swapping_the_runs_mirrors_it(outcomes, data):
    first, second = np.hsplit(outcomes.astype(float), [data.draw(st.integers(1, outcomes.shape[1] - 1))])
    there, back, score = difference(first, second), difference(second, first), accuracy(first)
    assert -1 <= there.interval[0] <= there.difference <= there.interval[1] <= 1
    assert there.interval == pytest.approx((-back.interval[1], -back.interval[0]))
    assert there.p_value == pytest.approx(back.p_value)
    assert 0 <= score.interval[0] <= score.accuracy <= score.interval[1] <= 1


def test_seeds_that_repeat_each_other_are_no_more_evidence_than_one():
    first, second = table(100, 20, 30, 150)
    tripled = difference(first.repeat(3, 1), second.repeat(3, 1))
    assert tripled.interval == pytest.approx(difference(first, second).interval, abs=1e-3)
    assert accuracy(first.repeat(3, 1)).interval == pytest.approx(accuracy(first).interval, abs=3e-3)


@pytest.mark.parametrize("spread", [0, 0.4])
def test_the_luck_of_seeds_rarely_passes_for_an_improvement(spread):
    rng = np.random.default_rng(0)

    def p_value(gain):
        skill = rng.normal(size=(400, 1)) + spread * rng.normal(size=6) + np.repeat([0, gain], 3)
        return difference(*np.hsplit((skill + rng.logistic(size=(400, 6)) > 0).astype(float), 2)).p_value

    assert np.mean([p_value(0) < 0.05 for _ in range(400)]) < 0.085
    assert np.mean([p_value(1.5) < 0.05 for _ in range(50)]) > 0.8
