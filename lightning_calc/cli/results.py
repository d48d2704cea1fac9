"""The commands that work on finished runs: `export`, `report` and `dashboard`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from lightning_calc.arguments import share
from lightning_calc.errors import InputError


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    export = add("export", help="turn a checkpoint into a model folder, with a model card")
    export.add_argument(
        "checkpoint", metavar="CHECKPOINT", help="a checkpoint, or a run's folder for its best"
    )
    export.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the model")
    export.add_argument("--half", action="store_true", help="store the weights in 16 bits, at half the size")
    export.add_argument(
        "--calibrate",
        type=Path,
        metavar="RUN",
        help="calibrate the confidence on the predictions of this run",
    )
    export.add_argument(
        "--precision",
        type=share,
        metavar="P",
        help="with --calibrate, withhold answers so that this share of the rest is right (default: 0.9)",
    )
    export.set_defaults(run=_export)

    report = add("report", help="write an HTML page about runs")
    report.add_argument("runs", type=Path, nargs="+", metavar="RUN", help="a run's folder")
    report.add_argument("--output", "-o", type=Path, default=Path("report.html"), metavar="FILE")
    report.set_defaults(run=_report)

    dashboard = add("dashboard", help="save a W&B workspace for this project's runs")
    dashboard.add_argument("--entity", help="your user or team (default: your W&B default)")
    dashboard.add_argument("--project", help="default: WANDB_PROJECT, or lightning-calc")
    dashboard.add_argument("--dry-run", action="store_true", help="print the panels, and save nothing")
    dashboard.set_defaults(run=_dashboard)


def _export(args: Namespace) -> None:
    from lightning_calc.decoding.calibration import calibrate
    from lightning_calc.inference import storage
    from lightning_calc.tracking.results import read_runs

    if args.precision is not None and not args.calibrate:
        raise InputError("--precision sets the threshold of --calibrate, and needs it; --half stores 16 bits")
    reasoner = storage.load(args.checkpoint)
    if args.calibrate:
        predictions = [row for run in read_runs([args.calibrate]) for row in run.predictions]
        reasoner.decoding = calibrate(
            reasoner.decoding, predictions, 0.9 if args.precision is None else args.precision
        )
        print(f"Answers need a confidence of {reasoner.decoding.min_confidence}")
    storage.export(reasoner, args.folder, args.checkpoint, args.half)
    print(f"Wrote {args.folder}")


def _report(args: Namespace) -> None:
    from lightning_calc.tracking.report import write_report

    write_report(args.runs, args.output)
    print(f"Wrote {args.output}")


def _dashboard(args: Namespace) -> None:
    from lightning_calc.tracking import dashboard

    print(dashboard.outline() if args.dry_run else f"Saved {dashboard.save(args.entity, args.project)}")
