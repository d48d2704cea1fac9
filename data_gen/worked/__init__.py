"""Model-written worked solutions, which `tutor` learns from in rounds."""

import argparse
from dataclasses import dataclass, replace
from random import Random

from data_gen.worked.public import problems_of
from data_gen.worked.records import SOLUTIONS, read_solutions
from lightning_calc.arguments import positive
from lightning_calc.formats import FORMATS
from lightning_calc.formats.prompt import AS_EQUATIONS
from lightning_calc.tasks import Task
from lightning_calc.text.problem import NO_ANSWER, Problem
from lightning_calc.tools import DEFAULT_TOOL, TOOLS


@dataclass(frozen=True)
class WorkedSolutions:
    about: str

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.epilog = "DATA_SOURCE=FOLDER replaces downloading."
        add = parser.add_argument
        add("--round", type=positive, help="only the solutions of this round of tutor's training")
        add("--equations", type=positive, help="add so many school problems that ask for bare equations")

    def make(self, args: argparse.Namespace) -> None:
        from lightning_calc.data import stored  # slow to import

        train = [p for path in sorted(SOLUTIONS.glob("*.jsonl")) for p in read_solutions(path, args.round)]
        if args.equations:
            train += as_equations(args.equations, args.round or 0)
        origin = {"generator": args.name, "round": args.round, "equations": args.equations}
        stored.write(args.out, {"train": [[problem.to_row() for problem in train]]}, origin)
        print(f"Wrote {args.out}: {len(train):,} train")


def as_equations(count: int, seed: int) -> list[Problem]:
    """From these, `tutor` learns a second way to solve, with which the panel checks the first."""
    solved = [problem for problem in problems_of("school").values() if problem.answer != NO_ANSWER]
    targets = FORMATS["equations"](Task(), TOOLS[DEFAULT_TOOL]()).targets(
        Random(seed).sample(solved, min(count, len(solved)))
    )
    return [replace(p, question=AS_EQUATIONS + p.question, group="equations", equations="") for p in targets]


SETS = {"worked": WorkedSolutions("model-written worked solutions, each checked by the tool")}
