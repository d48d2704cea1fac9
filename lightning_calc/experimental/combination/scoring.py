"""Has one model say how probable it finds the solutions that others wrote."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from lightning_calc.decoding.ranking import Candidate
from lightning_calc.decoding.search import search
from lightning_calc.formats.constraints import Constraint, spell
from lightning_calc.formats.equations.slots import SLOT
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction, decode_steps, encode_steps

FLOOR = -12.0  # No member's log-probability counts as less, so that none has a veto.

Written = tuple[Step, ...]  # a solution as a model writes it
_Tokens = tuple[int, ...]


def translated(question: str, candidate: Candidate, source: Reasoner, target: Reasoner) -> Written | None:
    """What `target` would write for the solution that `source` found, or None if it cannot express it.

    Between the formats of equations, that is the line that it would be trained on if these were the gold.
    """
    assert candidate.target and candidate.answer
    steps = decode_steps(source.tokenizer, candidate.target.ids, candidate.direction)
    if isinstance(target.format, type(source.format)) or isinstance(source.format, type(target.format)):
        return tuple(steps)
    if not source.format.column == target.format.column == "equations":
        return None
    numbers = [spell(n.value, question[n.start : n.end]) for n in extract_numbers(question)]
    equations = ";".join(step.text for step in steps)
    if source.tokenizer.units == "word_problems":
        equations = SLOT.sub(lambda slot: numbers[int(slot[1]) - 1], equations)
    found = target.format.targets([Problem(question, candidate.answer, equations=equations)])
    return tuple(found[0].steps) if found else None


def probabilities(
    model: Reasoner, wanted: Mapping[str, Sequence[Written]]
) -> dict[tuple[str, Written], float]:
    """For each question and solution, the mean over the decoders. One that it cannot write is left out.

    A search that may write nothing but these solutions reads each question once, and scores as any search.
    """
    network, found = model.network, defaultdict[tuple[str, Written], float](float)
    asked = sorted((q for q in wanted if wanted[q]), key=lambda q: (len(wanted[q]), len(q)))
    for width, alike in groupby(asked, key=lambda question: len(wanted[question])):
        for group in model.groups(list(alike), width):
            memory = model.read(group)
            for direction in network.directions:
                paths = [{_tokens(model, steps, direction): steps for steps in wanted[q]} for q in group]
                only, call = _only(paths, len(model.tokenizer.tokens)), model.tool(direction)
                limit = model.decoding.max_tokens
                searched = search(
                    network, direction, memory, len(group), call, width, limit, only, floor=FLOOR
                )
                for question, own, hypotheses in zip(group, paths, searched, strict=True):
                    for tokens in filter(lambda tokens: len(tokens) <= limit, own):
                        found[question, own[tokens]] += 0  # The search gives up on those under the floor.
                    for hypothesis in hypotheses:
                        if steps := own.get(tuple(hypothesis.target.ids)):
                            found[question, steps] += math.exp(hypothesis.score) / len(network.directions)
    return dict(found)


def _tokens(model: Reasoner, steps: Written, direction: Direction) -> _Tokens:
    return tuple(encode_steps(model.tokenizer, steps, direction).ids)


def _only(paths: Sequence[Mapping[_Tokens, object]], vocabulary: int) -> Constraint:
    def constraint(rows: np.ndarray, questions: np.ndarray) -> np.ndarray:
        allowed, time = np.zeros((len(rows), vocabulary), dtype=bool), rows.shape[1]
        for row, (start, question) in enumerate(zip(map(tuple, rows.tolist()), questions, strict=True)):
            allowed[row, [p[time] for p in paths[question] if len(p) > time and p[:time] == start]] = True
        return allowed

    return constraint
