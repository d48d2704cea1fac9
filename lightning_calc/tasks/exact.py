"""A task whose answers are any text."""

from lightning_calc.tasks import Task


class ExactMatch(Task):
    """An answer is right if it is spelled like the gold answer, apart from spaces."""

    def read_answer(self, text: str) -> str | None:
        return text.strip() or None

    def is_correct(self, answer: str | None, gold: str) -> bool:
        return answer is not None and "".join(answer.split()) == "".join(gold.split())

    def gold_fault(self, gold: str) -> str | None:
        return None
