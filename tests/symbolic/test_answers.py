import pytest
from conftest import cases
from hypothesis import given, settings
from hypothesis import strategies as st

from lightning_calc.symbolic.answers import is_correct, parse_gold
from lightning_calc.symbolic.calculator import calculate


@pytest.mark.parametrize(
    "case",
    cases("answers") + cases("faults/answers") + cases("reports/answers"),
    ids=lambda case: case["gold"],
)
def test_reference_answers(case):
    assert is_correct("; ".join(case["predicted"]), case["gold"]) == case["correct"]


@pytest.mark.parametrize(
    "name", ["bracketed-fractions", "bracketed-units", "latex-answers", "percent", "scaled-answers"]
)
def test_the_answers_of_the_reference_files_match_their_work(name):
    for case in cases(f"faults/files/{name}"):
        work = case["equations"].removeprefix("x=") if "equations" in case else case["steps"].split("=")[0]
        assert is_correct(str(calculate(work.replace("%", "/100"))), case["answer"]), case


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
        ("25", "25%", True),
        ("1/3", "33.3%", True),
        ("100/3", "33.3 percent", True),
        ("1/4", "25", False),
        ("1/4; 75", "25%; 75%", False),
        ("0.0041", "0.004", False),
        ("0.01", "0.0", False),
        ("1/7", "0.14", True),
        ("27/11", "2.5", False),
        ("-27/11", "-2.5", False),
        ("31/25", "1.2", False),
        ("7/6", "1.2", False),
        ("187/15", "12.5 cm", False),
        ("38/51", "0.75", False),
        ("25/3", "8.3", True),
        ("5/13", "38.5%", True),
        ("2.501", "2.50", True),
        ("2.09167308680402", "2.1", True),
        ("1.4142135623731", "1.41421356237309505", True),
        ("1.73205080756888", "1.732", True),
        ("12.5663706143592", "4π", True),
        ("12.5663706143592", r"4\pi cm", True),
        ("12.57", "4π", False),
        ("0.866025403784439", r"\frac{\sqrt{3}}{2}", True),
        ("5.82842712474619", "3 + 2√2", True),
        ("1.77245385090552", "sqrt(pi)", True),
        ("2", "2√3", False),
        ("4", "4 pies", True),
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


@pytest.mark.parametrize(
    ("gold", "value"),
    [
        ("40k", "40000"),
        ("$1.5M", "1500000"),
        ("2 dozen eggs", "24"),
        ("5 (dozen)", "5"),
        ("a million", "1000000"),
        ("6 and a half", "13/2"),
        ("twenty-one", "21"),
        ("5²", "25"),
        ("2^{10}", "1024"),
        ("(-2)^3", "-8"),
        ("3 \\times 10^{4}", "30000"),
        ("5e-3", "1/200"),
        ("1((1)/(2))", "3/2"),
        ("-(3/4)", "-3/4"),
        ("(-5)", "-5"),
        ("3 / 4", "3/4"),
        ("1.5/2", "3/4"),
        ("$\\dfrac{1}{2}$", "1/2"),
        ("-\\frac34", "-3/4"),
        ("\\frac{-3}{4}", "-3/4"),
        ("2\\frac{1}{4} cups", "9/4"),
        ("\\boxed{\\frac{3}{8}}", "3/8"),
        ("\\(\\boxed{\\$1,\\!200}\\)", "1200"),
        ("\\boxed{12 \\text{ cm}^2}", "12"),
        ("45^\\circ", "45"),
        ("**$64**.", "64"),
        ("`7`", "7"),
        ("#### 72", "72"),
        ("The answer is 8.", "8"),
        ("x = 4, y = -5", "4; -5"),
        ("x=4 and y=5", "4; 5"),
        ("$x = 4$", "4"),
        ("$5; $6", "5; 6"),
        ("\\{1, 2\\}", "1; 2"),
        ("Rs. 4,50,000", "450000"),
        ("-$3", "-3"),
        ("$-3", "-3"),
        ("+3", "3"),
        ("20 €", "20"),
        ("36 000", "36000"),
        ("12km", "12"),
        ("60 km/h", "60"),
        ("$9/hour", "9"),
        ("$5 a day", "5"),
        ("9.8 m/s^2", "49/5"),
        ("18 m²", "18"),
        ("18 (cm^2)", "18"),
        ("4 meters squared", "4"),
        ("3 sq. ft.", "3"),
        ("-4°F", "-4"),
        ("3 quarters", "3"),
        ("7 T-shirts", "7"),
        ("5 Äpfel", "5"),
        ("5个", "5"),
        ("2 | 2x", "2"),
        ("0.1\\overline{6}", "1/6"),
        ("1,5", "1; 5"),
        ("85,95,7", "85; 95; 7"),
        ("1,200 and 3,400", "1200; 3400"),
        ("1/2,-3/4 and 5", "1/2; -3/4; 5"),
        ("5 cm and 7 cm", "5; 7"),
        ("$8$ \\& $35$", "8; 35"),
        ("$$\\rm 80 mm$$", "80"),
        ("one hundred and six", "106"),
    ],
)
def test_spellings(gold, value):
    assert [[str(expected.value) for expected in values] for values in parse_gold(gold)] == [
        value.split("; ")
    ]


@pytest.mark.parametrize(
    "gold",
    [
        "7f",
        "2x",
        "2 x",
        "3ab",
        "5M",
        "4i",
        "5!",
        "5 squared",
        "3 hundreds",
        "3 (million)",
        "5万",
        "2θ",
        "3-4",
        "3 to 4",
        "3 + 4",
        "3:4",
        "3:30 pm",
        "1/2/2020",
        "1,05",
        "3 hours and 20 minutes",
        "5 dollars and 20 cents",
        "between 3 and 4",
        "0.333...",
        "0.(3)",
        "5 or more",
        "3 less than x",
        "3 hours 20 minutes",
        "5'3\"",
        "> 5",
        "±3",
        "|-3|",
        "(3, 4)",
        "2x = 8",
        "y = 2x + 1",
        "4; many",
        "\\sqrt{x}",
        "\\frac{1}{0}",
        "9^99999",
        "B",
    ],
)
def test_what_cannot_be_read_whole_is_not_read(gold):
    assert parse_gold(gold) == []


PIECES = [*"120.,/^-()%{}$*π√² e", "\\frac", "\\sqrt", "\\boxed{", " million", "x=", " m"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_gold_admits_its_own_reading(gold):
    for values in parse_gold(gold):
        assert all(expected.admits(expected.value) for expected in values)
