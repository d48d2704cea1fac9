"""The validation problems on which the panel's confidence is fitted."""

from dataclasses import replace
from pathlib import Path

from data_gen.multiple_choice import aqua_file, tal_scq
from data_gen.people import people
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from data_gen.worked.public import is_held_out, key_of
from lightning_calc.reading import numbered_lines, parse_json
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import Problem, question_fault

FORMS = Path(__file__).parent / "worked" / "validation.jsonl"


def panel() -> WordProblems:
    """People wrote all but the group `forms`, since no public set has such answers."""
    lettered = {"aqua-choice": aqua_file("dev"), "tal-choice": filter(is_held_out, tal_scq())}
    choices = [
        replace(choice.problem, group=group)
        for group, listed in lettered.items()
        for choice in sorted(listed, key=lambda choice: key_of(choice.stem)[::-1])
        if not question_fault(choice.problem.question)
    ]
    rows = (parse_json(line, FORMS) for _, line in numbered_lines(FORMS.read_text(encoding="utf-8")))
    forms = [Problem(without_item_number(row["question"]), row["answer"], group="forms") for row in rows]
    return WordProblems({"validation": [*people().splits["validation"], *choices, *forms]})


SETS = {"panel": Fetched("validation problems of every form, for the confidence of `auto`", panel)}
