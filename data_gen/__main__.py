"""Generates or fetches a data set into data/NAME."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from data_gen.algebra import alg514, draw
from data_gen.dolphin import dolphin
from data_gen.generate import generate
from data_gen.probability import Probability
from data_gen.probability_steps import STYLES
from data_gen.stories import story
from data_gen.svamp import svamp
from data_gen.word_problems import WordProblems
from lightning_calc.arguments import positive, share
from lightning_calc.errors import exit_status

_PROBABILITY_SETS = {  # what it is, its settings and its training examples
    "probability": ("DeepMind's questions with per-letter steps", Probability(), 400_000),
    "probability-varied": (
        "the same with looser wording and larger bags, for the bundled model",
        Probability(reworded=0.5, wide=0.25),
        400_000,
    ),
    "probability-article": ("the article's steps and size", Probability("article"), 2_000_000),
}
_WORD_SETS: dict[str, tuple[str, Callable[[argparse.Namespace], WordProblems]]] = {
    "dolphin": ("Dolphin18K T6 in five folds", lambda args: dolphin(args.eval_cleaned)),
    "draw": ("DRAW-1K", lambda _: draw()),
    "alg514": ("ALG514 in its five folds", lambda _: alg514()),
    "svamp": ("SVAMP, with MAWPS and ASDiv-A to train on", lambda _: svamp()),
}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m data_gen", description=__doc__)
    sets = parser.add_subparsers(dest="name", required=True, metavar="NAME")
    for name, (about, preset, train) in _PROBABILITY_SETS.items():
        command = sets.add_parser(name, help=about, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        add = command.add_argument
        add("--out", type=Path, default=Path("data", name), help="folder to write")
        add("--train", type=positive, default=train, help="training problems")
        add("--validation", type=positive, default=2000, help="validation problems")
        add("--test", type=positive, default=2000, help="problems in each of the two test splits")
        add("--steps", choices=STYLES, default=preset.steps, help="how solutions are written")
        add("--reworded", type=share, default=preset.reworded, help="share in looser wording")
        add("--wide", type=share, default=preset.wide, help="share with bags of up to 30 letters")
        add("--seed", type=int, default=0, help="the same seed gives the same data")
        add("--workers", type=positive, default=min(8, os.cpu_count() or 1), help="processes")
        command.set_defaults(run=_probability)
    for name, (about, _) in _WORD_SETS.items():
        command = sets.add_parser(name, help=about, epilog="DATA_SOURCE=FOLDER replaces downloading.")
        command.add_argument("--out", type=Path, default=Path("data", name), help="folder to write")
        if name == "dolphin":
            command.add_argument(
                "--eval-cleaned", type=Path, metavar="FILE", help="your own eval_cleaned.json"
            )
        command.set_defaults(run=lambda args: _WORD_SETS[args.name][1](args).write(args.name, args.out))
    command = sets.add_parser("stories", help="generated word problems, for pre-training")
    command.add_argument("--out", type=Path, default=Path("data", "stories"), help="folder to write")
    command.add_argument("--train", type=positive, default=4000, help="problems (default: 4000)")
    command.add_argument("--seed", type=int, default=0, help="the same seed gives the same data")
    command.set_defaults(run=_stories)
    args = parser.parse_args(argv)
    return exit_status(lambda: args.run(args))


def _probability(args: argparse.Namespace) -> None:
    generator = Probability(args.steps, args.reworded, args.wide)
    counts = {"train": args.train, "validation": args.validation}
    counts |= dict.fromkeys(("interpolation", "extrapolation"), args.test)
    origin = {"generator": "probability", "seed": args.seed, "settings": asdict(generator)}
    generate(generator, counts, args.seed, args.workers, args.out, origin)
    print(f"Wrote {args.out}:", ", ".join(f"{count:,} {split}" for split, count in counts.items()))


def _stories(args: argparse.Namespace) -> None:
    generate(
        story, {"train": args.train}, args.seed, 1, args.out, {"generator": "stories", "seed": args.seed}
    )
    print(f"Wrote {args.out}: {args.train:,} train")


if __name__ == "__main__":
    sys.exit(main())
