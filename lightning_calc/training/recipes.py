"""Finds and reads recipes."""

import re
from pathlib import Path
from typing import Any, TypeVar

import yaml
from jsonargparse import ArgumentError, ArgumentParser

from lightning_calc.errors import InputError

_PACKAGE = Path(__file__).parents[1]

_Instance = TypeVar("_Instance")


def shipped() -> dict[str, Path]:
    """The recipes by their names, such as `cpu/quickstart`. A wheel carries configs/ inside the package."""
    folder = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
    return {p.relative_to(folder).with_suffix("").as_posix(): p for p in sorted(folder.glob("*/**/*.yaml"))}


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
    """A file, or a shipped recipe. `configs/`, `cpu/`, `experiments/` and `.yaml` may be left out."""
    if (path := Path(name).expanduser()).is_file():
        return path
    recipes = {_short(key): path for key, path in shipped().items()}
    if found := recipes.get(_short(name)):
        return found
    raise InputError(f"{name}: neither a file nor a shipped recipe ({', '.join(recipes)})")


def _short(name: str) -> str:
    return re.sub(r"^(configs/)?(cpu/|experiments/)?|\.yaml$", "", name)


def instantiate(cls: type[_Instance], name: str, section: str, overrides: dict[str, Any]) -> _Instance:
    """An instance with the settings of a recipe's section, checked as the command line checks them."""
    settings: dict[str, Any] = {}
    for layer in (*(flattened(read(path).get(section) or {})[1] for path in chain(name)), overrides):
        for key, value in layer.items():
            earlier: Any = settings.get(key)
            is_group = isinstance(earlier, dict) and isinstance(value, dict)
            settings[key] = earlier | value if is_group else value
    parser = ArgumentParser(exit_on_error=False)
    parser.add_class_arguments(cls, section)
    try:
        return parser.instantiate(parser.parse_object({section: settings}))[section]
    except (ArgumentError, ValueError) as error:
        raise InputError(f"{name}: {str(error).strip()}") from None


def flattened(section: Any) -> tuple[str | None, dict[str, Any]]:
    """A section's `class_path`, and its settings, whether or not they stand under `init_args`."""
    settings: dict[str, Any] = {"class_path": section} if isinstance(section, str) else dict(section)
    return settings.pop("class_path", None), (settings.pop("init_args", None) or {}) | settings
