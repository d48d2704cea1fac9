"""Reads model-written problems, and has the calculator check each solution."""

from pathlib import Path

from lightning_calc.errors import InputError
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.reading import numbered_lines, parse_json
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.text.problem import NO_ANSWER, Problem, question_fault

_KEYS = ("question", "equations", "answer", "group")


def read_written(path: Path) -> list[Problem]:
    problems = []
    for number, line in numbered_lines(path.read_text(encoding="utf-8")):
        place = f"{path}, line {number}"
        record = parse_json(line, place)
        try:
            problems.append(_problem(record))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return problems


def _problem(record: object) -> Problem:
    if not isinstance(record, dict) or not all(isinstance(record.get(key), str) for key in _KEYS):
        raise InputError(f"a record needs text for each of {', '.join(_KEYS)}")
    question, equations, answer, group = (record[key] for key in _KEYS)
    if fault := question_fault(question):
        raise InputError(fault)
    if NO_ANSWER in (answer, equations):
        if answer != equations:
            raise InputError("the answer must be none exactly when the equations are")
    elif not is_correct(found := answer_of(equations), answer):
        raise InputError(f"the equations give {found}, but the answer is {answer}")
    return Problem(question, answer, group=group, equations=equations)
