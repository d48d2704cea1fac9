"""Puts a training set together from several sources, and keeps test problems out of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tqdm import tqdm

from lightning_calc.data.repeats import question_key, unseen
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.text.problem import Problem

_ROWS = 256  # samples drawn at once


def with_extras(
    own: Sequence[Problem], extra: Iterable[Problem], held_out: Iterable[Problem], format: SolutionFormat
) -> list[Problem]:
    """Adds the `extra` problems that are new, or that solve an own one which cannot be learnt as it is."""
    extras = {question_key(problem.question): problem for problem in unseen(extra, held_out)}
    keys = [question_key(problem.question) for problem in own]
    shared = [problem for problem, key in zip(own, keys, strict=True) if key in extras]
    for problem in format.targets(shared):
        extras.pop(question_key(problem.question), None)
    solved = {question_key(p.question) for p in format.targets([extras[k] for k in keys if k in extras])}
    kept = [extras[key] if key in solved else problem for problem, key in zip(own, keys, strict=True)]
    taken = set(keys)
    return kept + [problem for key, problem in extras.items() if key not in taken]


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
                if set(equations) & set("+-*/^(") and model.format.task.is_correct(
                    sample.answer, problem.answer
                ):
                    kept.append(replace(problem, equations=equations))
                    break
    return kept
