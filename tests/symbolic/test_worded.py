"""The worded calls, their units, and `calc` with them."""

import json
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

import pytest
from conftest import run
from hypothesis import given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic import calls, worded
from lightning_calc.symbolic.calls.measures import DIMENSIONS, UNIT_CLASSES
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.units import unit
from lightning_calc.symbolic.worded.amounts import Amount, amount, solved

RESULTS = """
16 - 3 * 4 => 4
25% of $80 => $20
3 x $4.25 => $12.75
$5 - $7.5 => -$2.50
$-5 * 2 => -$10
$12 / $3 => 4
$10 / 3 => $10/3 ≈ $3.33
100% - 35% => 65%
1 1/2 * 2/3 => 1
6 / 3/4 => 8
2/3^2 => 2/9 ≈ 0.2222
2/3² => 2/9 ≈ 0.2222
2/3 ** 2 => 2/9 ≈ 0.2222
1/1,000 => 0.001
gcd(12,180) => 12
max(1,200, 900) => 1200
pi * 5^2 => 25*pi ≈ 78.5398
47 / 5 with remainder => 9 remainder 2
round 47 / 5 up => 10
round -2.5 => -3
round -2.5 up => -2
round 3456 to the nearest hundred => 3500
round 0.4736 to the nearest percent => 47%
round 47% to the nearest 5% => 45%
round 345 cents to the nearest dollar => 300 cents
round 1.234 m to the nearest 10 cm => 1.2 m
round 4.6 to the nearest hour => 5
round $3.456 to the nearest cent => $3.46
round 2/3 to 10 decimal places => 0.6666666667
round 0.04567 to 2 significant figures => 0.046
12 / 48 as a percent => 25%
-17/5 as a mixed number => -3 2/5
compare 0.7, 1/2, 45% => 45% < 1/2 < 0.7
compare 2 kg, 1900 g => 2 kg > 1900 g
compare $1, 100 cents => $1 = 100 cents
compare sqrt(8), 2*sqrt(2) => sqrt(8) = 2*sqrt(2)
factors of 15 => 1, 3, 5, 15 (4 in all)
prime factors of 12 => 2 * 2 * 3
primes from 24 to 28 => there are none
place values of 52.3 => 5 tens + 2 ones + 3 tenths
2.5 m - 80 cm to cm => 170 cm
2 kg to oz => about 70.5479 oz
1 1/2 h 20 min to minutes => 110 minutes
10 km / (1 + 1) h => 5 km/h
2 m * 50 cm => 1 m^2
5 m**2 to cm^2 => 50000 cm^2
1 L / 250 ml => 4
5 GB / 2 MB => 2500
-40 °C to °F => -40 °F
3 years to months => 36 months
60 minutes to hours => 1 hour
12 inches to feet => 1 foot
$3.45 to cents => 345 cents
$2 + 50 cents => $2.50
2:45 pm + 1 h 50 min => 4:35 pm
11:30 pm + 30 min => 12:00 am
21:35 + 9 h => 06:35
9:40 - 55 min => 8:45
1:15 - 10:45 => 150 minutes
3:15 - 10:45 am => 270 minutes
5 pm - 1:30 => 210 minutes
24:00 - 00:00 to hours => 24 hours
05:50 - 23:20 to hours => 6.5 hours
simplify 40 cm:2 m => 1:5
simplify 3x + 2y - x => 2*x + 2*y
simplify 6x^2 / 3x => 2*x
simplify 1/2 x + 1/2x => x
factor 6x^2 - 6 => 6*(x - 1)*(x + 1)
differentiate x^3 + 2x => 3*x**2 + 2
3x^2 - 2xy where x = -2, y = 5 => 32
12/xy where x = 2, y = 3 => 2
solve x + y = 7, xy = 12 => x = 3, y = 4 or x = 4, y = 3
solve 20% of x = $8 => x = 40
solve p% * 80 = 20 => p = 25
solve x = max(1, (2 + 1)) => x = 3
solve x^2 = 2, x > 0 => x = about 1.4142
solve 3x - 4 > 11 for x => x > 5
solve abs(x) >= 2 => x <= -2 or x >= 2
solve A = lw for w => w = A/l
solve V = s^3 for s => s = V**(1/3)
"""
FAULTS = {
    "syntax": "|#0 + 1|x:3|pi + x|5 to kg|5 kg to barns|2nd|compare 5, 2 kg|solve x != 3|"
    "5 GB + 3|2 °C/min to °C/h|round 5 up to the nearest -2|round 5 to 0 significant figures",
    "unsolved": "$80 - 25%|$5 + £3|compare $5, £5|pi * (5 cm)^2|sqrt(4 m^2)|30 °C - 20 °C to °F|"
    "1 year to days|5 m as a percent|"
    "differentiate sin(x)|simplify sqrt(2):sqrt(8)|pi / 2 with remainder|place values of -5",
    "domain": "5 kg to m|24:30 + 1 h|13 pm - 1 h|factors of 2.5",
    "division_by_zero": "simplify 0:0|5 m / 0|5 / 0 with remainder",
    "too_large": "9^9^9 * $1|round pi to 20 decimal places|compare pi, 3.14159265358979|factors of 10^11|"
    f"primes from 1 to 10^9|{'(' * 20}1 km{')^3' * 20} to m|{'(' * 900}1{')' * 900}|simplify {'1:' * 30}1",
}
WORDS = (
    "solve |round |compare |simplify |factors of |place values of | to | up| to the nearest | where | of |"
    " and | with remainder| as a percent| as a mixed number| to 2 decimal places|, | + | - | * | / |/|^|(|)|"
    ":|%|$|£|!| | = |0|1|2|12|0.5|1/2|1 1/2|1,000|10^999|x| m| cm| h| min| °C| km/h| cents|cent|3:15| pm|"
    "noon|²|½|٣|#|max("
).split("|")


def result(text):
    return "".join(map(str, worded.call(text)))


@pytest.mark.parametrize("row", RESULTS.strip().split("\n"))
def test_results(row):
    text, expected = row.split(" => ")
    assert result(text) == expected


@pytest.mark.parametrize(
    ("kind", "text"),
    [(kind, text) for kind, texts in FAULTS.items() for text in texts.split("|")],
    ids=lambda text: text[:40],
)
def test_faults(kind, text):
    with pytest.raises(CalculatorError) as caught:
        result(text)
    assert caught.value.kind == kind


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=9).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_result_or_a_calculator_error(text):
    with suppress(CalculatorError):
        worded.is_worded(text)
        assert result(text)


@given(st.fractions(-(10**6), 10**6, max_denominator=2000), st.sampled_from(["", "$"]))
def test_a_result_can_be_copied_into_the_next_call(value, currency):
    exact, _, rounded = str(Amount(value, currency=currency)).replace("about ", " ≈ ").partition(" ≈ ")
    assert not exact or amount(exact).value == value
    assert not rounded or abs(amount(rounded).value - value) <= Fraction(1, 200 if currency else 20_000)


@given(st.integers(0, 1439), st.integers(0, 1439))
def test_the_time_from_a_start_to_its_shift_is_the_shift(start, minutes):
    time = f"{start // 60 % 12 or 12}:{start % 60:02} {'ap'[start // 720]}m"
    assert amount(result(f"{result(f'{time} + {minutes} min')} - {time}")).value == minutes


def test_an_irrational_value_may_have_an_exponent():
    assert str(solved("1.23456789012345e+20")) == "about 123456789012345000000"
    with pytest.raises(CalculatorError, match="too large"):
        solved("1.23456789012345e+99999999")


def test_convert_knows_the_units_of_the_mathematics_dataset():
    for sizes in DIMENSIONS:
        for (old, old_size), (new, new_size) in permutations(sizes.items(), 2):
            assert Fraction(calls.call(f"convert(1, {old}, {new})")) == old_size / new_size
    for first, spellings in UNIT_CLASSES.items():
        assert {unit(spelling) for spelling in spellings} == set(
            map(unit, next(sizes for sizes in DIMENSIONS if first in sizes))
        )


def test_plain_arithmetic_does_not_import_pint():
    code = "from lightning_calc.symbolic import calls, worded; worded.call('2 * $3'); import sys; "
    subprocess.run([sys.executable, "-c", code + "assert 'pint' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    ("text", "line", "fields"),
    [
        ("100 min to hours", "5/3 hours ≈ 1.6667 hours", {"value": "5/3", "unit": "hours"}),
        ("25% of $80", "$20", {"value": "20", "unit": "$"}),
        ("$1 * pi", "$pi ≈ $3.14", {"value": "3.14159265358979", "exact": False}),
        ("3x - 4 > 11", "x > 5", {"value": "x > 5"}),
        ("2x >= 6", "x >= 3", {"value": "x >= 3"}),
        ("solve -x = 3", "x = -3", {"value": "x = -3"}),
        ("solve (x - 1)(x - 2) = 0", "x = 1 or x = 2", {}),
        ("simplify 18:24", "3:4", {"value": "3:4"}),
        ("6 / 3/4", "1/2", {"value": "1/2"}),  # The plain calculator comes first.
    ],
)
def test_calc(text, line, fields, capsys):
    assert run("calc", "--", text) == run("calc", "--json", "--", text) == 0
    printed, record = capsys.readouterr().out.splitlines()
    assert printed == line and json.loads(record).items() >= fields.items()


def test_calc_refuses_units_of_different_kinds(capsys):
    assert run("calc", "5 kg to m") == 1
    assert "kg and m measure different things" in capsys.readouterr().err
