from fractions import Fraction

import pytest
from conftest import cases
from hypothesis import given, settings
from hypothesis import strategies as st

from lightning_calc.text.numbers import extract_numbers


def numbers(text):
    return [str(number.value) for number in extract_numbers(text)]


@pytest.mark.parametrize(
    "case",
    cases("numbers") + cases("faults/numbers") + cases("reports/numbers"),
    ids=lambda case: case["text"],
)
def test_reference_numbers(case):
    assert numbers(case["text"]) == case["numbers"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("15% of 12 1/2 percent", "3/20 1/8"),
        ("two and a half, or 3 and 1/4", "5/2 13/4"),
        ("three quarters of it; three quarters and a dime", "3/4 3"),
        ("half a dozen, a third of it, a third number", "6 1/3"),
        ("two thousand three hundred and twelve", "2312"),
        ("between ten and twenty; sixteen, seventy-one", "10 20 16 71"),
        ("someone often attends", ""),
        ("negative five and -$3.50, x-2", "-5 -7/2 2"),
        ("Done.5 left. 1/0", "5 1 0"),
        ("1\u00a01/2", "3/2"),
        ("between one thousand and two thousand", "1000 2000"),
        ("between two hundred and five thousand", "200 5000"),
        ("between one hundred and fifty and two hundred", "150 200"),
        ("one hundred thousand and two hundred thousand", "100000 200000"),
        ("one thousand two hundred and three thousand", "1200 3000"),
        ("two hundred and five thousand; fifteen hundred", "205000 1500"),
        ("a million, two hundred thousand and six", "1200006"),
        ("Of one thousand, two are red. 1 million and 2 million", "1000 2 1000000 2000000"),
        ("one hundred and three fourths", "403/4"),
        ("the sum of 3 and 1/4; between 2 and 1/2 and 3", "3 1/4 5/2 3"),
        ("There are 30 and a third of them swim", "30 1/3"),
        ("He is 40 and two thirds as tall; Add 5 and 1/2.", "40 2/3 5 1/2"),
        ("twenty five-dollar bills, three half-hour lessons", "20 5 3 1/2"),
        ("one third grader, three fourth-grade classes, twenty sixth graders", "1 3 20"),
        ("the twenty-first day, her forty fifth lap, the one hundred and first", ""),
        ("a thirty-second advert, the 10th term", "30 10"),
        ("One pipe takes 3, another 4 and a third 6", "1 3 4 6"),
        ("A fifth walk, a tenth stayed, and an eighth.", "1/5 1/10 1/8"),
        ("a third coin, a quarter in a jar, two halves, four quarters", "2 4"),
        ("seven twenty-fifths, twenty-five thousandths, 3 tenths", "7/25 1/40 3/10"),
        ("one one-hundredth, one thirty-second of it, eleven twentieths", "1/100 1/32 11/20"),
        ("three quarters full, a quarter-mile, quarter of an hour", "3/4 1/4 1/4"),
        ("three and three quarters, 6 and a half, one and one-third", "15/4 13/2 4/3"),
        ("a mile and a quarter, two days and a half, time and a half", "5/4 5/2 3/2"),
        ("two and half hours; of 30 and half are red", "5/2 30 1/2"),
        ("It costs 90 and a third is tax; 2 and 1/2 is what?", "90 1/3 5/2"),
        ("Only a quarter passed, or three quarters of a million.", "1/4 750000"),
        ("The 7:45 train", "31/4"),
        ("She ate a pizza and a half.", "3/2"),
        ("a bun and a half pint; 2 cups and a half teaspoon", "1/2 2 1/2"),
        ("a dozen and a half, 2 and a half dozen, a million and a half", "18 30 1500000"),
        ("half a million, one and a half billion, 1½ million", "500000 1500000000 1500000"),
        ("zero point oh five, three point one four, two point twenty-five", "1/20 157/50 9/4"),
        ("one point five million; at one point five left", "1500000 1 5"),
        ("two hundred dozen, dozens of eggs, $3 per dozen", "2400 3 12"),
        ("5 lakh, 2 crores, 12,34,56,789, two thousand million", "500000 20000000 123456789 2000000000"),
        ("12 500 people, 1\u202f234.5, 1'000, 1.000.000", "12500 2469/2 1000 1000000"),
        ("2 5 14 41 122; the mean of 120 135 150", "2 5 14 41 122 120 135 150"),
        ("3 500 ml bottles, 4 100-dollar bills, in 2010 300 came", "3 500 4 100 2010 300"),
        ("£2.5m, $3B, 7bn, 20K views, 12k, a 5m pole", "2500000 3000000000 7000000000 20000 12000 5"),
        ("She ran a 5k for $2k", "5 2000"),
        ("Solve 2k + 3 = 9", "2 3 9"),
        ("3 x 10^4, 2×10⁻², 1E3, 10^(-1), 5², 2^5", "30000 1/50 1000 1/10 25 2 5"),
        ("9 cm3, 4m2, 7 ft^2, 6 dm ^ 3, 8 m², 2 m/s2", "9 4 7 6 8 2"),
        ("vitamin B12, H2O, A4 paper, Rs500, R50, 3x4", "500 50 3 4"),
        ("from 9:15 to 11:45, then 2:30 pm and 7:00", "37/4 47/4 5/2 7"),
        ("at a ratio of 4:11 for 2 hours; 3:4", "4 11 2 3 4"),
        ("It quadrupled, was halved and is tripling", "4 1/2 3"),
        ("It was minus five; nine minus two; -€3", "-5 9 2 -3"),
        ("on 3/4/2020, 1/2,3/4", "3 4 2020 1/2 3/4"),
    ],
)
def test_numbers(text, values):
    assert numbers(text) == values.split()


@given(st.integers(-(10**9), 10**9), st.integers(0, 99), st.sampled_from(["", ","]))
def test_a_printed_number_is_read_back(whole, cents, separator):
    printed = f"{whole:{separator}}.{cents:02}"
    assert numbers(f"It is {printed}.") == [str(Fraction(printed.replace(",", "")))]


def spelled(n):
    small = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    small = ["", *small.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    for scale, word in (
        (10**12, "trillion"),
        (10**9, "billion"),
        (10**6, "million"),
        (1000, "thousand"),
        (100, "hundred"),
    ):
        if n >= scale:
            return (
                f"{spelled(n // scale)} {word} {'and ' * (0 < n % scale < 100)}{spelled(n % scale)}".strip()
            )
    return small[n] if n < 20 else f"{tens[n // 10 - 2]}-{small[n % 10]}".strip("-")


@given(st.integers(1, 10**15 - 1))
def test_a_spelled_number_is_read_back(n):
    assert numbers(f"It is {spelled(n)}.") == [str(n)]


@given(st.integers(1, 9), st.integers(1, 9), st.integers(2, 14))
def test_and_does_not_join_numbers_of_one_size(a, b, zeros):
    a, b = a * 10**zeros, b * 10**zeros
    assert numbers(f"They have {spelled(a)} and {spelled(b)}.") == [str(a), str(b)]


PIECES = [*"10,./½²-%ak:^e ", "000", " point ", "minus "]
PIECES += [f"{word} " for word in "a and half one twenty hundred million dozen thirds quarter hour".split()]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_numbers_lie_in_order_in_any_text(text):
    found = extract_numbers(text)
    spans = [edge for number in found for edge in (number.start, number.end)]
    assert spans == sorted(spans) and all(n.start < n.end <= len(text) for n in found)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (r"$\dfrac 1{54}+\tfrac{ 3 }{ 4 }-\frac125$", "1/54 3/4 1/2 5"),
        (r"\(-\frac{4}{3}\) and $\frac{-1}{2}$, $\frac{x+1}{2}$", "-4/3 -1/2 1 2"),
        (r"$3$$\frac14$ cups, $12\frac{1}{2}\%$", "13/4 1/8"),
        (r"$20$\% of $$80\textbackslash\%$$ of $\textbackslash$ 1,240$", "1/5 4/5 1240"),
        (r"$12\,500$ or $1{,}200$ or $2{,}5$ or 4_200", "12500 1200 5/2 4200"),
        (r"$$7\times {{10}^{9}}$$, $2^{5}-1$", "7000000000 2 5 1"),
        (r"$144\text{cm}^{2}$, 9 m\textsuperscript{2}, $50^{\circ}$\hspace{0pt}", "144 9 50"),
        (r"$0.\overline{3}$ and $0.2\dot{5}$", "1/3 23/90"),
        ("$3$ dozen at $14$:$00$, $1$,$200$", "36 14 1 200"),
        ("A $5m$ rope", "5"),
        ("It made $5m and then $6m.", "5000000 6000000"),
        ("5,15,45,135,405", "5 15 45 135 405"),
        ("60,100,5 and 1.5,120,130", "60 100 5 3/2 120 130"),
        ("The mean of 120,150,180 is", "120 150 180"),
        ("132,140,145 and 128", "132 140 145 128"),
        ("Find the gcd of 120,180.", "120 180"),
        ("Order from least to greatest: 45,120,300", "45 120 300"),
        ("Add 100,250,375. Add 1,250,375 to it.", "100 250 375 1250375"),
        ("The average of 85,100 and 92", "85 100 92"),
        ("The average of 1,250 and 900", "1250 900"),
        ("{100,200,300}", "100 200 300"),
        ("an average of 1,250,500 visitors", "1250500"),
        ("It is above the average of 45,500.", "45500"),
        ("the sum of 12,345,679 and 9", "12345679 9"),
        ("the mean of 1,234,567 and 2,345,678", "1234567 2345678"),
        ("The total of 1,234,567 votes", "1234567"),
        ("The population is 12,45,678.", "1245678"),
        ("1,200,1,500", "1200 1500"),
    ],
)
def test_latex_and_lists_without_spaces(text, values):
    assert numbers(text) == values.split()


def test_a_number_in_latex_has_its_place_in_the_question_as_written():
    text = r"\textbf{Take} $2\frac{1}{2}$ of $35\%$ of $\$1,\!250$."
    assert [text[n.start : n.end] for n in extract_numbers(text)] == [r"2\frac{1}{2}", r"35\%", r"1,\!250"]


LATEX = [*"120.,{}$^~- ", r"\frac", r"\text{", r"\%", r"\overline", r"\,", r"\hspace{1pt}", "\\"]


@given(st.lists(st.sampled_from(LATEX)).map("".join))
def test_the_places_of_numbers_in_any_latex_are_in_order(text):
    places = [place for number in extract_numbers(text) for place in (number.start, number.end)]
    assert places == sorted(places)
    assert all(0 <= place <= len(text) for place in places)
