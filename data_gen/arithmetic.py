"""Sums and differences of integers, as in DeepMind's add_sub_multiple. The one step is the expression."""

from dataclasses import dataclass, field
from random import Random

from data_gen.choices import choose
from data_gen.sets import Generated
from lightning_calc.arguments import share
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.text.problem import Problem, Step

_TERMS = {"train": (2, 9), "validation": (2, 9), "interpolation": (4, 7), "extrapolation": (10, 12)}
_TEMPLATES = ("{}", "What is {}?", "Evaluate {}.", "Calculate {}.", "What is the value of {}?")
_GREETING = "[|||[hey|hi|hello|ok|so|now|quick question][|,|,|:|!|.]|[||question:]]"
_VERB = "[evaluate|calculate|compute|find|work out|simplify|solve|determine|do|give|give me|tell me]"
_ASK = (
    f"[|[what is|what's|whats|how much is]|[what is|what's|what does|what would be]"
    f"|[||please|please,] {_VERB}|[[can|could|would] you [||please]|help me|i [need|want] to] {_VERB}"
    "|[tell me|do you know|i [need|want] to know|i need] [|what is|what]|[add|add up|sum|total]]"
)
_OF = "[||||the [|||exact] [value|result|sum|total] of|the answer [to|for]|[this|the following][|:]|:]"
_END = "[|||[ =| = ?| equal| equals| is]] [|||[ for me|[|,] please|[|,|?|.] [thanks|thank you]]] [|?|?|.]"
_DIGITS = {1: 45, 2: 38, 3: 10, 4: 3, 5: 2, 6: 1, 9: 1}  # how often a number has up to so many


@dataclass(frozen=True)
class Arithmetic:
    """`reworded` is a share of train and validation. The test splits are always in DeepMind's wording."""

    reworded: float = field(default=0.75, metadata={"type": share, "help": "share in looser wording"})

    @property
    def scope(self) -> dict[str, object]:
        return {"task": "arithmetic", "terms": 50}

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        expression = _expression(rng, rng.randint(*_TERMS[split]))
        template = rng.choice(_TEMPLATES)
        if split in ("train", "validation") and rng.random() < self.reworded:
            template = choose(rng, f"{_GREETING} {_ASK} {_OF} {{}} {_END}").lstrip(": ").capitalize()
            expression = f"-({expression})" if rng.random() < 0.1 else expression
        answer = str(calculate(expression))
        steps = [Step(expression.replace(" ", ""), answer)]
        return Problem(template.format(expression), answer, steps, "add_sub_multiple")


def _expression(rng: Random, terms: int) -> str:
    if terms == 1:
        [digits] = rng.choices(list(_DIGITS), list(_DIGITS.values()))
        return str(rng.choice((1, -1)) * rng.randrange(10**digits))
    on_left = rng.randint(1, terms - 1)
    left, right, sign = _expression(rng, on_left), _expression(rng, terms - on_left), rng.choice("+-")
    if on_left > 1 and rng.random() < 0.3:
        left = f"({left})"
    if terms - on_left > 1 and (sign == "-" or rng.random() < 0.5):
        right = f"({right})"
    return f"{left} {sign} {right}"


SETS = {
    "arithmetic": Generated(
        "sums and differences of up to 9 terms",
        Arithmetic(),
        dict.fromkeys(_TERMS, 1000) | {"train": 100_000},
    )
}
