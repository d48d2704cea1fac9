"""A task says which answers are right, what they earn, and which questions a model may be asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from lightning_calc.registry import Registry
from lightning_calc.symbolic.answers import is_correct, parse_answer, parse_gold, parse_value
from lightning_calc.tasks.answer import Answer, Part
from lightning_calc.text.problem import NO_ANSWER, Problem, Step
from lightning_calc.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Task:
    """The default task, whose answers are numbers. A subclass's fields are stored with its models."""

    def read_answer(self, text: str) -> str | None:
        """The answer in the text that ends a solution, or None if that text is no answer."""
        value = parse_value(text)
        return None if value is None else str(value)

    def parse_answer(self, answer: str) -> Answer:
        """What an answer says. Solutions whose answers say the same support each other in a vote."""
        if answer == NO_ANSWER:
            return Answer()
        if not all(solutions := parse_answer(answer)):
            return Answer.of(Part(answer))
        return Answer(tuple(tuple(map(Part, values)) for values in solutions), is_ordered=False)

    def is_correct(self, answer: str | None, gold: str) -> bool:
        return answer == gold if NO_ANSWER in (answer, gold) else is_correct(answer, gold)

    def reward(self, problem: Problem, steps: Sequence[Step], answer: str | None) -> float:
        """What REINFORCE pays for a solution to the problem."""
        return float(self.is_correct(answer, problem.answer))

    def gold_fault(self, gold: str) -> str | None:
        """Why no answer could be judged against this gold answer, if none could."""
        return None if gold == NO_ANSWER or parse_gold(gold) else f"the answer {gold[:30]!r} is not a number"

    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        """Why a model with this tokenizer should not be asked the question, if it should not.

        Outside its task a model is confident and wrong. Nothing that this reads reaches the model.
        """
        return None


TASKS: Registry[type[Task]] = Registry(
    "task",
    {
        "numeric": "lightning_calc.tasks:Task",
        "exact": "lightning_calc.tasks.exact:ExactMatch",
        "typed": "lightning_calc.tasks.typed:TypedTask",
        "probability": "lightning_calc.tasks.probability:ProbabilityTask",
        "arithmetic": "lightning_calc.tasks.arithmetic:ArithmeticTask",
        "mathematics": "lightning_calc.tasks.mathematics:MathematicsTask",
    },
)
