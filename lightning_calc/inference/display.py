"""Shows a solution in a terminal."""

import re
from collections.abc import Iterator
from decimal import Context, Inexact

from lightning_calc.inference.solution import Solution
from lightning_calc.symbolic.rounding import approximately, rounded_results

RESULT_IN_PROSE = re.compile(r"=([^<>=]*)>>")


def render(solution: Solution, name_model: bool = False) -> str:
    """What the calculator wrote stands in square brackets."""
    lines = [" ".join(solution.question.split())[:300]] if solution.question.strip() else []
    for step, result in with_rounding(solution.steps, solution.calculated):
        lines.append(f"  {_marked(step, result) if result else step}")
    if solution.answer is None:
        lines.append(f"No answer ({solution.status})" + (f": {solution.reason}" if solution.reason else ""))
    else:
        legend = "; the calculator wrote what is in [ ]" if any(solution.calculated) else ""
        answer = with_decimals(solution.answer, solution.exact)
        lines.append(f"Answer: {answer}, confidence {solution.confidence:.2f}{legend}")
    if name_model and solution.model:
        lines.append(f"Model: {solution.model}")
    if solution.top:
        lines.append("The beam's best, by log-probability:")
    for other in solution.top:
        outcome = other["answer"] or f"no answer ({other['status']})"
        outcome = outcome if other["exact"] else approximately(outcome)
        note = "" if other["equivalent"] or not other["answer"] else " (another answer)"
        steps = "; ".join(other["steps"])
        lines.append(f"  {other['score']:8.2f}  {other['direction']}  {steps}  ->  {outcome}{note}")
    return "\n".join("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)


def with_rounding(lines: list[str], calculated: list[str | None]) -> Iterator[tuple[str, str | None]]:
    """Each line and the calculator's result in it, with ≈ before a result that is rounded."""
    calls = list(zip(lines, calculated, strict=True))
    for (line, result), rounded in zip(calls, rounded_results(calls), strict=True):
        if result and rounded:
            head, _, tail = line.rpartition(result)
            line, result = (head + approximately(result) + tail if head else line), approximately(result)
        yield line, result


def _marked(line: str, result: str) -> str:
    if RESULT_IN_PROSE.search(line):
        return RESULT_IN_PROSE.sub(r"=[\1]>>", line)
    return f"{line.removesuffix(f'={result}')} = [{result}]"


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
