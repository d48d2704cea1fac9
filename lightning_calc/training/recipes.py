"""Finds the shipped recipes."""

from pathlib import Path
from typing import Any

import yaml

from lightning_calc.errors import InputError

_PACKAGE = Path(__file__).parents[1]


def shipped() -> dict[str, Path]:
    """By name, such as `cpu/quickstart`. A wheel carries configs/ inside the package."""
    folder = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
    return {p.relative_to(folder).with_suffix("").as_posix(): p for p in sorted(folder.glob("*/*.yaml"))}


def chain(name: str) -> list[Path]:
    """The recipe's file, after those of the recipes that it `extends`."""
    paths = [find(name)]
    while base := str(read(paths[0]).get("extends") or ""):
        beside = paths[0].parent / base
        paths.insert(0, beside if beside.is_file() else find(base))
        if paths[0].resolve() in map(Path.resolve, paths[1:]):
            raise InputError(f"{name}: its recipes extend each other in a circle")
    return paths


def read(path: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: expected settings such as `trainer:` and `model:`")
    return config


def find(name: str) -> Path:
    """A file, or a shipped recipe. `cpu/`, `configs/` and `.yaml` may be left out."""
    if (path := Path(name).expanduser()).is_file():
        return path
    recipes = shipped()
    short = name.removeprefix("configs/").removesuffix(".yaml")
    if found := recipes.get(short) or recipes.get(f"cpu/{short}"):
        return found
    raise InputError(f"{name}: neither a file nor a shipped recipe ({', '.join(recipes)})")
