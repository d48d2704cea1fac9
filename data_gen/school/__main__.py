"""Prints a problem for every wording of some kinds, so that their author can read them."""

import argparse
import sys
from fnmatch import fnmatch
from random import Random

from data_gen.school.catalog import read_catalog
from data_gen.school.drawing import draw
from lightning_calc.errors import InputError, exit_status


def show(pattern: str, seed: int) -> None:
    catalog, rng = read_catalog(), Random(seed)
    kinds = [k for k in catalog.kinds.values() if fnmatch(k.name, pattern) or k.group == pattern]
    if not kinds:
        raise InputError(f"no kind or group is called {pattern!r}")
    for kind in kinds:
        print(f"@{kind.name}")
        for wording in kind.wordings:
            problem = draw(rng, catalog, kind, rng.choice(wording.versions))
            print(f"{problem.question}\n    {problem.equations}  ->  {problem.answer}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m data_gen.school", description=__doc__)
    parser.add_argument("name", help="a group, or a kind's name, in which * stands for any text")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sys.exit(exit_status(lambda: show(args.name, args.seed)))
