"""Finds the runs that are seeds of one recipe, and lines their predictions up by problem."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lightning_calc.errors import InputError
from lightning_calc.text.problem import normalize
from lightning_calc.tracking.estimates import Accuracy, accuracy
from lightning_calc.tracking.results import Run
from lightning_calc.tracking.scores import Prediction, Tries, outcomes, set_name

SEED = "seed_everything"

# These settings change what a run logs and where, and not what it learns.
_BOOKKEEPING = re.compile(
    r"name|checkpoint_every|wandb\..*|trainer\.(logger.*|log_every_n_steps|enable_.*|default_root_dir|profiler)"
)

Key = tuple[str, int]  # a question, and which of its occurrences in the run this is


@dataclass(frozen=True, eq=False)
class Pool:
    """One run, or several seeds of a recipe."""

    runs: list[Run]

    @property
    def name(self) -> str:
        return common_name(self.runs)

    @property
    def stage(self) -> str:
        return self.runs[0].stage

    @cached_property
    def problems(self) -> dict[Key, Tries]:
        """Those that all of its runs were given."""
        each = [_by_problem(run) for run in self.runs]
        shared: dict[Key, Tries] = {
            key: [own[key] for own in each] for key in each[0] if all(key in own for own in each)
        }
        if not shared:
            raise InputError(f"the seeds of {self.name} were tested on different problems, and share none")
        return shared

    @cached_property
    def score(self) -> Accuracy:
        return accuracy(outcomes(list(self.problems.values())))

    def to_dict(self) -> dict[str, Any]:
        each = [
            {"name": run.name, "seed": run.settings.get(SEED), **vars(Pool([run]).score)} for run in self.runs
        ]
        return {"name": self.name, "stage": self.stage, **vars(self.score), "each": each}


def pooled(runs: Sequence[Run]) -> list[Pool]:
    """Seeds are pooled only if they were given the same questions, at the same stage."""
    given = {run: (run.stage, _by_problem(run).keys()) for run in runs}
    return [Pool(group) for group in _grouped(runs, (SEED,), given.get)]


def by_recipe(runs: Sequence[Run]) -> list[list[Run]]:
    """The seeds and folds of each recipe together, unless it is the only recipe."""
    groups = _grouped(runs, (SEED, "data.fold"))
    return groups if len(groups) > 1 else [[run] for run in runs]


def _grouped(
    runs: Sequence[Run], varying: Collection[str], shared: Callable[[Run], object] = lambda run: None
) -> list[list[Run]]:
    """Runs whose recipes differ in the `varying` settings, and in no others.

    Runs that differ in no setting stay apart, since what was changed between them must then be the code.
    """

    def belong_together(a: Run, b: Run) -> bool:
        is_alike = recipe(a.settings, varying) == recipe(b.settings, varying) and shared(a) == shared(b)
        return is_alike and any(a.settings.get(key) != b.settings.get(key) for key in varying)

    groups: list[list[Run]] = []
    for run in runs:
        if group := next((own for own in groups if all(belong_together(run, other) for other in own)), None):
            group.append(run)
        else:
            groups.append([run])
    return groups


def recipe(settings: dict[str, Any], without: Collection[str] = ()) -> dict[str, Any]:
    """The settings that bear on the result."""
    return {
        key: value
        for key, value in settings.items()
        if value is not None and key not in without and not _BOOKKEEPING.fullmatch(key)
    }


def common_name(runs: Sequence[Run]) -> str:
    stems = {re.sub(r"/(seed|fold)\d+(?=/|$)", "", run.name) for run in runs}
    return stems.pop() if len(stems) == 1 < len(runs) else ", ".join(run.name for run in runs)


def differing_settings(groups: Sequence[Sequence[Run]]) -> dict[str, list[Any]]:
    """Each group's value, or the list of its runs' values. A section that one run lacks is left out."""
    runs = [run for group in groups for run in group]
    having = Counter(section for run in runs for section in {key.partition(".")[0] for key in run.settings})
    sections = {section for section, count in having.items() if count == len(runs)} - {"wandb"}
    found = {}
    keys = (key for run in runs for key in run.settings if key.partition(".")[0] in sections)
    for key in dict.fromkeys(keys):
        each = [list({repr(v := run.settings.get(key)): v for run in group}.values()) for group in groups]
        if any(values != each[0] for values in each):
            found[key] = [values if len(values) > 1 else values[0] for values in each]
    return found


def _by_problem(run: Run) -> dict[Key, Prediction]:
    """Ids do not pair problems, since two files may both number theirs from 1. They order repeated ones."""
    for number, row in enumerate(run.predictions, 1):
        if not isinstance(row.get("question"), str) or row.get("correct") not in (True, False):
            place = f"{run.folder / 'predictions.jsonl'}, prediction {number}"
            raise InputError(f'{place}: expected text under "question", and true or false under "correct"')
    rows, seen = run.predictions, Counter[str]()
    keys = {}
    for index in sorted(range(len(rows)), key=lambda i: (set_name([rows[i]]), str(rows[i].get("id")))):
        seen[question := normalize(rows[index]["question"])] += 1
        keys[index] = question, seen[question]
    return {keys[index]: row for index, row in enumerate(rows)}
