"""Times a command, or a function of contenders/, in a process of its own. Standard library only."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from statistics import median

_LEAST_REPEATS = 3
_LEAST_SECONDS = 2.0


@dataclass(frozen=True)
class Work:
    """What a contender returns once it is set up. `run` is timed, and does `items` items."""

    run: Callable[[], object]
    items: int = 1
    notes: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float  # at the peak of the largest process
    output: str = ""
    notes: dict[str, float] = field(default_factory=dict)


def command(*arguments: object, repeats: int = 1) -> Measured:
    """The run with the median time."""
    return sorted((_run(list(map(str, arguments))) for _ in range(repeats)), key=lambda m: m.seconds)[
        repeats // 2
    ]


def contender(name: str, python: object = sys.executable, **settings: object) -> Measured:
    """The median time for an item of `contenders.MODULE.FUNCTION(**settings)`."""
    whole = command(python, __file__, name, json.dumps(settings))
    return replace(whole, **json.loads(whole.output.splitlines()[-1]))


def median_seconds(run: Callable[[], object]) -> float:
    run()  # to warm up
    times: list[float] = []
    while len(times) < _LEAST_REPEATS or sum(times) < _LEAST_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return median(times)


def _run(arguments: list[str]) -> Measured:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(arguments, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        # Only its end, since a child's peak memory is at least that of this process.
        log.seek(max(0, log.seek(0, os.SEEK_END) - 4000))
        output = log.read()
    if process.returncode:
        sys.exit(f"{output}\nerror: {' '.join(arguments)} failed")
    return Measured(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output)


if __name__ == "__main__":
    module, function = sys.argv[1].split(".")
    work = getattr(importlib.import_module(f"contenders.{module}"), function)(**json.loads(sys.argv[2]))
    print(json.dumps({"seconds": median_seconds(work.run) / work.items, "notes": work.notes}))
