"""Gives equivalent training equations one form, so that a model need not guess an annotator's habits.

A *pattern* is a template whose slots are numbered 1, 2, ... in the order of the question. Two patterns are
equivalent when they give the same answer on numbers that have no chance relations between them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import Any

import numpy as np

from lightning_calc.formats.equations.slots import ANSWERS, MAX_NUMBERS, SLOT, fill, gives, slot, values_of
from lightning_calc.symbolic.answers import parse_gold
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.linear import NotLinear, solve_linear
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.symbolic.tree import Name, Node, Operation, unknowns_of
from lightning_calc.text.problem import Problem

_UNRELATED = [Fraction(pow(7, n + 11, 1_000_003)) for n in range(MAX_NUMBERS)]
_MAX_SEARCHED = 8  # numbers in a question; with more, some template fits by chance
_MAX_PERMUTED = 4
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}

_Formula = tuple[int, tuple[Fraction, ...]] | str


def canonical(problems: Sequence[Problem], templates: Sequence[str | None]) -> list[str | None]:
    """Each template becomes the commonest of its equivalents.

    A problem whose template is missing or unique gets a common one that gives its answer, if one does.
    """
    values = [values_of(problem.question) for problem in problems]
    patterned = {index: _pattern(template) for index, template in enumerate(templates) if template}
    uses = Counter(pattern for pattern, _ in patterned.values())
    formulas = {pattern: _formula(pattern) for pattern in uses}
    counts = Counter(formulas[pattern] for pattern, _ in patterned.values())
    forms: dict[_Formula, str] = {}
    for pattern in sorted(uses, key=lambda s: (-counts[formulas[s]], -uses[s], len(s), s)):
        if formulas[pattern] not in forms:
            for variant in _reorderings(pattern) if counts[formulas[pattern]] > 1 else [pattern]:
                forms.setdefault(_formula(variant), variant)  # a-b and b-a are then written alike
    result = list(templates)
    for index, (pattern, places) in patterned.items():
        template = _place(forms[formulas[pattern]], places, values[index])
        if gives(template, values[index], problems[index].answer):
            result[index] = template
    rare = [i for i in range(len(problems)) if i not in patterned or counts[formulas[patterned[i][0]]] == 1]
    common = {forms[formula]: count for formula, count in counts.items() if count > 1}
    for index, found in _search(common, {i: (values[i], problems[i].answer) for i in rare}).items():
        result[index] = found
    return result


def _pattern(template: str) -> tuple[str, list[int]]:
    places = sorted({int(number) - 1 for number in SLOT.findall(template)})
    return SLOT.sub(lambda match: f"N{places.index(int(match[1]) - 1) + 1}", template), places


def _place(pattern: str, places: Sequence[int], values: Sequence[Fraction]) -> str:
    return SLOT.sub(lambda match: slot(place := places[int(match[1]) - 1], values[place]), pattern)


def _size(pattern: str) -> int:
    return len(set(SLOT.findall(pattern)))


def _reorderings(pattern: str) -> list[str]:
    if _size(pattern) > _MAX_PERMUTED:
        return [pattern]
    return [_place(pattern, order, _UNRELATED) for order in permutations(range(_size(pattern)))]


def _formula(pattern: str) -> _Formula:
    try:
        system = parse_system(fill(pattern, _UNRELATED))
        solution = solve_linear(system, unknowns_of(system))
    except (NotLinear, CalculatorError):
        return pattern
    return _size(pattern), tuple(sorted(value for name, value in solution.items() if name in ANSWERS))


def _search(common: dict[str, int], wanted: dict[int, tuple[list[Fraction], str]]) -> dict[int, str]:
    """Tries each common pattern on each choice of numbers in floating point, then checks hits exactly."""
    trials: dict[tuple[int, int], list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    goals = {}
    for index, (values, answer) in wanted.items():
        if parse_gold(answer) and len(values) <= _MAX_SEARCHED:
            goals[index] = sorted(float(expected.value) for expected in parse_gold(answer)[0])
            for size in range(1, len(values) + 1):
                choices = combinations(range(len(values)), size)
                trials[size, len(goals[index])] += [(index, places) for places in choices]
    hits = defaultdict(list)
    for (size, offered), tried in trials.items():
        numbers = np.array([[float(wanted[index][0][p]) for p in places] for index, places in tried])
        goal = np.array([goals[index] for index, _ in tried])
        for pattern, count in common.items():
            if (_size(pattern), sum(name in pattern for name in ANSWERS)) == (size, offered):
                for row in _rows_near_goal(pattern, numbers, goal):
                    index, places = tried[row]
                    score = math.log(count) + 2 * size  # unused numbers are rare
                    hits[index].append((score, pattern, places))
    found = {}
    for index, candidates in hits.items():
        values, answer = wanted[index]
        placed = (_place(pattern, places, values) for _, pattern, places in sorted(candidates, reverse=True))
        if best := next((template for template in placed if gives(template, values, answer)), None):
            found[index] = best
    return found


def _rows_near_goal(pattern: str, numbers: np.ndarray, goal: np.ndarray) -> Iterator[int]:
    """The rows of `numbers` on which the pattern, taken as linear in its unknowns, gives about `goal`."""
    system = parse_system(pattern)
    unknowns = [name for name in unknowns_of(system) if not SLOT.fullmatch(name)]
    if len(unknowns) != len(system):
        return
    points = 1 + np.vstack([np.zeros(len(unknowns)), np.eye(len(unknowns))])  # ones, then a step along each
    names = {f"N{i + 1}": column[:, None] for i, column in enumerate(numbers.T)}
    names |= {name: np.tile(points[:, i], (len(numbers), 1)) for i, name in enumerate(unknowns)}
    with np.errstate(all="ignore"):
        sides = [_evaluate(left, names) - _evaluate(right, names) for left, right in system]
        gaps = np.stack(np.broadcast_arrays(*sides), axis=1)  # [rows, equations, points]
        slopes = gaps[:, :, 1:] - gaps[:, :, :1]
        rows = np.flatnonzero(np.isfinite(gaps).all((1, 2)) & (abs(np.linalg.det(slopes)) > 1e-12))
        solved = 1 - np.linalg.solve(slopes[rows], gaps[rows, :, :1])[..., 0]
    offered = np.sort(solved[:, [name in ANSWERS for name in unknowns]])
    yield from rows[np.isclose(offered, goal[rows], rtol=1e-3, atol=0).all(1)]


def _evaluate(tree: Node, names: dict[str, np.ndarray]) -> Any:
    if isinstance(tree, Operation):
        value = _evaluate(tree.first, names)
        for sign, operand in tree.rest:
            value = _ARITHMETIC[sign](value, _evaluate(operand, names))
        return value
    return names[tree.text] if isinstance(tree, Name) else np.float64(tree)  # type: ignore[arg-type]
