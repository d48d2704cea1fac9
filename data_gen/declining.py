"""The last stage of `general`: declining what equations cannot express, and keeping the order asked."""

import re
from dataclasses import replace
from random import Random

from data_gen.school.records import read_written
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from data_gen.worked.public import SCHOOL, problems_of
from data_gen.worked.records import SOLUTIONS, read_solutions
from lightning_calc.symbolic.answers import parse_answer
from lightning_calc.text.problem import NO_ANSWER, Problem

_FILES = ("forms", "measures", "choice")
_DECLINED = 150  # With three times as many, it declined a sixth of the problems that it could express.
_REVISED = 900  # problems of the earlier stages, so that it goes on solving those


def declining() -> WordProblems:
    worked = [problem for name in _FILES for problem in read_solutions(SOLUTIONS / f"{name}.jsonl")]
    beyond = [
        Problem(problem.question, NO_ANSWER, group="declined", equations=NO_ANSWER)
        for problem in worked
        if not all(parse_answer(problem.answer)) or re.search("which of", problem.question, re.IGNORECASE)
    ]
    rng, ordered = Random(0), [replace(p, group="ordered") for p in read_written(SCHOOL / "ordered.jsonl")]
    revised = rng.sample(list(problems_of("school").values()), _REVISED)
    return WordProblems({"train": [*rng.sample(beyond, _DECLINED), *ordered, *revised]})


SETS = {"declining": Fetched("school problems, with questions that equations cannot answer", declining)}
