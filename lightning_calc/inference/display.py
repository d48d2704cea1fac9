"""Shows a solution in a terminal."""

import re
from collections.abc import Iterator
from decimal import Context, Inexact
from itertools import starmap

from lightning_calc.formats.base import ANSWER_LEAD
from lightning_calc.inference.solution import Solution
from lightning_calc.symbolic.rounding import approximately, rounded_results

RESULT_IN_PROSE = re.compile(r"=([^<>=]*)>>")

_CHECKERS = {
    "general": "general's equations",
    "equations": "tutor's own equations",
    "samples": "further solutions by tutor",
}


def render(solution: Solution, name_model: bool = False) -> str:
    return "\n".join([*heading(solution.question), *step_lines(solution), *outcome(solution, name_model)])


def heading(question: str) -> list[str]:
    return [_printable(" ".join(question.split())[:300])] if question.strip() else []


def step_lines(solution: Solution) -> list[str]:
    return list(starmap(step_line, with_rounding(*working(solution.steps, solution.calculated))))


def step_line(step: str, result: str | None) -> str:
    """What the calculator wrote stands in square brackets."""
    if not result:
        return _printable(f"  {step}")
    if RESULT_IN_PROSE.search(step):
        return _printable("  " + RESULT_IN_PROSE.sub(r"=[\1]>>", step))
    return _printable(f"  {before_result(step, result)}[{result}]")


def outcome(solution: Solution, name_model: bool = False) -> list[str]:
    lines = []
    if solution.answer is None:
        lines.append(f"No answer ({solution.status})" + (f": {solution.reason}" if solution.reason else ""))
    else:
        legend = "; the calculator wrote what is in [ ]" if any(solution.calculated) else ""
        stated = stated_answer(solution.steps, solution.calculated)
        answer = stated or with_decimals(solution.answer, solution.exact)
        lines.append(f"Answer: {answer}, confidence {solution.confidence:.2f}{legend}")
    if solution.checks:
        lines.append(f"Checked: {what_agreed(solution)}")
    if name_model and solution.model:
        lines.append(f"Model: {solution.model}")
    if solution.top:
        lines.append("The beam's best, by log-probability:")
    for other in solution.top:
        found = other["answer"] or f"no answer ({other['status']})"
        found = found if other["exact"] else approximately(found)
        note = "" if other["equivalent"] or not other["answer"] else " (another answer)"
        steps = "; ".join(other["steps"])
        lines.append(f"  {other['score']:8.2f}  {other['direction']}  {steps}  ->  {found}{note}")
    return list(map(_printable, lines))


def stated_answer(lines: list[str], calculated: list[str | None]) -> str | None:
    """The answer with its names and units, if the last line of a worked solution gives it."""
    is_stated = lines and lines[-1].startswith(ANSWER_LEAD) and not any(calculated[-1:])
    return lines[-1].removeprefix(ANSWER_LEAD) if is_stated else None


def working(lines: list[str], calculated: list[str | None]) -> tuple[list[str], list[str | None]]:
    """The lines before such an answer."""
    return (lines, calculated) if stated_answer(lines, calculated) is None else (lines[:-1], calculated[:-1])


def what_agreed(solution: Solution) -> str:
    verdicts = {True: "agree", False: "differ"}
    return "; ".join(f"{_CHECKERS[check['by']]} {verdicts[check['agrees']]}" for check in solution.checks)


def before_result(line: str, result: str) -> str:
    """A worked solution's line has its own sign or words before the result."""
    return (
        f"{line.removesuffix(f'={result}')} = " if line.endswith(f"={result}") else line.removesuffix(result)
    )


def with_rounding(lines: list[str], calculated: list[str | None]) -> Iterator[tuple[str, str | None]]:
    """Each line and the calculator's result in it, with ≈ before a result that is rounded."""
    calls = list(zip(lines, calculated, strict=True))
    for (line, result), rounded in zip(calls, rounded_results(calls), strict=True):
        if result and rounded:
            head, _, tail = line.rpartition(result)
            line, result = (head + approximately(result) + tail if head else line), approximately(result)
        yield line, result


def _printable(line: str) -> str:
    return "".join(c if c.isprintable() else "\ufffd" for c in line)


def with_decimals(answer: str, exact: bool) -> str:
    """An expression stays as it is, since the 2/5 of x**2/5 is no fraction."""

    def both(fraction: re.Match[str]) -> str:
        context = Context(prec=6)
        decimal = context.divide(int(fraction[1]), int(fraction[2]))
        return f"{fraction[0]} ({'≈ ' * context.flags[Inexact]}{decimal:f})"

    if not exact:
        return approximately(answer)
    if re.search("[a-z]", answer.replace(" or ", " ")):
        return answer
    return re.sub(r"(-?\d+)/(\d+)", both, answer)
