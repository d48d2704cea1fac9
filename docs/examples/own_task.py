"""A plugin with a calculator function, and a task that uses it. Running this file writes digits.csv."""

import csv
import re
from dataclasses import dataclass

from lightning_calc import FUNCTIONS, TASKS, Task
from lightning_calc.text.tokenizer import Tokenizer


@FUNCTIONS.register("digitsum")
def digit_sum(number: int) -> int:
    if not isinstance(number, int):
        raise ValueError("a digit sum needs an integer")
    return sum(map(int, str(abs(number))))


@TASKS.register("digits")
@dataclass(frozen=True)
class Digits(Task):
    """Answers are judged as numbers, as in the base class. The field is stored with a model."""

    largest: int = 99

    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        numbers = re.findall(r"\d+", question)
        if "digits" not in question or len(numbers) != 1 or int(numbers[0]) > self.largest:
            return f"this model only adds up the digits of one number up to {self.largest}"
        return None


if __name__ == "__main__":
    with open("digits.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["question", "steps", "answer"])
        for n in range(100):
            for question in f"Add up the digits of {n}.", f"What do the digits of {n} sum to?":
                table.writerow([question, f"digitsum({n})={digit_sum(n)}", digit_sum(n)])
