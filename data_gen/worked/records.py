"""Reads the worked solutions, and has the tool check each against its answer."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from data_gen.worked.public import SOURCES, problems_of
from lightning_calc.errors import InputError
from lightning_calc.formats import FORMATS
from lightning_calc.reading import numbered_lines, parse_json
from lightning_calc.tasks import Task
from lightning_calc.text.items import without_item_number
from lightning_calc.text.problem import Problem
from lightning_calc.tools import TOOLS

SOLUTIONS = Path(__file__).with_name("solutions")
FORMAT = FORMATS["worked"](Task(), TOOLS["worded"]())


def read_solutions(path: Path, round: int | None = None) -> list[Problem]:
    problems = []
    for number, line in numbered_lines(path.read_text(encoding="utf-8")):
        record = parse_json(line, place := f"{path}, line {number}")
        if round not in (None, record.get("round")):
            continue
        try:
            problems.append(FORMAT.read(_problem(record), "\n".join(record["steps"])))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return problems


def _problem(record: dict[str, Any]) -> Problem:
    """A record has its own question and answer, or the key of a problem in one of the sources."""
    if "question" in record:
        return Problem(without_item_number(record["question"]), record["answer"], group=record["group"])
    if record["source"] not in SOURCES or record["key"] not in problems_of(record["source"]):
        raise InputError(f"{record['source']} has no problem with the key {record['key']}")
    return replace(problems_of(record["source"])[record["key"]], group=record["source"], equations="")
