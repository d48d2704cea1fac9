"""Figures that need no screen. Matplotlib is slow to import, so that waits until one is drawn."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from lightning_calc.files import check_own_file, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SOFTWARE = "lightning-calc"


def new_figure(width: float, height: float) -> "Figure":
    """The size is in inches."""
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=100, layout="constrained")


def check_own_figure(path: Path) -> None:
    check_own_file(path, f"Software\0{_SOFTWARE}".encode(), f"a picture that is marked as {_SOFTWARE}'s")


def as_png(figure: "Figure") -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the font lacks a sign of a user's text
        figure.savefig(png := io.BytesIO(), format="png", metadata={"Software": _SOFTWARE})
    return png.getvalue()


def save_figure(figure: "Figure", path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(as_png(figure))
