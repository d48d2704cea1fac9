import pytest

from lightning_calc.data.repeats import Repeats

KILNS = "Two kilns fire 340 tiles a day. The old kiln fires 60 fewer. How many does the new kiln fire?"


@pytest.mark.parametrize(
    ("first", "second", "repeats"),
    [
        (KILNS, KILNS.upper().replace(".", " ."), True),
        (KILNS, KILNS.replace("kiln", "oven").replace("tiles", "pots"), True),
        (KILNS, KILNS.replace("Two", "2").replace("60", "sixty"), True),
        (KILNS, KILNS.replace("Two", "Some"), True),
        (KILNS, KILNS.replace("The old kiln", "One kiln"), True),
        (KILNS, f"Please help with my homework, as I am stuck. {KILNS}", True),
        (KILNS, f"{KILNS} 140 tiles 200 tiles 280 tiles", True),
        (f"{KILNS} a) 140 b) 200", f"{KILNS} (A) 170 (B) 200 (C) 400", True),
        (KILNS, KILNS.replace("60", "80"), False),
        (KILNS, KILNS.replace("Two", "Three"), False),
        (KILNS, KILNS.replace("Two", "One"), False),
        (KILNS, "Ola cycles 340 km in 2 weeks at 60 rpm. Find her weekly distance.", False),
        ("What is the mean of 3, 5 and 7?", "What is the mean of 3, 5, 7 and 9?", False),
        ("What is the mean? 3, 5, 7", "What is the mean? 4, 6, 8", False),
        ("What is half of 1.5?", "What is half of 15?", False),
        ("What is the cube of -3?", "What is the cube of 3?", False),
        (
            "What is 6 times 9?",
            "A hall has 6 rows with 9 chairs in each. What is the number of seats?",
            False,
        ),
        ("How many hours are in a week?", "How many?", False),
    ],
)
def test_near_copies(first, second, repeats):
    assert (second in Repeats([first])) == repeats
    assert (first in Repeats([second])) == repeats
