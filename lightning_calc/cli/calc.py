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
    from lightning_calc.symbolic.calls import call_all, has_calls
    from lightning_calc.symbolic.equations import exact_text, solve_system

    result: dict[str, object]
    try:
        if has_calls(args.text):
            result = {"value": (text := call_all(args.text))}
        elif "=" in args.text:
            result = {"solutions": (solutions := solve_system(args.text))}
            text = "\n".join(", ".join(f"{name} = {value}" for name, value in s.items()) for s in solutions)
        else:
            result = {"value": (text := exact_text(args.text))}
    except InputError as error:
        if not args.json:
            raise
        print(json.dumps({"error": str(error)}))
        return 1
    print(json.dumps(result) if args.json else text)
    return 0
