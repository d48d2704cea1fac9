"""Validation problems that people wrote, from the training and development files of six public sets."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from data_gen.algebra import draw
from data_gen.dolphin import dolphin
from data_gen.gsm8k import gsm8k
from data_gen.multiple_choice import Choices, aqua_file, tal_scq
from data_gen.school.records import read_written
from data_gen.sets import Fetched
from data_gen.svamp import svamp
from data_gen.word_problems import WordProblems
from lightning_calc.data.repeats import Repeats, text_key
from lightning_calc.symbolic.answers import parse_gold
from lightning_calc.text.problem import Problem, question_fault

_EACH = 150
_ASKS_FOR_SEVERAL = re.compile(
    r"\b(find|what are|how \w+( \w+)?( of| is| in| at| does| did)?)( the| their)?( two| three)? "
    r"(each|both|numbers|integers|ages|dimensions)\b",
    re.IGNORECASE,
)
_ASKS_FOR_PER_CENT = re.compile(r"\b(what|find|how)\b[^.?]*(per ?cent|%(?! ?of))|what %", re.IGNORECASE)


def people() -> WordProblems:
    """Near copies of a test problem, or of a model-written problem that `general` learnt, are left out."""
    stories, grade_school, algebra, puzzles = (read().splits for read in (svamp, gsm8k, draw, dolphin))
    sources: dict[str, Iterable[Problem]] = {
        "mawps-asdiv": stories["validation"],
        "gsm8k": grade_school["validation"],
        # DRAW-1K's answers list every unknown, whether or not the question asks for it.
        "draw": [
            problem
            for problem in algebra["validation"]
            if ";" not in problem.answer or _ASKS_FOR_SEVERAL.search(problem.question)
        ],
        # Dolphin18K answers "what per cent" with 0.25 as often as with 25.
        "dolphin": [p for p in puzzles["validation"] if not _ASKS_FOR_PER_CENT.search(p.question)],
        "aqua": _without_options(aqua_file("dev")),
        "tal-scq": _without_options(p for p in tal_scq() if "Word Problem" in p.topic),
    }
    written = map(read_written, sorted(Path(__file__).parent.glob("school/written/*.jsonl")))
    known = [stories["test"], grade_school["test"], algebra["test"], *written]
    excluded = Repeats(problem.question for problems in known for problem in problems)
    chosen = []
    for group, problems in sources.items():
        usable = {
            text_key(p.question): Problem(_plain(p.question), _plain(p.answer), group=group)
            for p in problems
            if parse_gold(p.answer) and not question_fault(p.question) and p.question not in excluded
        }
        chosen += [usable[key] for key in sorted(usable, key=_digest)[:_EACH]]
    return WordProblems({"validation": chosen})


def _without_options(problems: Iterable[Choices]) -> list[Problem]:
    return [Problem(p.stem, p.options[p.letter]) for p in problems if not p.needs_options]


def _plain(text: str) -> str:
    """Undoes what the sets' own tools did to the text."""
    return text.replace("-LRB-", "(").replace("-RRB-", ")").replace("\\textbackslash", "")


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


SETS = {"people": Fetched("validation problems that people wrote, from six public sets", people)}
