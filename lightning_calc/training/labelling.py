"""Finds equations for problems that have only an answer, by sampling."""

from collections.abc import Sequence
from dataclasses import replace

from tqdm import tqdm

from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.text.problem import Problem

_ROWS = 256  # samples drawn at once


def labelled(model: Reasoner, problems: Sequence[Problem], samples: int) -> list[Problem]:
    """The problems for which a sample reaches the answer, each with the most probable such equations."""
    model = replace(model, decoding=replace(model.decoding, beam=samples))
    problems, size, kept = [p for p in problems if not model.fault(p.question)], -(-_ROWS // samples), []
    for start in tqdm(range(0, len(problems), size), unit=" batches", delay=1):
        batch = problems[start : start + size]
        found = model.candidates(list(dict.fromkeys(problem.question for problem in batch)), sample=True)
        for problem in batch:
            for sample in sorted(found[problem.question], key=lambda sample: -sample.score):
                equations = ";".join(step.text for step in sample.steps)
                # Equations that calculate nothing have only hit on a number.
                calculates = set(equations) & set("+-*/^(")
                if calculates and model.format.task.is_correct(sample.answer, problem.answer):
                    kept.append(replace(problem, equations=equations))
                    break
    return kept
