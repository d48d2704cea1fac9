"""The `calc` command: the calculator on its own."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from lightning_calc.errors import InputError


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    calc = add("calc", help="evaluate an expression, solve equations or do algebra, exactly")
    calc.add_argument("text", metavar="TEXT", help="such as '5!/(3!*2!)', 'x+y=5; x-y=1' or 'factor(x^2-1)'")
    calc.add_argument("--json", action="store_true", help="print JSON")
    calc.set_defaults(run=_calc)


def _calc(args: Namespace) -> int:
    try:
        result, text, rounded = _evaluate(args.text)
    except InputError as error:
        if not args.json:
            raise
        print(json.dumps({"error": str(error)}))
        return 1
    print(json.dumps(result | ({"exact": False} if rounded else {})) if args.json else text)
    return 0


def _evaluate(text: str) -> tuple[dict[str, object], str, bool]:
    """The result for JSON, the same for people, and whether any of it is rounded."""
    from lightning_calc.symbolic.calculator import expressions_in
    from lightning_calc.symbolic.calls import call, has_calls
    from lightning_calc.symbolic.equations import exact_text, solve_system
    from lightning_calc.symbolic.rounding import approximately, is_rounded, rounded_results

    if has_calls(text):
        calls: list[tuple[str, str]] = []
        for each in expressions_in(text):
            calls.append((each, call(each, [result for _, result in calls])))
        value, rounded = calls[-1][1], rounded_results(calls)[-1]
        return {"value": value}, approximately(value) if rounded else value, rounded
    if "=" not in text:
        return {"value": (value := exact_text(text))}, value, False
    solutions = solve_system(text)
    lines = "\n".join(
        ", ".join(f"{name} {'≈' if is_rounded(value) else '='} {value}" for name, value in solution.items())
        for solution in solutions
    )
    return {"solutions": solutions}, lines, "≈" in lines
