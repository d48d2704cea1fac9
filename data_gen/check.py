"""Lists what is wrong in a file of problems, or cannot be learnt, row by row."""

import argparse
from dataclasses import fields
from pathlib import Path

from lightning_calc.data.entries import Columns, Entry, read_entries
from lightning_calc.data.repeats import repeated
from lightning_calc.data.splitting import split_of
from lightning_calc.formats import FORMATS, all_formats
from lightning_calc.formats.claims import unchecked
from lightning_calc.registry import create
from lightning_calc.symbolic.answers import parse_gold
from lightning_calc.tasks import TASKS
from lightning_calc.text.problem import normalize
from lightning_calc.tools import DEFAULT_TOOL, TOOLS


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="a workbook, CSV, TSV, JSON, XML, Parquet, a saved data set or a Hub id"
    )
    for column in fields(Columns):
        parser.add_argument(f"--{column.name}", metavar="COLUMN", help=f"default: {column.default}")
    parser.add_argument("--task", default="numeric", help="judges the answers (default: numeric)")
    parser.add_argument("--tool", default=DEFAULT_TOOL, help=f"runs the steps (default: {DEFAULT_TOOL})")
    parser.add_argument("--format", help="by default, the first that the file's solutions are written in")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    named = {c.name: name for c in fields(Columns) if (name := getattr(args, c.name)) is not None}
    columns = Columns(**({"equations": ""} if args.steps else {}) | named)
    task, tool = create(TASKS, args.task), create(TOOLS, args.tool)
    formats = [FORMATS[args.format](task, tool)] if args.format else all_formats(task, tool)
    entries = read_entries(args.file.expanduser(), columns, keep_broken=True, formats=formats)
    first: dict[str, Entry] = {}
    faulty = 0
    leaks, near_copies = _repeats(entries)
    for entry in entries:
        fault = entry.fault or _clash(entry, first.setdefault(normalize(entry.problem.question), entry))
        fault = fault or leaks.get(entry.place)
        is_checked = fault or (entry.format and entry.format.explains)  # `read` has run every call.
        if not is_checked and (doubt := unchecked(entry.problem.steps, entry.problem.answer)):
            fault = f"not checked: {doubt}"
        if fault:
            faulty += 1
            print(f"{entry.place}: {fault}")
        elif entry.place in near_copies:
            print(f"{entry.place}: note: {near_copies[entry.place]}")
    print(f"{len(entries) - faulty:,} of {len(entries):,} rows are sound.")
    return int(faulty > 0)


def _repeats(entries: list[Entry]) -> tuple[dict[str, str], dict[str, str]]:
    """By their places, the rows that repeat a row of another split or fold, and those that nearly do."""
    parts: dict[str, list[Entry]] = {}
    for entry in entries:
        parts.setdefault(f"fold {entry.fold}" if entry.fold else split_of(entry), []).append(entry)
    leaks: dict[str, str] = {}
    near_copies: dict[str, str] = {}
    for name, own in parts.items():
        for other in (other for other in parts if other != name and other.startswith(("train", "fold "))):
            same, near = repeated([e.problem for e in own], (e.problem for e in parts[other]))
            leaks |= {own[i].place: f"this {name} row repeats a {other} row" for i in same}
            near_copies |= {own[i].place: f"this {name} row nearly repeats a {other} row" for i in near}
    return leaks, near_copies


def _clash(entry: Entry, earlier: Entry) -> str | None:
    if parse_gold(entry.problem.answer) != parse_gold(earlier.problem.answer):
        return f"the same question has the answer {earlier.problem.answer[:30]} in {earlier.place}"
    return None
