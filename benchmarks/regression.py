"""Times our own rows of `make bench` in this checkout and in another, by turns. Run it on an idle machine."""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path

from data_sets import made
from speed import sample_questions, save_expressions, save_systems
from timing import CHECKOUT, Contender, command, compare, python_in


def _contenders(scratch: Path) -> Iterator[tuple[str, dict[str, object]]]:
    for shape, beam, batch in product(("small", "large"), (1, 10), (1, 64)):
        yield "ours.decoding", {"shape": shape, "beam": beam, "batch": batch}
    for batch in 1, 256:
        yield "ours.calculating", {"calculator": True, "batch": batch}
    yield "algebra.our_calculator", {"path": str(save_expressions(scratch))}
    yield "algebra.our_solver", {"path": str(save_systems(scratch))}
    yield "generators.ours", {}
    for dropout in 0.0, 0.1:
        yield "training.ours", {"dropout": dropout}


def _commands(scratch: Path) -> dict[str, list[object]]:
    """`{}` stands for a folder that is new at each turn."""
    (scratch / "questions.txt").write_text("\n".join(sample_questions(1000)))
    fit = ["fit", "--config=quickstart", f"--data.path={made('probability')}", "--trainer.max_steps=250"]
    return {
        "solve, cold": ["lightning_calc", "solve", *sample_questions(1)],
        "solve 1,000 questions": [
            "lightning_calc",
            "solve",
            "--json",
            f"--input={scratch / 'questions.txt'}",
        ],
        "generate 40,000 problems": ["data_gen", "probability", "--train=40000", "--out={}"],
        "fit for 250 steps": ["lightning_calc", *fit, "--run_dir={}"],
    }


def _print_row(what: str, theirs: float, ours: float) -> None:
    print(f"| {what} | {theirs:.3g} | {ours:.3g} | {ours / theirs:.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout of another commit, as `git worktree add` makes")
    parser.add_argument("only", nargs="?", default="", help="only the rows whose names hold this text")
    parser.add_argument("--turns", type=int, default=3, help="of each whole command; the fastest counts")
    args = parser.parse_args()
    checkouts, numbers = (args.other.resolve(), CHECKOUT), count()
    print("| What | Seconds there | Seconds here | Here over there |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, settings in _contenders(Path(folder)):
            what = " ".join([name, *(f"{key}={value}" for key, value in settings.items() if key != "path")])
            if args.only in what:
                pair = compare(*(Contender(name, settings, checkout=checkout) for checkout in checkouts))
                _print_row(what, *(measured.seconds for measured in pair))

        def seconds(checkout: Path, arguments: list[object]) -> float:
            filled = (str(argument).replace("={}", f"={folder}/{next(numbers)}") for argument in arguments)
            return command(*python_in(checkout), "-m", *filled).seconds

        for what, arguments in _commands(Path(folder)).items():
            if args.only in what:
                turns = [[seconds(checkout, arguments) for checkout in checkouts] for _ in range(args.turns)]
                _print_row(what, *map(min, zip(*turns, strict=True)))


if __name__ == "__main__":
    main()
