"""Recalculates a solution that a visitor has edited, and writes such corrections as training data."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.tables import as_row
from lightning_calc.errors import InputError
from lightning_calc.formats import FORMATS
from lightning_calc.formats.base import ANSWER_LEAD, CALL_MARK, MAX_STEPS_LENGTH, SolutionFormat
from lightning_calc.formats.equations.notation import as_equations
from lightning_calc.formats.equations.slots import ANSWERS
from lightning_calc.symbolic.answers import parse_value
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Step

# Unlike in training data, a mark may lack its result. Prose often repeats the result right after the mark.
_MARK = re.compile(r"<<[^<>=]*(?:=(?P<old>[^<>=]*))?>>(?P<echo>(?P=old)(?![\d/]|[.,]\d))?")
_LAST_LINE = f"{ANSWER_LEAD}cost = $5"


@dataclass(frozen=True)
class Correction:
    question: str
    format: SolutionFormat
    steps: list[Step]
    answer: str

    @property
    def row(self) -> dict[str, str]:
        return {
            "question": self.question,
            "answer": self.answer,
            self.format.column: editable(self.format, self.steps),
        }

    @property
    def fault(self) -> str | None:
        """Why `fit` would not learn from it, if it would not."""
        return entries([as_row("", self.row)], Columns(), "the correction", [self.format])[0].fault


def editable(format: SolutionFormat, steps: Sequence[Step]) -> str:
    """The steps as in a user's table. References such as `#1` stay, so that an edit reaches later steps."""
    if format.explains:
        return "\n".join(s.text if s.result is None else f"{s.text} {CALL_MARK} {s.result}" for s in steps)
    return "\n".join(map(str, steps)).replace("\n>>", ">>")


def hint(format: SolutionFormat) -> str:
    """How to edit a solution in this format, in Markdown."""
    if format.column == "equations":
        return f"Write an equation on each line, with `{ANSWERS[0]}` for what is asked. They are solved anew."
    if format.explains:
        return (
            f"Write a sentence on each line. A call follows a colon and ends in `{CALL_MARK}`. Its result is "
            f"worked out again, and you carry that on to later lines. End with a line like `{_LAST_LINE}`."
        )
    layout = "each calculation in a mark like `<<3+4>>`" if _is_prose(format) else "a step on each line"
    references = ", and `#1` stands for the first of them" * format.tool.uses_earlier("#1")
    return f"Write {layout}. Results are worked out again{references}."


def recalculate(
    question: str, format: SolutionFormat, text: str, original: Sequence[Step] = ()
) -> Correction:
    """The results that `text` states are replaced. `original` is what the model wrote."""
    if len(text) > MAX_STEPS_LENGTH:
        raise InputError(f"the steps are too long: the limit is {MAX_STEPS_LENGTH} characters")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise InputError("there are no steps")
    if format.column == "equations":
        equations = as_equations(";".join(line.strip(";") for line in lines))
        steps, answer, _ = format.finish(question, [Step(equations)])
        if answer is None:
            solve_system(equations)  # If the calculator failed, this says why.
            raise InputError(f"call the unknown that the question asks for {' or '.join(ANSWERS)}")
    elif format.explains:
        steps, answer, _ = format.finish(question, _steps(format, lines, original))
        if answer is None or not (stated := format.stated(question, steps)):
            raise InputError(f"a sentence has a wrong sum, or the last line is not like {_LAST_LINE}")
        if not stated.is_supported:
            results = ", ".join(_results(steps))[:200]
            raise InputError(f"step {len(lines)}: the answer is none of the results, which are now {results}")
    else:
        steps, answer, _ = format.finish(question, _steps(format, lines, original))
        if answer is None:
            raise InputError(f"step {len(lines)}: the last step must be a calculation, or the answer")
    return Correction(question, format, steps, answer)


def files(corrections: Iterable[Correction]) -> dict[str, bytes]:
    """A model learns steps or equations, and not both, so each kind gets a file."""
    found: dict[str, bytes] = {}
    for correction in corrections:
        name = f"{correction.format.column}-corrections.jsonl"
        found[name] = found.get(name, b"") + json.dumps(correction.row).encode() + b"\n"
    return found


def _is_prose(format: SolutionFormat) -> bool:
    return FORMATS.name_of(type(format)) == "prose"


def _steps(format: SolutionFormat, lines: list[str], original: Sequence[Step]) -> list[Step]:
    is_prose = _is_prose(format) and any("<<" in line for line in lines)
    steps: list[Step] = []
    for number, line in enumerate(lines, 1):
        try:
            if is_prose:
                steps += _prose(format, line, _results(steps))
            elif format.explains:
                text, is_call, _ = map(str.strip, line.partition(CALL_MARK))
                steps.append(Step(text, format.call(text, _results(steps)) if is_call else None))
            else:
                steps.append(_line(format, line, _results(steps), original))
        except InputError as error:
            raise InputError(f"step {number}: {error}") from None
    # A closing line that only repeats the last result follows that result.
    closing, stated = steps[-1], _last_stated(lines[:-1])
    if closing.result is None and closing.text == stated and (results := _results(steps)):
        steps[-1] = Step(results[-1])
    return steps


def _line(format: SolutionFormat, line: str, earlier: list[str], original: Sequence[Step]) -> Step:
    text, sign, stated = map(str.strip, line.rpartition("="))
    if parse_value(line) is not None or (sign and stated and format.task.gold_fault(stated)):
        return Step(line)
    text = text if sign else line
    try:
        return Step(text, format.call(text, earlier))
    except CalculatorError as error:
        # A mistyped calculation must not pass as plain text, or its old result would stand.
        if error.kind != "syntax" or (sign and Step(line) not in original):
            raise
    return Step(line)


def _prose(format: SolutionFormat, line: str, earlier: list[str]) -> list[Step]:
    if "<<" in _MARK.sub("", line):
        raise InputError("a mark is not of the form <<3+4=7>>")
    steps: list[Step] = []
    opening, done = "", 0
    for mark in _MARK.finditer(line):
        text = opening + line[done : mark.start()] + re.split("=|>>", mark[0])[0]
        result = format.call(text, earlier + _results(steps))
        steps.append(Step(text, result))
        opening, done = ">>" + (result if mark["echo"] else ""), mark.end()
    return [*steps, Step(opening + line[done:])]


def _results(steps: Sequence[Step]) -> list[str]:
    return [step.result for step in steps if step.result]


def _last_stated(lines: list[str]) -> str:
    return ["", *re.findall(r"=([^<>=\n]*)(?:>>|$)", "\n".join(lines), re.MULTILINE)][-1].strip()
