"""Solutions that are lines such as `3+4=7`, in which the tool writes what follows the `=`."""

from lightning_calc.formats.base import SolutionFormat


class Steps(SolutionFormat):
    """The interface's defaults describe this format."""
