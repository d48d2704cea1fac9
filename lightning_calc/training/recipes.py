"""Finds the shipped recipes."""

from pathlib import Path

from lightning_calc.errors import InputError

_PACKAGE = Path(__file__).parents[1]


def shipped() -> dict[str, Path]:
    """By name, such as `cpu/quickstart`. A wheel carries configs/ inside the package."""
    folder = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
    return {p.relative_to(folder).with_suffix("").as_posix(): p for p in sorted(folder.glob("*/*.yaml"))}


def find(name: str) -> Path:
    """A file, or a shipped recipe. `cpu/`, `configs/` and `.yaml` may be left out."""
    if (path := Path(name).expanduser()).is_file():
        return path
    recipes = shipped()
    short = name.removeprefix("configs/").removesuffix(".yaml")
    if found := recipes.get(short) or recipes.get(f"cpu/{short}"):
        return found
    raise InputError(f"{name}: neither a file nor a shipped recipe ({', '.join(recipes)})")
