"""Solves equations: linear systems here, and the rest with SymPy in a process that can be killed."""

import atexit
import json
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache

from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.errors import CalculatorError, NotRational, too_large
from lightning_calc.symbolic.linear import NotLinear
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.symbolic.propagation import propagate
from lightning_calc.symbolic.tree import (
    Equation,
    Node,
    Operation,
    is_condition,
    names_in,
    parts_of,
    unknowns_of,
)

TIME_LIMIT = 2.0  # seconds of SymPy for one system
MAX_UNKNOWNS = 12

_START_LIMIT = 60.0

Solutions = list[dict[str, str]]


def solve_system(text: str, time_limit: float = TIME_LIMIT) -> Solutions:
    """The real solutions, in ascending order. Rational values are exact; others have 15 digits."""
    system = parse_system(text)
    unknowns = unknowns_of(system)
    if not unknowns or any(name.startswith("#") for name in unknowns):
        raise CalculatorError("syntax", "equations need an unknown, such as x, and take no references")
    if max(len(unknowns), len(system) - sum(map(is_condition, system))) > MAX_UNKNOWNS:
        raise too_large(f"{MAX_UNKNOWNS} equations and unknowns")
    try:
        return _solve(text, system, unknowns, time_limit)
    except CalculatorError as error:
        if error.kind == "no_solution":
            for left, right in system:
                _check_constants(Operation(left, (("-", right),)))
        raise


def _solve(text: str, system: list[Equation], unknowns: list[str], time_limit: float) -> Solutions:
    with suppress(NotLinear):
        solutions = propagate(system, unknowns, time_limit)
        return [{name: str(value) for name, value in solution.items()} for solution in solutions]
    reply = json.loads(_ask(text, time_limit))
    if "kind" in reply:
        raise CalculatorError(reply["kind"], reply["message"])
    return reply["solutions"]


def _check_constants(tree: Node) -> None:
    """Raises the error of a part such as 1/0, which says more than "no solution" does."""
    with suppress(NotRational):
        if not names_in(tree):
            evaluate(tree, {})
            return
    for part in parts_of(tree):
        _check_constants(part)
    if isinstance(tree, Operation):
        for sign, operand in tree.rest:
            if sign == "/":
                with suppress(NotRational):
                    apply("/", 1, 1 if names_in(operand) else evaluate(operand, {}))


class _Worker:
    """A time limit by signal would fail in threads, and could not stop a long multiplication."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "lightning_calc.symbolic.algebra"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, text=True)
        self.replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.stop)
        if not self._reply(_START_LIMIT):  # importing SymPy does not count towards a system's limit
            raise OSError("the SymPy process did not start")

    def ask(self, text: str, time_limit: float) -> str:
        print(json.dumps([text, time_limit]), file=self.process.stdin, flush=True)
        return self._reply(time_limit)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self.process.kill()
        self.process.wait()

    def _reply(self, time_limit: float) -> str:
        reply = ""
        try:
            with suppress(queue.Empty):
                reply = self.replies.get(timeout=time_limit)
        finally:
            if not reply:  # also on Ctrl-C, or the next question would get this one's reply
                self.stop()
        return reply

    def _listen(self) -> None:
        for line in self.process.stdout or ():
            self.replies.put(line)
        self.replies.put("")


_lock = threading.Lock()
_worker: _Worker | None = None


@lru_cache(maxsize=100_000)
def _ask(text: str, time_limit: float) -> str:
    global _worker
    with _lock:
        if _worker is None or _worker.process.poll() is not None:
            _worker = _Worker()
        timeout = {"kind": "timeout", "message": f"timed out: not solved in {time_limit:g} seconds"}
        return _worker.ask(text, time_limit) or json.dumps(timeout)
