"""Math23K (Wang et al., 2017) in a machine translation, less the problems that are likely to be garbled."""

import re

from data_gen.download import fetch_json
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from lightning_calc.formats.constraints import unexplained_numerals
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Problem

# The translation is split into tokens, with spaces between all of them.
_JOINS = {
    r"\( (\d+) / (\d+) \)": r"\1/\2",
    r"(?<=\w) ([-/']) (?=[a-z])|(?<=\d) ([/:]) (?=\d)": r"\1\2",
    r" ([.,?!%;:)])": r"\1",
    r"\( ": "(",
}
_GARBLED = re.compile(
    r"[^ -~]|[=()\"]"  # signs that were left over, blanks to fill in, and asides
    r"|\d/\d+\b(?! of)"  # A fraction has mostly lost its place in the sentence, unless "of" follows it.
    r"|o'clock|times (more|less)"  # These stand for "hours" and "times as much".
    r"|percent|discount|\brate[^.]*\?"  # The equations give a share, where English asks for points.
    r"|\?.",  # The equation answers only one question.
    re.IGNORECASE,
)


def math23k() -> WordProblems:
    pairs = zip(fetch_json("math23k-en/mwp.json"), fetch_json("math23k-en/eqs.json"), strict=True)
    return WordProblems(
        {"extra": [found for text, [equation] in pairs if (found := cleaned(text, equation))]}
    )


def cleaned(text: str, equation: str) -> Problem | None:
    for pattern, joined in _JOINS.items():
        text = re.sub(pattern, joined, text)
    equation = equation.translate(str.maketrans("[]", "()", " "))
    if not text.endswith("?") or _GARBLED.search(text) or unexplained_numerals(text, equation):
        return None
    if not set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", equation)) | {"1", "2"}:
        return None  # Few originals have a needless number, so the translation has probably changed one.
    try:
        answer = answer_of(equation)
    except CalculatorError:
        return None
    return Problem(text, answer, equations=equation) if answer else None


SETS = {"math23k-en": Fetched("Math23K in English, filtered, to train on", math23k)}
