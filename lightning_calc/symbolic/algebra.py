"""The SymPy process, which `worker` starts. It answers each line of JSON with one."""

import faulthandler
import json
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from lightning_calc.symbolic.arithmetic import Number
from lightning_calc.symbolic.calculator import expressions_in, unknown_name
from lightning_calc.symbolic.errors import UNDEFINED, CalculatorError, no_solution, underdetermined, unsolved
from lightning_calc.symbolic.functions import FUNCTIONS
from lightning_calc.symbolic.inequalities import rearrange, solve_inequalities
from lightning_calc.symbolic.parser import parse, parse_system
from lightning_calc.symbolic.reals import as_text, estimate, simplest
from lightning_calc.symbolic.rewriting import rewrite
from lightning_calc.symbolic.roots import candidates
from lightning_calc.symbolic.translation import NeedsValue, build
from lightning_calc.symbolic.tree import Equation, is_condition, names_in, unknowns_of


class _NeedsCall(Exception):
    """Only our parent has the user's functions. It will ask again, with the result of this call."""


def _solve(text: str) -> list[dict[str, str]]:
    system = parse_system(text)
    unknowns = unknowns_of(system)
    reasons: list[CalculatorError] = []
    # Conditions come first, since they may rule out a value that a function cannot take.
    solutions = _solutions(sorted(system, key=is_condition, reverse=True), {}, reasons)
    rows = sorted(([s[name] for name in unknowns] for s in solutions), key=lambda r: list(map(estimate, r)))
    if not rows:
        raise no_solution(*reasons[:1])
    printed = dict.fromkeys(tuple(map(as_text, row)) for row in rows)
    return [dict(zip(unknowns, row, strict=True)) for row in printed]


def _solutions(
    system: list[Equation], values: dict[str, Any], reasons: list[CalculatorError]
) -> Iterator[dict[str, Any]]:
    """Fixes one unknown at a time, and checks each equation as written once it has no unknown left."""
    remaining, residuals, waiting = [], [], False
    for left, right in system:
        if unknown := {*names_in(left), *names_in(right)} - values.keys():
            remaining.append((left, right))
            if is_condition((left, right)):
                continue
        try:
            residuals.append(build(left, values) - build(right, values))
        except NeedsValue:
            waiting = True
        except CalculatorError as error:
            if error.kind not in UNDEFINED:
                raise
            reasons.append(error)
            return
        if not unknown and estimate(residuals.pop()):
            return
    if not remaining:
        yield values
        return
    if (found := candidates(residuals)) is None:
        raise unsolved() if waiting else underdetermined()
    for symbol, value in dict.fromkeys((symbol, simplest(value)) for symbol, value in found):
        yield from _solutions(remaining, values | {symbol.name: value}, reasons)


def _value(text: str) -> str:
    results: dict[str, Any] = {}
    for number, expression in enumerate(expressions_in(text), 1):
        tree = parse(expression)
        if missing := [name for name in names_in(tree) if name not in results]:
            raise unknown_name(missing[0])
        results[f"#{number}"] = value = simplest(build(tree, results))
    return str(value)


_TASKS: dict[str, Callable[[str], Any]] = {
    "solve": _solve,
    "evaluate": _value,
    "inequalities": solve_inequalities,
    "rearrange": rearrange,
}


def _users_function(name: str, results: dict[str, Any], *arguments: Number) -> Number:
    if (key := " ".join([name, *map(str, arguments)])) not in results:
        raise _NeedsCall(key)
    if isinstance(results[key], list):
        raise CalculatorError(*results[key])
    return Fraction(results[key])


def _answer(task: str, text: str, functions: dict[str, dict[str, Any]]) -> dict[str, Any]:
    for name, results in functions.items():
        FUNCTIONS.register(name)(partial(_users_function, name, results))
    try:
        return {"result": _TASKS.get(task, partial(rewrite, task))(text)}
    except _NeedsCall as needs:
        return {"needs": str(needs)}
    except CalculatorError as error:
        return {"error": [error.kind, str(error)]}
    except Exception:  # SymPy gives up in many ways.
        return {"error": ["unsolved", str(unsolved()) if task in _TASKS else f"SymPy cannot {task} this"]}


def _serve() -> None:
    _solve("x^3+x=pi;y^2=x")  # SymPy imports much on first use, which should not count as solving time.
    print("ready", flush=True)
    for line in sys.stdin:
        request, time_limit = json.loads(line)
        faulthandler.dump_traceback_later(time_limit + 5, exit=True)  # in case our parent has died
        reply = _answer(*json.loads(request))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve()
