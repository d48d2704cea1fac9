"""The problems that a worked solution may refer to by a hash."""

import hashlib
from functools import cache
from pathlib import Path

from data_gen.gsm8k import gsm8k
from data_gen.multiple_choice import Choices, aqua_training, tal_scq
from data_gen.school.records import read_written
from data_gen.svamp import mawps
from lightning_calc.text.problem import Problem

SCHOOL = Path(__file__).parents[1] / "school"
SOURCES = ("school", "gsm8k", "mawps", "aqua", "tal-scq")

_HELD_OUT = "0"  # One TAL-SCQ problem in 16 has a key that begins so, and is for validation.


def key_of(question: str) -> str:
    return hashlib.sha256(question.encode()).hexdigest()[:16]


@cache
def problems_of(source: str) -> dict[str, Problem]:
    """Each source's licence allows training. ASDiv's does not, and Dolphin18K and DRAW-1K have none."""
    if source in ("aqua", "tal-scq"):
        listed = aqua_training() if source == "aqua" else [p for p in tal_scq() if not is_held_out(p)]
        problems = [q for p in listed for q in (p.problem, Problem(p.stem, p.problem.answer))]
    elif source == "school":
        problems = [p for file in sorted(SCHOOL.glob("written/*.jsonl")) for p in read_written(file)]
    else:
        problems = {"gsm8k": lambda: gsm8k().splits["train"], "mawps": mawps}[source]()
    return {key_of(problem.question): problem for problem in problems}


def is_held_out(problem: Choices) -> bool:
    return key_of(problem.stem).startswith(_HELD_OUT)
