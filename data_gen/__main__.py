"""Generates or fetches a data set into data/NAME, or looks into one."""

import argparse
import sys
from pathlib import Path

from data_gen import check, stats
from data_gen.sets import all_sets
from lightning_calc.arguments import PLUGIN_HELP, load_plugins
from lightning_calc.errors import exit_status


def main(argv: list[str] | None = None) -> int:
    return exit_status(lambda: _run(load_plugins(sys.argv[1:] if argv is None else argv)))


def _run(argv: list[str]) -> int | None:
    parser = argparse.ArgumentParser(prog="python -m data_gen", description=__doc__)
    parser.add_argument("--plugin", metavar="MODULE", help=PLUGIN_HELP)
    commands = parser.add_subparsers(dest="name", required=True, metavar="NAME")
    for name, data in all_sets().items():
        command = commands.add_parser(
            name, help=data.about, formatter_class=argparse.ArgumentDefaultsHelpFormatter
        )
        command.add_argument("--out", type=Path, default=Path("data", name), help="folder to write")
        data.add_options(command)
        command.set_defaults(run=data.make)
    check.add_options(commands.add_parser("check", help="list what is wrong in a file of problems"))
    stats.add_options(commands.add_parser("stats", help="count unique questions and answers"))
    args = parser.parse_args(argv)
    return args.run(args)


if __name__ == "__main__":
    sys.exit(main())
