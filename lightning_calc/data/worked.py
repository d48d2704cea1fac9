"""Runs a user's steps or equations again. What is wrong, or cannot be learnt, raises InputError."""

from fractions import Fraction

from lightning_calc.errors import InputError
from lightning_calc.formats.equations.alignment import align, answering_unknowns
from lightning_calc.symbolic.answers import decimal_or_fraction, is_correct, parse_gold
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text import marks
from lightning_calc.text.problem import Problem, Step, final_value

MAX_STEPS_LENGTH = 2000
NO_SOLUTION = "there are no steps or equations"


def parse_steps(text: str, answer: str) -> list[Step]:
    """Results are respelled as the calculator writes them, and the answer is added if it is not last."""
    if len(text) > MAX_STEPS_LENGTH:
        raise InputError(f"the steps are too long: the limit is {MAX_STEPS_LENGTH} characters")
    steps: list[Step] = []
    prose = marks.OPEN in text
    for number, line in enumerate(filter(None, map(str.strip, text.split("\n"))), 1):
        try:
            steps += _prose(line, steps) if prose else [_line(line, steps)]
        except InputError as error:
            raise InputError(f"step {number}: {error}") from None
    if not steps:
        raise InputError(NO_SOLUTION)
    if is_correct(final_value(steps), answer):
        return steps
    if steps[-1].result:
        raise InputError(f"the steps end in {steps[-1].result[:30]}, and the answer is {answer[:30]}")
    if len(expected := parse_gold(answer)[0]) > 1:
        raise InputError("steps lead to one number; an answer of several needs equations")
    return [*steps, Step(decimal_or_fraction(expected[0].value))]


def check_equations(problem: Problem) -> None:
    if not problem.equations:
        raise InputError(NO_SOLUTION)
    if align(problem):
        return
    try:
        solutions = solve_system(problem.equations)
    except CalculatorError as error:
        raise InputError(f"the equations: {error}") from None
    if answering_unknowns(problem) is None:
        found = " or ".join(", ".join(f"{name}={value}" for name, value in s.items()) for s in solutions)
        raise InputError(f"the equations give {found[:60]}, and the answer is {problem.answer[:30]}")
    raise InputError(
        "cannot be learnt: the equations need a number that is not in the question, "
        "or more unknowns or other operations than a model writes, or they have a further solution"
    )


def _line(line: str, earlier: list[Step]) -> Step:
    """It is a call if the calculator can read what stands before the last `=`, and a number follows."""
    text, _, stated = line.rpartition("=")
    try:
        return _call(text.strip(), stated, earlier) if text and parse_gold(stated) else Step(line)
    except CalculatorError as error:
        if error.kind != "syntax":
            raise
        return Step(line)


def _prose(line: str, earlier: list[Step]) -> list[Step]:
    if marks.OPEN in marks.MARK.sub("", line):
        raise InputError("a mark is not of the form <<3+4=7>>")
    steps: list[Step] = []
    done = 0
    for mark in marks.MARK.finditer(line):
        steps.append(_call(line[done : mark.end(1)], mark[2], earlier + steps))
        done = mark.end(2)
    return [*steps, Step(line[done:])]


def _call(text: str, stated: str, earlier: list[Step]) -> Step:
    expression = marks.expression_of(text)
    value = calculate(expression, [Fraction(step.result) for step in earlier if step.result])
    result = marks.result_text(text, value)
    if not is_correct(str(value), stated):
        raise InputError(f"{expression.strip()[:60]} is {result[:30]}, not {stated.strip()[:30]}")
    return Step(text, result)
