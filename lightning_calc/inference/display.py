"""Shows a solution in a terminal."""

from lightning_calc.inference.solver import Solution


def render(solution: Solution) -> str:
    """What the calculator wrote stands in square brackets."""
    lines = [" ".join(solution.question.split())[:300]] if solution.question.strip() else []
    for step, result in zip(solution.steps, solution.calculated, strict=True):
        lines.append(f"  {step.removesuffix(f'={result}')} = [{result}]" if result else f"  {step}")
    if solution.answer is None:
        lines.append(f"No answer ({solution.status})" + (f": {solution.reason}" if solution.reason else ""))
    else:
        legend = "; [ ] written by the calculator" if any(solution.calculated) else ""
        lines.append(f"Answer: {solution.answer}  (confidence {solution.confidence:.2f}{legend})")
    return "\n".join("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)
