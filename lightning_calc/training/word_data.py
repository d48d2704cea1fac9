"""Keeps test problems out of a training set that is put together from several sources."""

from collections.abc import Iterable, Sequence

from lightning_calc.data.repeats import Repeats, text_key
from lightning_calc.text.problem import Problem


def unseen_extras(
    own: Sequence[Problem], extra: Iterable[Problem], held_out: Iterable[Problem]
) -> list[Problem]:
    """The `extra` problems that are new, and that repeat no held-out problem."""
    taken = {text_key(problem.question) for problem in own}
    new = {key: problem for problem in extra if (key := text_key(problem.question)) not in taken}
    return unseen(new.values(), held_out)


def unseen(problems: Iterable[Problem], held_out: Iterable[Problem]) -> list[Problem]:
    forbidden = Repeats(problem.question for problem in held_out)
    return [problem for problem in problems if problem.question not in forbidden]
