"""A task whose answers are any text."""

from lightning_calc.tasks import Task
from lightning_calc.tasks.answer import Answer, Part


class ExactMatch(Task):
    """An answer is right if it is spelled like the gold answer, apart from spaces."""

    def read_answer(self, text: str) -> str | None:
        return text.strip() or None

    def parse_answer(self, answer: str) -> Answer:
        """Numbers keep their order, and any other text counts as it is spelled."""
        found = super().parse_answer(answer)
        return (
            Answer(found.solutions)
            if found.numbers or not found.solutions
            else Answer.of(Part(answer.strip()))
        )

    def is_correct(self, answer: str | None, gold: str) -> bool:
        return answer is not None and "".join(answer.split()) == "".join(gold.split())

    def gold_fault(self, gold: str) -> str | None:
        return None
