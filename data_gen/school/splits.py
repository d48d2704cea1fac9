"""Puts the generated and the model-written problems into the training and validation splits."""

import argparse
import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from data_gen.generate import generate
from data_gen.school.catalog import Kind, Wording, read_catalog
from data_gen.school.drawing import draw
from data_gen.school.records import read_written
from data_gen.school.values import Unfit
from data_gen.sets import Generated
from lightning_calc.data.repeats import Repeats
from lightning_calc.text.problem import Problem

_HELD_OUT_WORDINGS = 0.06
_OMITTED = 0.02  # of the problems lose a needed fact; the kinds without an answer make up the rest of 3%
_TRIES = 5  # for a kind to give a problem that repeats no validation problem


def part_of(kind: Kind, wording: Wording) -> str:
    """`kinds` or `wordings` if held out, or else `train`. Adding kinds does not change it."""
    if kind.like:
        return "kinds"
    if wording is kind.wordings[0]:  # so that chance cannot hold a whole kind out
        return "train"
    rank = int.from_bytes(hashlib.sha256(wording.line.encode()).digest()[:4]) / 2**32
    return "wordings" if rank < _HELD_OUT_WORDINGS else "train"


@cache
def turns(part: str) -> list[tuple[Kind, list[Wording]]]:
    """Every kind of this part once, and then in training the further turns that the weights give."""
    found = ((k, [w for w in k.wordings if part_of(k, w) == part]) for k in read_catalog().kinds.values())
    once = [(kind, wordings) for kind, wordings in found if wordings]
    again = [turn for turn in once for _ in range(turn[0].weight - 1) if part == "train"]
    rng = Random(0)
    return rng.sample(once, len(once)) + rng.sample(again, len(again))


def school_problem(rng: Random, split: str, index: int) -> Problem:
    part, turn = ("train", index) if split == "train" else (("wordings", "kinds")[index % 2], index // 2)
    # The first round is left whole, so that it has a solved problem of every kind.
    omit = turn >= len(read_catalog().kinds) * (part == "train") and rng.random() < _OMITTED
    while True:
        kind, wordings = turns(part)[turn % len(turns(part))]
        with suppress(Unfit):
            problem = draw(rng, read_catalog(), kind, rng.choice(rng.choice(wordings).versions), omit)
            return problem if part == "train" else replace(problem, group=part)
        turn = rng.randrange(len(turns(part)))


@dataclass(frozen=True)
class _Rows:
    """A generator that follows a plan, in which a number stands for that turn's generated problem."""

    plans: Mapping[str, Sequence[Problem | int]]
    held_out: Repeats

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        if isinstance(turn := self.plans[split][index], Problem):
            return turn
        tries = 0
        while (problem := school_problem(rng, split, turn + tries // _TRIES)).question in self.held_out:
            tries += 1
        return problem


@dataclass(frozen=True)
class School(Generated):
    """`counts` are of the generated problems; the written ones come on top."""

    folder: Path = Path(__file__).parent  # holds written/, test/ and validation.jsonl

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        names = [path.stem for path in self._files("written")]
        about = "the files of model-written problems to train on; give no name for none"
        parser.add_argument("--written", nargs="*", choices=names, default=names, metavar="NAME", help=about)

    def make(self, args: argparse.Namespace) -> None:
        sizes = {split: getattr(args, split, count) for split, count in self.counts.items()}
        rng = Random(args.seed)
        validation = [replace(p, group="written") for p in read_written(self.folder / "validation.jsonl")]
        validation += [self.generator(rng, "validation", index) for index in range(sizes["validation"])]
        test = [replace(p, group=path.stem) for path in self._files("test") for p in read_written(path)]
        held_out = Repeats(problem.question for problem in [*validation, *test])
        chosen = [path for path in self._files("written") if path.stem in args.written]
        written = [problem for path in chosen for problem in read_written(path)]
        kept = [problem for problem in written if problem.question not in held_out]
        train: list[Problem | int] = [*kept, *range(sizes["train"])]
        rng.shuffle(train)
        rows = _Rows({"train": train, "validation": validation, "test": test}, held_out)
        counts = {split: len(plan) for split, plan in rows.plans.items()}
        origin = {"generator": args.name, "seed": args.seed, "written": len(kept)}
        generate(rows, counts, args.seed, args.workers, args.out, origin)
        print(f"Wrote {args.out}:", ", ".join(f"{count:,} {split}" for split, count in counts.items()))
        print(f"{len(kept):,} training problems are model-written; {len(written) - len(kept)} were dropped.")

    def _files(self, name: str) -> list[Path]:
        return sorted(self.folder.glob(f"{name}/*.jsonl"))
