"""The `lightning-calc` command. Each subcommand imports what it needs when it runs."""

import argparse
import json
import sys
from pathlib import Path

from lightning_calc import __version__
from lightning_calc.arguments import positive
from lightning_calc.errors import InputError, exit_status

_LIGHTNING = {
    "fit": "train a model",
    "validate": "score a checkpoint on the validation sets",
    "test": "score a checkpoint on the test sets",
    "predict": "write a checkpoint's solutions to the test sets",
    "crossval": "fit and test on each fold of a data set",
}
_MODEL_HELP = "a bundled model's name, an exported folder, a checkpoint or a run's folder"


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in _LIGHTNING:
        return exit_status(lambda: _lightning(argv[0], argv[1:]))
    args = _parser().parse_args(_shield_minus(argv))
    return exit_status(lambda: args.run(args))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lightning-calc", description="Transformers write the steps; a calculator does the arithmetic."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, about in _LIGHTNING.items():
        commands.add_parser(name, help=about)

    solve = commands.add_parser("solve", help="answer questions with a trained model")
    solve.add_argument("questions", nargs="*", metavar="QUESTION")
    solve.add_argument("--input", metavar="FILE", help="JSON Lines or a question a line; - is standard input")
    solve.add_argument(
        "--model", default="probability", metavar="M", help=f"{_MODEL_HELP} (default: probability)"
    )
    solve.add_argument("--beam", type=positive, metavar="K", help="beam width (default: the model's own)")
    solve.add_argument("--json", action="store_true", help="print a line of JSON for each question")
    solve.set_defaults(run=_solve)

    calc = commands.add_parser("calc", help="evaluate an expression or solve equations, exactly")
    calc.add_argument("text", metavar="TEXT", help="such as '5!/(3!*2!)' or 'x+y=5; x-y=1'")
    calc.add_argument("--json", action="store_true", help="print JSON")
    calc.set_defaults(run=_calc)

    export = commands.add_parser("export", help="turn a checkpoint into a self-contained model folder")
    export.add_argument(
        "checkpoint", metavar="CHECKPOINT", help="a checkpoint, or a run's folder for its best"
    )
    export.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the model")
    export.set_defaults(run=_export)
    return parser


def _shield_minus(argv: list[str]) -> list[str]:
    """Lets `calc -2^2` through, which argparse would take for an option."""
    if argv[:1] != ["calc"] or "--" in argv:
        return argv
    options = [a for a in argv[1:] if a == "-h" or (a.startswith("--") and a[2:3].isalpha())]
    return ["calc", *options, "--", *(a for a in argv[1:] if a not in options)]


def _lightning(command: str, arguments: list[str]) -> None:
    from lightning_calc.training.cli import run
    from lightning_calc.training.crossval import crossval

    if command == "crossval":
        crossval(arguments)
    else:
        run(command, arguments)


def _calc(args: argparse.Namespace) -> int:
    from lightning_calc.symbolic.calculator import calculate_all
    from lightning_calc.symbolic.equations import solve_system

    result: dict[str, object]
    try:
        if "=" in args.text:
            result = {"solutions": (solutions := solve_system(args.text))}
            text = "\n".join(", ".join(f"{name} = {value}" for name, value in s.items()) for s in solutions)
        else:
            result = {"value": (text := str(calculate_all(args.text)))}
    except InputError as error:
        if not args.json:
            raise
        print(json.dumps({"error": str(error)}))
        return 1
    print(json.dumps(result) if args.json else text)
    return 0


def _solve(args: argparse.Namespace) -> int:
    from lightning_calc.text.readers import read_questions

    rows: list[str | InputError] = list(args.questions)
    if args.input == "-":
        rows += read_questions(sys.stdin.buffer.read(), "standard input")
    elif args.input:
        rows += read_questions(Path(args.input).expanduser().read_bytes(), args.input)
    if not rows:
        raise InputError("give a question, or --input FILE")

    from lightning_calc.inference.display import render
    from lightning_calc.inference.solver import Solution, Solver

    solutions = Solver.load(args.model).stream((row for row in rows if isinstance(row, str)), args.beam)
    for index, row in enumerate(rows):
        solution = next(solutions) if isinstance(row, str) else Solution("", reason=str(row))
        print(json.dumps(solution.to_dict()) if args.json else "\n" * bool(index) + render(solution))
    unreadable = [row for row in rows if isinstance(row, InputError)]
    if unreadable:
        raise InputError(
            f"{len(unreadable)} of {len(rows)} rows could not be read; the first is {unreadable[0]}"
        )
    return 0


def _export(args: argparse.Namespace) -> None:
    from lightning_calc.inference import storage

    storage.export(storage.load(args.checkpoint), args.folder)
    print(f"Wrote {args.folder}")
