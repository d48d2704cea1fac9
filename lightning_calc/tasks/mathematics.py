"""The questions of DeepMind's Mathematics Dataset.

The network sees that a token is a letter or a number, but not which. This check therefore reads the names and
numbers of a question whose wording the model knows.
"""

import math
import re

from lightning_calc.tasks.exact import ExactMatch
from lightning_calc.tasks.wording import date_or_range
from lightning_calc.text.problem import normalize
from lightning_calc.text.tokenizer import Tokenizer

_LETTER = re.compile(r"(?<![a-z])[a-z](?![a-z])")
_APPLIED = re.compile(r"(?<![a-z])([a-z]) ?\((?!base)")
_APPLIED_TO = re.compile(r"[a-z] ?\( ?([a-z]) ?\)")
_DEFINITION = re.compile("(?:let|suppose) ")
_FUNCTION = re.compile(rf"{_DEFINITION.pattern}([a-z]) ?\( ?([a-z]) ?\) ?(?:=|be )")
_UNKNOWN = re.compile(r"^(?:what is|find|determine) ([a-z])(?: ?,| in | so | such )")
_VARIABLE = re.compile(r"\b(?:for|wrt|respect to|and give|assuming) ([a-z])(?: is positive)?$")
_VALUE = re.compile(  # Letters follow, but no word.
    r"(?:what is(?: the value of)?|calculate|determine|evaluate|give|work out)?(?:(?![a-z]{2}).)+"
)
_FRACTION = re.compile(r"\b(?:of|and) -?(\d+)/(\d+)(?= and|$)")


class MathematicsTask(ExactMatch):
    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        text = normalize(question).lower().rstrip(".? ")
        *statements, asked = re.split(r"\.(?!\d) ?", text)
        known: set[str] = set()
        functions: set[str] = set()
        for statement in filter(_DEFINITION.match, statements):
            if reason := _define(statement, known, functions):
                return reason
        return date_or_range(question) or _name_fault(asked, known, functions) or _number_fault(asked, text)


def _define(statement: str, known: set[str], functions: set[str]) -> str | None:
    """Adds the names to which the statement gives a value, or says why it gives them none."""
    new, equations = set(_LETTER.findall(statement)) - known, len(re.findall("=| be ", statement))
    if (head := _FUNCTION.match(statement)) and head[1] in new:
        new.discard(head[2])
        functions.add(head[1])
    if reason := _function_fault(statement, functions):
        return reason
    if len(new) > equations:
        return f"the question does not fix the value of {' or '.join(sorted(new))}"
    known |= new
    return None


def _function_fault(text: str, functions: set[str]) -> str | None:
    missing = set(_APPLIED.findall(text)) - functions
    return f"the question does not define the function {min(missing)}" if missing else None


def _name_fault(asked: str, known: set[str], functions: set[str]) -> str | None:
    letters = _LETTER.findall(asked)
    unknown = _UNKNOWN.search(asked)
    if (named := unknown or _VARIABLE.search(asked)) and (named[1] in known or letters.count(named[1]) < 2):
        return f"{named[1]} is no unknown of that expression"
    if (unknown or asked.startswith("solve")) and "=" not in asked:
        return "there is no equation to solve"
    if reason := _function_fault(asked.partition("?")[0], functions):  # Lettered choices follow that mark.
        return reason
    free = set(letters) - known - set(_APPLIED_TO.findall(asked))
    return f"the question gives {min(free)} no value" if free and _VALUE.fullmatch(asked) else None


def _number_fault(asked: str, question: str) -> str | None:
    """The data set's reading of these questions is not everyone's."""
    if "common denominator" in asked:
        whole = not re.search(r"/|\.\d", question) or re.search(r"of -?\d+ and -?\d+$", asked)
        if whole or any(math.gcd(int(a), int(b)) > 1 for a, b in _FRACTION.findall(asked)):
            return "this model finds the common denominator only of fractions in lowest terms"
    terms = list(map(int, re.findall(r"-?\d+", asked))) if "next" in asked else []
    if len(terms) > 3 and all(a + b == c for a, b, c in zip(terms, terms[1:], terms[2:], strict=False)):
        return "each term is the sum of the two before it, and this model continues only polynomials"
    return None
