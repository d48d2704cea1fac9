import pytest

from lightning_calc.formats import FORMATS
from lightning_calc.formats.constraints import unexplained_numerals
from lightning_calc.tasks import Task
from lightning_calc.text.problem import Problem
from lightning_calc.tools.calculator import Calculator


@pytest.mark.parametrize(
    ("question", "equations", "answer", "line", "misreading"),
    [
        (r"What is $\frac58$ of $48$?", "x=0.625*48.0", "30", "x=(5/8)*48", "58"),
        (r"Find $35\%$ of $80$.", "x=0.35*80", "28", "x=35%*80", "0.35"),
        (r"A desk costs $\$1,\!250$. What do $3$ cost?", "x=1250*3", "3750", "x=1250*3", "250"),
        (r"What are $17$ jugs of $2\frac34$ litres?", "x=17*2.75", "46.75", "x=17*(11/4)", "34"),
        ("What is the average of 85,95,120?", "x=(85+95+120)/3", "100", "x=(85+95+120)/3", "8595120"),
    ],
)
def test_a_model_writes_the_numbers_of_latex_and_lists(question, equations, answer, line, misreading):
    [target] = FORMATS["equations"](Task(), Calculator()).targets(
        [Problem(question, answer, equations=equations)]
    )
    assert target.steps[0].text == line
    assert unexplained_numerals(question, f"{line}+{misreading}") == [misreading]
