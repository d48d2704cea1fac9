"""Generated word problems, for pre-training: schemas with their blanks filled, and puzzles about numbers."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random

from data_gen.sets import Generated
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.symbolic.answers import parse_answer
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Problem

_NAMES = "Ann Ben Carla Dev Elena Frank Gita Hugo Ivy Jon Kim Luis Mia Omar Paul Rosa Sam Tara".split()
_THINGS = """apples books cakes cards cookies crayons eggs flowers games marbles pencils pens plates shells
    shirts stamps stickers tickets toys peaches balloons bottles chairs candles oranges rocks""".split()
_WORDS = dict(enumerate("two three four five six seven eight nine ten".split(), 2))
_ASIDES = (
    "{X} is {z} years old.",
    "{Y} has {z} {V}.",
    "There [are|were] also {z} {V}.",
    "It took {z} minutes.",
    "{X} [also has|bought|saw] {z} {V}.",
    "The shop is {z} miles away.",
)
# Phrases about a quantity E and a number N.
_SCALED = (
    ("N times E", "N*E"),
    ("N times E", "N*E"),
    ("twice E", "2*E"),
    ("the product of N and E", "N*E"),
    ("[half|one-half] of E", "(1/2)*E"),
    ("{f} of E", "{f}*E"),
    ("[E divided by N|the quotient of E and N]", "E/N"),
)
_SHIFTED = (
    ("[N more than E|N greater than E|N added to E]", "E+N"),
    ("[N less than E|N subtracted from E|N fewer than E]", "E-N"),
    ("[E increased by N|E plus N|the sum of E and N]", "E+N"),
    ("[E decreased by N|E minus N|the difference [of|between] E and N]", "E-N"),
    ("[N minus E|N decreased by E]", "N-E"),
)
_PAIRS = (  # a fact about two quantities, what they are called, and the question
    (
        "The sum of two numbers is {A}.",
        "x+y={A}",
        "[one number|the first|the larger]",
        "[the other|the second|the smaller]",
        "[Find the numbers.|What are the numbers?]",
    ),
    (
        "The difference [of|between] two numbers is {A}.",
        "x-y={A}",
        "the larger",
        "the smaller",
        "[Find the numbers.|What are the numbers?]",
    ),
    (
        "The perimeter of a rectangle is {A} [feet|cm|meters].",
        "2*x+2*y={A}",
        "the length",
        "the width",
        "Find the dimensions.",
    ),
    (
        "{X} and {Y} have {A} {T} [together|in all].",
        "x+y={A}",
        "{X}'s share",
        "{Y}'s",
        "How many does each have?",
    ),
    (
        "A {A} [foot|inch] [board|rope] is cut into two pieces.",
        "x+y={A}",
        "the longer piece",
        "the shorter",
        "How long is each?",
    ),
)


def _read_schemas() -> list[list[str]]:
    text = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name("schemas.txt").read_text(encoding="utf-8"))
    return [paragraph.splitlines() for paragraph in text.strip().split("\n\n")]


_SCHEMAS = _read_schemas()


def story(rng: Random, split: str, index: int) -> Problem:
    text, equations = _puzzle(rng) if rng.random() < 0.3 else _from_schema(rng)
    while "[" in text:
        text = re.sub(r"\[([^][]*)]", lambda match: rng.choice(match[1].split("|")), text)
    for _ in range(50):
        spelled, values = _blanks(rng)
        used = {values[name] for name in re.findall(r"{(\w)}", text) if name in values}
        filled = equations.format(**{name: f"({value})" for name, value in values.items()})
        distinct = len(used) == len(values.keys() & set(re.findall(r"{(\w)}", text)))
        if distinct and (answer := _positive_answer(filled)):
            question = re.sub(r" (?=[,.?])", "", " ".join(text.format(**spelled).split()))
            return Problem(question[0].upper() + question[1:], answer, equations=filled)
    return story(rng, split, index)  # such as "5 more than a number is the number"


def _from_schema(rng: Random) -> tuple[str, str]:
    body, *questions = rng.choice(_SCHEMAS)
    question, equations = rng.choice(questions).split("=>")
    if body.startswith("~") and rng.random() < 0.4:
        parts = [body[1:]] if "." in "".join(re.findall(r"\[.*?]", body)) else re.split(r"(?<=\.) ", body[1:])
        parts.insert(rng.randint(0, len(parts)), rng.choice(_ASIDES))
        body = " ".join(parts)
    return f"{body.lstrip('~')} {question}", equations.strip()


def _puzzle(rng: Random) -> tuple[str, str]:
    small, middling = ["{n}", "{k}", "{j}", "{i}"], ["{a}", "{b}", "{c}"]

    def phrase(words: str, formula: str) -> tuple[str, str]:
        usual: list[tuple[tuple[str, str], ...]] = [_SCALED, _SHIFTED]
        kinds = rng.choice([usual[:1], usual[1:], *[usual] * 4, usual[::-1]])
        for kind in kinds:
            said, meant = rng.choice(kind)
            if kind is _SHIFTED and kinds[-1] is _SCALED:  # "twice the sum of" is the unambiguous way
                said, meant = rng.choice(
                    [("the sum of E and N", "E+N"), ("the difference of E and N", "E-N")]
                )
            number = (small if kind is _SCALED or rng.random() < 0.5 else middling).pop()
            words = said.replace("N", number).replace("E", words)
            formula = meant.replace("N", number).replace("E", f"({formula})")
        return words, formula

    if rng.random() < 0.4:
        fact, equation, first, second, ask = rng.choice(_PAIRS)
        words, formula = phrase(second, "y")
        return " ".join([*rng.sample([fact, f"{first} is {words}."], 2), ask]), f"{equation};x={formula}"
    words, formula = phrase("a number", "x")
    other, value = phrase("the [same |]number", "x") if rng.random() < 0.45 else ("{A}", "{A}")
    verb = "[is|is|equals|is equal to|is the same as]"
    sentence = rng.choice([f"{words} {verb} {other}.", f"If you take {words}, the result is {other}."])
    return f"{sentence} [Find the number.|What is the number?]", f"{formula}={value}"


def _blanks(rng: Random) -> tuple[dict[str, str], dict[str, Fraction]]:
    """What each blank says, and the value of each that is a number."""
    spelled = dict(zip("XYTUV", rng.sample(_NAMES, 2) + rng.sample(_THINGS, 3), strict=True))
    values = {}
    for names, low, high in ("nkji", 2, 12), ("abcz", 3, 99), ("A", 20, 500), ("B", 300, 9000):
        for name in names:
            values[name] = Fraction(number := rng.randint(low, high))
            spelled[name] = _WORDS[number] if number in _WORDS and rng.random() < 0.3 else str(number)
    for name in "pqr":
        spelled[name] = str(percent := rng.choice([rng.randint(3, 15), 5 * rng.randint(1, 18)]))
        values[name] = Fraction(percent, 100)
    for name in "ms":
        values[name] = Fraction(rng.randint(2, 60), 4)
        spelled[name] = f"{float(values[name]):.2f}".removesuffix(".00")
    values["f"] = Fraction(rng.randint(1, 3), rng.choice([4, 5, 7, 8]))
    return spelled | {"f": str(values["f"])}, values


def _positive_answer(equations: str) -> str | None:
    try:
        answer = answer_of(equations)
    except CalculatorError:
        return None
    return answer if answer and min(parse_answer(answer)[0]) > 0 else None


SETS = {"stories": Generated("generated word problems, for pre-training", story, {"train": 4000})}
