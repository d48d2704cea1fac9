"""The `lightning-calc` command. Each subcommand imports what it needs when it runs."""

import argparse
import json
import re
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
    solve.add_argument("--input", metavar="FILE", help="a table or a question a line; - is standard input")
    solve.add_argument("--column", default="question", help="the table's column (default: question)")
    _add_model_options(solve)
    solve.add_argument("--top", type=positive, default=0, metavar="K", help="list K of the beam's solutions")
    solve.add_argument("--beam", type=positive, metavar="K", help="beam width (default: the model's own)")
    solve.add_argument("--json", action="store_true", help="print a line of JSON for each question")
    solve.set_defaults(run=_solve)

    explain = commands.add_parser("explain", help="draw where the model looks as it writes a solution")
    explain.add_argument("question", metavar="QUESTION")
    explain.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help="a .png or .html")
    explain.add_argument("--direction", choices=("l2r", "r2l"), help="default: the winning solution's")
    _add_model_options(explain)
    explain.set_defaults(run=_explain)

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

    report = commands.add_parser("report", help="write an HTML page about runs")
    report.add_argument("runs", type=Path, nargs="+", metavar="RUN", help="a run's folder")
    report.add_argument("--output", "-o", type=Path, default=Path("report.html"), metavar="FILE")
    report.set_defaults(run=_report)

    dashboard = commands.add_parser("dashboard", help="save a W&B workspace for this project's runs")
    dashboard.add_argument("--entity", help="your user or team (default: your W&B default)")
    dashboard.add_argument("--project", help="default: WANDB_PROJECT, or lightning-calc")
    dashboard.add_argument("--dry-run", action="store_true", help="print the panels, and save nothing")
    dashboard.set_defaults(run=_dashboard)
    return parser


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="probability", metavar="M", help=f"{_MODEL_HELP} (default: probability)"
    )
    parser.add_argument(
        "--no-scope", action="store_true", help="try a question outside the model's task or range too"
    )


def _shield_minus(argv: list[str]) -> list[str]:
    """Lets `calc -2^2` and `solve -2+3` through, which argparse would take for options."""
    if argv[:1] in (["solve"], ["explain"]):
        return [f" {a}" if re.match(r"-[\d(]\S*[-+]", a) and " " not in a else a for a in argv]
    if argv[:1] != ["calc"] or "--" in argv:
        return argv
    options = [a for a in argv[1:] if a == "-h" or (a.startswith("--") and a[2:3].isalpha())]
    return ["calc", *options, "--", *(a for a in argv[1:] if a not in options)]


def _lightning(command: str, arguments: list[str]) -> None:
    from lightning_calc.cli.crossval import crossval
    from lightning_calc.cli.lightning import run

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
    from lightning_calc.data.readers import read_questions
    from lightning_calc.files import read_bytes, read_stream

    rows: list[str | InputError] = list(args.questions)
    if args.input == "-":
        rows += read_questions(read_stream(sys.stdin.buffer, "standard input"), "standard input", args.column)
    elif args.input:
        rows += read_questions(read_bytes(Path(args.input).expanduser()), args.input, args.column)
    if not rows:
        raise InputError("give a question, or --input FILE")

    from lightning_calc.inference.display import render
    from lightning_calc.inference.solver import Solution, Solver

    questions = (row for row in rows if isinstance(row, str))
    solutions = Solver.load(args.model).stream(questions, args.beam, args.top, not args.no_scope)
    for index, row in enumerate(rows):
        solution = next(solutions) if isinstance(row, str) else Solution("", reason=str(row))
        print(json.dumps(solution.to_dict()) if args.json else "\n" * bool(index) + render(solution))
    unreadable = [row for row in rows if isinstance(row, InputError)]
    if unreadable:
        raise InputError(
            f"{len(unreadable)} of {len(rows)} rows could not be read; the first is {unreadable[0]}"
        )
    return 0


def _explain(args: argparse.Namespace) -> None:
    from lightning_calc.inference import drawing, storage
    from lightning_calc.inference.attention_map import attention_map
    from lightning_calc.inference.display import render
    from lightning_calc.inference.solver import out_of_scope

    reasoner = storage.load(args.model)
    if not (args.no_scope or reasoner.fault(args.question)) and (
        why := out_of_scope(reasoner, args.question)
    ):
        raise InputError(f"{why}; --no-scope draws it anyway")
    attention = attention_map(reasoner, args.question, args.direction)
    drawing.save(attention, args.output)
    print(f"{render(attention.solution)}\nWrote {args.output}")


def _report(args: argparse.Namespace) -> None:
    from lightning_calc.tracking.report import write_report

    write_report(args.runs, args.output)
    print(f"Wrote {args.output}")


def _dashboard(args: argparse.Namespace) -> None:
    from lightning_calc.tracking import dashboard

    print(dashboard.outline() if args.dry_run else f"Saved {dashboard.save(args.entity, args.project)}")


def _export(args: argparse.Namespace) -> None:
    from lightning_calc.inference import storage

    storage.export(storage.load(args.checkpoint), args.folder)
    print(f"Wrote {args.folder}")
