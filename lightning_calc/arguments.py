"""What both command lines share."""

from argparse import ArgumentParser, ArgumentTypeError

from lightning_calc.registry import load_plugin

PLUGIN_HELP = "a module or .py file that registers tasks, formats, tools, networks or functions"


def load_plugins(argv: list[str]) -> list[str]:
    """Imports what each `--plugin` names, and returns the other arguments."""
    peek = ArgumentParser("lightning-calc", add_help=False, allow_abbrev=False)
    peek.add_argument("--plugin", action="append", default=[], metavar="MODULE")
    given, rest = peek.parse_known_args(argv)
    for name in given.plugin:
        load_plugin(name)
    return rest if given.plugin else argv


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"must be from 0 to 1, not {text}")
    return float(text)
