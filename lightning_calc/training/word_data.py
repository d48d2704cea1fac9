"""Puts a training set of word problems together and derives each problem's target."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lightning_calc.data.repeats import Repeats, text_key
from lightning_calc.formats.equations.alignment import align
from lightning_calc.formats.equations.templates import canonical
from lightning_calc.text.problem import Problem, Step, question_fault


def unseen_extras(
    own: Sequence[Problem], extra: Iterable[Problem], held_out: Iterable[Problem]
) -> list[Problem]:
    """The `extra` problems that are new, and that repeat no held-out problem."""
    forbidden = Repeats(problem.question for problem in held_out)
    taken = {text_key(problem.question) for problem in own}
    new = {key: problem for problem in extra if (key := text_key(problem.question)) not in taken}
    return [problem for problem in new.values() if problem.question not in forbidden]


def with_targets(problems: Sequence[Problem], canonical_form: bool) -> list[Problem]:
    """Those problems whose answer a template gives, with that template as their step."""
    problems = [problem for problem in problems if not question_fault(problem.question)]
    templates = [align(problem) for problem in problems]
    if canonical_form:
        templates = canonical(problems, templates)
    return [replace(p, steps=[Step(t)]) for p, t in zip(problems, templates, strict=True) if t]
