"""AQuA-RAT (Ling et al., 2017) and TAL-SCQ5K (TAL Education Group): problems with lettered options."""

import re
from dataclasses import dataclass
from typing import Any

from data_gen.download import fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from lightning_calc.data.repeats import text_key, unseen
from lightning_calc.reading import numbered_lines, parse_json
from lightning_calc.text.options import lettered, options_in
from lightning_calc.text.problem import Problem

_NEEDS_OPTIONS = re.compile(r"following|of these|below|option|closest|approx|figure|table", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    stem: str
    options: dict[str, str]
    letter: str
    topic: str = ""

    @property
    def needs_options(self) -> bool:
        return bool(_NEEDS_OPTIONS.search(self.stem))

    @property
    def problem(self) -> Problem:
        """The options follow the question, and the answer is the right one's value."""
        question = "\n".join([self.stem, *(f"{letter}) {text}" for letter, text in self.options.items())])
        return Problem(question, self.options[self.letter])


def aqua() -> WordProblems:
    """The training problems have answers alone, since their rationales are too noisy to check."""
    validation, test = ([p.problem for p in aqua_file(name)] for name in ("dev", "test"))
    train = unseen((p.problem for p in aqua_training()), validation + test)
    return WordProblems({"train": train, "validation": validation, "test": test})


def aqua_file(name: str) -> list[Choices]:
    rows = _rows(f"aqua/{name}.json")
    return [Choices(_line(row["question"]), lettered(row["options"]), row["correct"]) for row in rows]


def aqua_training() -> list[Choices]:
    """The distinct problems among those that FLAN keeps."""
    found = {}
    for _, line in numbered_lines(fetch_text("aqua/train-flan.tsv")):
        text, answer, *_ = line.replace("\\n", "\n").split("\t")
        stem, _, listed = text.rpartition("\nOptions:")
        if (letter := answer.strip("() ")) in (options := options_in(listed)):
            found[text_key(stem)] = Choices(_line(stem), options, letter)
    return list(found.values())


def tal_scq() -> list[Choices]:
    return [
        Choices(
            _line(row["problem"]),
            {option["aoVal"]: option["content"].strip() for [option] in row["answer_option_list"]},
            row["answer_value"],
            str(row["knowledge_point_routes"]),
        )
        for row in _rows("tal-scq/train.jsonl")
    ]


def _line(text: str) -> str:
    return " ".join(text.split())


def _rows(name: str) -> list[dict[str, Any]]:
    return [parse_json(line, name) for _, line in numbered_lines(fetch_text(name))]


SETS = {"aqua": Fetched("AQuA-RAT, multiple-choice problems in algebra", aqua)}
