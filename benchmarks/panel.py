"""Hears the panel's members on validation problems, fits its weights, and prints its tables.

python benchmarks/panel.py hear first general equations   # resumable; --part 0/2 and 1/2 share the work
python benchmarks/panel.py hear samples                   # only on what the others leave unsettled
python benchmarks/panel.py fit                            # --threshold 0.83 keeps the bundled one
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from lightning_calc import FORMATS, Problem, Step, Task
from lightning_calc.data import stored
from lightning_calc.decoding.ranking import Candidate
from lightning_calc.inference import storage
from lightning_calc.inference.panel import SETTINGS, Stage, members
from lightning_calc.inference.panel.opinions import Case, Opinion
from lightning_calc.inference.panel.signs import Features
from lightning_calc.inference.panel.weighing import Hearing
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.text.problem import NO_ANSWER
from lightning_calc.tools.calculator import Calculator

PEOPLE = ("mawps-asdiv", "gsm8k", "draw", "dolphin", "tal-scq", "aqua")
COUNTS = dict.fromkeys(PEOPLE, 80) | {"aqua": 60, "forms": 170, "tal-choice": 24, "aqua-choice": 22}
SETTLED = {"general": 0.9, "equations": 0.85, "samples": 1.0}  # the stages, in order
MOST_WRONG = 0.04  # The aim is 5%, on problems that the threshold has not seen.
WORKED = FORMATS["worked"](Task(), Calculator())

_BATCH = 128
_RIDGE = 0.5
_FOLDS = 10

Answers = list[tuple[bool, Features]]  # whether each of a problem's answers is right, and what speaks for it


class Verdict(NamedTuple):
    winner: Candidate
    chance: float
    is_given_up: bool  # at some stage, unless a user asks for less than the default confidence


@dataclass
class Heard:
    problem: Problem
    opinions: dict[str, Opinion]

    def hearing(self, names: Sequence[str]) -> Hearing:
        first = self.opinions["first"].votes[0][0]
        case = Case.of(self.problem.question, first, WORKED)
        return Hearing(case, WORKED, {name: self.opinions[name] for name in names})

    def is_right(self, candidate: Candidate | None) -> bool:
        """Of the forms, the parts must also stand in the order asked."""
        answer, gold = candidate and candidate.answer, self.problem.answer
        if self.problem.group == "forms" and answer and answer.count(";") == gold.count(";"):
            pairs = zip(answer.split("; "), gold.split("; "), strict=True)
            return all(WORKED.task.is_correct(*pair) for pair in pairs)
        return WORKED.task.is_correct(answer, gold)


def read(data: Path, folder: Path) -> list[Heard]:
    found: dict[str, dict[str, Opinion]] = defaultdict(dict)
    # What follows the last line break is still being written, by another part.
    for line in (line for path in folder.glob("*.jsonl") for line in path.read_text().split("\n")[:-1]):
        row = json.loads(line)
        task = WORKED.task if row["member"] in ("first", "samples") else Task()
        votes = [(_candidate(vote, task), vote["share"]) for vote in row["votes"]]
        found[row["question"]][row["member"]] = Opinion(votes)
    taken: Counter[str] = Counter()
    problems = map(Problem.from_row, stored.read(data)["validation"])
    kept = [p for p in problems if taken.update([p.group]) or taken[p.group] <= COUNTS[p.group]]
    return [Heard(problem, found[problem.question]) for problem in kept]


def _candidate(vote: dict[str, Any], task: Task) -> Candidate:
    steps = [Step(*step) for step in vote["steps"]]
    return Candidate(steps, vote["answer"], vote["status"], vote["score"], "l2r", task=task)


def hear(args: argparse.Namespace) -> None:
    part, parts = map(int, args.part.split("/"))
    tutor = Reasoner.of(storage.load(args.tutor, "auto"), "the panel")
    asked = members(tutor, cache(partial(storage.load, args.general, "auto")))
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.members:
        everything = read(args.data, args.folder)
        wanted = [h for h in everything[part::parts] if name not in h.opinions]
        wanted = [h for h in wanted if name == "first" or "first" in h.opinions]
        if name == "samples":
            unsettled = fit(everything, [stage for stage in SETTLED if stage != name])[2]
            questions = {heard.problem.question for heard in unsettled}
            wanted = [heard for heard in wanted if heard.problem.question in questions]
        for start in range(0, len(wanted), _BATCH):
            batch, started = wanted[start : start + _BATCH], time.perf_counter()
            if name == "first":
                opinions = [
                    Opinion([(r.winner, 1)]) for r in tutor.solve([h.problem.question for h in batch])
                ]
            else:
                opinions = asked[name]([heard.hearing([]).case for heard in batch])
            with (args.folder / f"{name}-{part}.jsonl").open("a") as file:
                for heard, opinion in zip(batch, opinions, strict=True):
                    votes = [_vote(candidate, share) for candidate, share in opinion.votes]
                    print(
                        json.dumps({"member": name, "question": heard.problem.question, "votes": votes}),
                        file=file,
                    )
            seconds = (time.perf_counter() - started) / len(batch)
            print(f"{name}: {start + len(batch)} of {len(wanted)}, {seconds:.2f} s each", flush=True)


def _vote(candidate: Candidate, share: float) -> dict[str, Any]:
    steps = [[step.text, step.result] for step in candidate.steps]
    own = {key: getattr(candidate, key) for key in ("answer", "status", "score")}
    return {"steps": steps, **own, "share": share}


def fit(everything: list[Heard], names: Sequence[str]) -> tuple[list[Stage], dict[str, Verdict], list[Heard]]:
    """The stages, each question's verdict under weights that did not see it, and the unsettled.

    A question that a member has not heard keeps the verdict that it had before.
    """
    verdicts: dict[str, Verdict] = {}
    stages, waiting = [], [heard for heard in everything if "first" in heard.opinions]
    for count, name in enumerate(names, 1):
        if unheard := sum(name not in heard.opinions for heard in waiting):
            print(f"{name} has not heard {unheard} of its {len(waiting)} questions.", file=sys.stderr)
        if not (waiting := [heard for heard in waiting if name in heard.opinions]):
            break
        hearings = [heard.hearing(names[:count]) for heard in waiting]
        rows = [
            [(w.is_right(c), own) for c, own in h.answers()] for w, h in zip(waiting, hearings, strict=True)
        ]
        stages.append(Stage(name, _weights(rows), SETTLED[name]))
        for fold in range(_FOLDS):
            weights = _weights([row for index, row in enumerate(rows) if index % _FOLDS != fold])
            for hearing in hearings[fold::_FOLDS]:
                (winner, chance), before = hearing.weigh(weights), verdicts.get(hearing.case.question)
                is_given_up = bool(before and before.is_given_up) or hearing.is_hopeless(chance)
                verdicts[hearing.case.question] = Verdict(winner, chance, is_given_up)
        waiting = [heard for heard in waiting if verdicts[heard.problem.question].chance < SETTLED[name]]
    return stages, verdicts, waiting


def _weights(rows: list[Answers]) -> dict[str, float]:
    """Those under which the right answer, or that there is none among them, is likeliest."""
    answers = [(index, is_right, own) for index, row in enumerate(rows) for is_right, own in row]
    if not answers:
        return {}
    names = sorted({name for *_, own in answers for name in own})
    inputs = np.array([[own.get(name, 0.0) for name in names] for *_, own in answers])
    owners, right = (np.array(column) for column in list(zip(*answers, strict=True))[:2])

    def loss(weights: np.ndarray) -> float:
        odds = np.exp(inputs @ weights)
        total, found = (np.bincount(owners, each, len(rows)) for each in (odds, odds * right))
        return np.log((1 + total) / np.where(found > 0, found, 1)).sum() + _RIDGE / 2 * weights @ weights

    best = minimize(loss, np.zeros(len(names)), method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def report(args: argparse.Namespace) -> None:
    everything = read(args.data, args.folder)
    stages, verdicts, _ = fit(everything, args.stages)
    everything = [heard for heard in everything if heard.problem.question in verdicts]
    if not (people := [heard for heard in everything if heard.problem.group in PEOPLE]):
        sys.exit(f"{args.folder} holds too little; run `hear first {args.stages[0]}`")

    def shares(some: list[Heard], least: float, gives_up: bool) -> list[float]:
        """Per cent right and wrong. To find wrongly that there is no answer is to give none."""
        own = ((heard, verdicts[heard.problem.question]) for heard in some)
        given = [(h, v.winner) for h, v in own if v.chance >= least and not (gives_up and v.is_given_up)]
        wrong = sum(not h.is_right(c) for h, c in given if c.answer not in (None, NO_ANSWER))
        return [100 * count / len(some) for count in (sum(h.is_right(c) for h, c in given), wrong)]

    safe = (n / 100 for n in range(50, 101) if shares(people, n / 100, True)[1] <= 100 * MOST_WRONG)
    least = args.threshold or next(safe)
    alone = ["first", *(stage.member for stage in stages if stage.member != "samples")]
    print(f"| Group | Count | {' | '.join(alone)} | Panel | At {least}: right | Wrong |")
    print("|---|" + "--:|" * (len(alone) + 4))
    groups = {group: [heard for heard in everything if heard.problem.group == group] for group in COUNTS}
    for group, some in {"people": people, **groups}.items():
        if not some:
            continue
        said = [[h.is_right(h.opinions.get(name, Opinion()).favourite) for h in some] for name in alone]
        own = [100 * np.mean(right) for right in said]
        cells = " | ".join(f"{x:.1f}" for x in [*own, shares(some, 0, False)[0], *shares(some, least, True)])
        print(f"| {group} | {len(some)} | {cells} |")
    print("\n| Confidence of at least | Answered | Right | Wrong |\n|--:|--:|--:|--:|")
    for threshold in sorted({0, 0.3, 0.5, least, 0.8, 0.9}):
        right, wrong = shares(people, threshold, threshold >= least)
        print(f"| {threshold} | {right + wrong:.1f} | {right:.1f} | {wrong:.1f} |")
    right, wrong = shares(people, least, False)
    print(f"\nIf the panel never gave up, {right:.1f} would be right and {wrong:.1f} wrong at {least}.")
    if args.write:
        stages[-1] = replace(stages[-1], settled=1.0)
        settings = {"stages": list(map(asdict, stages)), "min_confidence": least}
        SETTINGS.write_text(json.dumps(settings, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data/panel"))
    parser.add_argument("--folder", type=Path, default=Path("runs/panel"), help="keeps what was heard")
    commands = parser.add_subparsers(required=True)
    hearing = commands.add_parser("hear")
    hearing.add_argument("members", nargs="+", choices=["first", *SETTLED])
    hearing.add_argument("--tutor", default="tutor")
    hearing.add_argument("--general", default="general")
    hearing.add_argument("--part", default="0/1")
    hearing.set_defaults(run=hear)
    fitting = commands.add_parser("fit")
    fitting.add_argument("--stages", nargs="+", choices=list(SETTLED), default=list(SETTLED))
    fitting.add_argument("--threshold", type=float, help="by default the lowest with at most 4%% wrong")
    fitting.add_argument("--write", action="store_true", help="store the weights in the package")
    fitting.set_defaults(run=report)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
