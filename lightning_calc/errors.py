"""Errors that the user can put right, and how commands report them."""

import io
import os
import sys
from collections.abc import Callable


class InputError(ValueError):
    """Bad input. The message names the cause and the place."""


def exit_status(command: Callable[[], int | None]) -> int:
    """Runs a command, and turns what is not a bug into one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a question may hold signs that the terminal lacks
    try:
        return command() or 0
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `solve ... | head`; Python would complain again when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
    return 1


def check_format(found: object, supported: int, place: object) -> None:
    """Every stored format has a version, and a release opens all versions up to its own."""
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{place}: has no format version, so lightning-calc did not write it")
    if found > supported:
        raise InputError(f"{place}: format version {found} is newer than {supported}; upgrade lightning-calc")
