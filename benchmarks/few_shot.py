"""Scores the untuned base of `general`, which is shown solved problems and then writes equations greedily.

python benchmarks/few_shot.py data_gen/school/test/*.jsonl
"""

import argparse
import copy
import time
from pathlib import Path
from random import Random

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from data_gen.school import SETS
from data_gen.school.records import read_written
from lightning_calc import Problem, Step
from lightning_calc.inference import storage
from lightning_calc.inference.description import restore_format

_INSTRUCTION = "Translate each question into equations. The unknown x is the answer.\n\n"
_BATCH = 16
_MAX_TOKENS = 80


def prompt(question: str) -> str:
    return f"Question: {question}\nEquations:"


class FewShot:
    def __init__(self, base: str, revision: str, examples: list[Problem]) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(base, revision=revision, padding_side="left")
        self.model = AutoModelForCausalLM.from_pretrained(base, revision=revision, dtype="float32")
        shown = "".join(f"{prompt(problem.question)} {problem.equations}\n\n" for problem in examples)
        self.prefix = self.tokenizer(_INSTRUCTION + shown, return_tensors="pt").input_ids
        self.cache = self.model(self.prefix).past_key_values  # The examples are read only once.

    def lines(self, questions: list[str]) -> list[str]:
        asked = self.tokenizer(list(map(prompt, questions)), padding=True, return_tensors="pt")
        prefix, cache = self.prefix.expand(len(questions), -1), copy.deepcopy(self.cache)
        cache.batch_repeat_interleave(len(questions))
        ids = torch.cat([prefix, asked.input_ids], dim=1)
        written = self.model.generate(
            ids,
            attention_mask=torch.cat([torch.ones_like(prefix), asked.attention_mask], dim=1),
            past_key_values=cache,
            do_sample=False,
            max_new_tokens=_MAX_TOKENS,
            stop_strings="\n",
            tokenizer=self.tokenizer,
        )
        texts = self.tokenizer.batch_decode(written[:, ids.size(1) :], skip_special_tokens=True)
        return [text.partition("\n")[0].strip() for text in texts]


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="files of school problems")
    parser.add_argument("--shots", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    description, _ = storage.read("general")
    format = restore_format(description)
    examples = Random(args.seed).sample(
        read_written(SETS["school"].folder / "written/topics.jsonl"), args.shots
    )
    model = FewShot(**description["base"], examples=examples)
    for path in args.files:
        started, right = time.perf_counter(), 0
        problems = sorted(read_written(path), key=lambda problem: len(problem.question))
        for start in range(0, len(problems), _BATCH):
            batch = problems[start : start + _BATCH]
            for problem, line in zip(batch, model.lines([p.question for p in batch]), strict=True):
                _, answer, _ = format.finish(problem.question, [Step(line)])
                right += format.task.is_correct(answer, problem.answer)
        print(f"{path.stem}: {right} of {len(problems)} right, in {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
