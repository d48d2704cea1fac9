"""Lets `class_path` choose a subclass of the module or the data, while flags such as `--model.units` stay.

LightningCLI's own subclass mode would move every setting under `init_args`.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import yaml

from lightning_calc.errors import InputError
from lightning_calc.registry import load_plugin
from lightning_calc.training import recipes
from lightning_calc.training.datamodule import ProblemData
from lightning_calc.training.module import CalcModule

_BASES: dict[str, type] = {"model": CalcModule, "data": ProblemData}
# A stored config.yaml may name callbacks in the modules that they had in version 0.1.
_MOVED = re.compile(r'(?<="lightning_calc\.)training\.(checkpoints|loggers|media|reporting)(?=\.\w+")')


def choose_classes(arguments: list[str], inherits: bool) -> tuple[dict[str, Any], list[str]]:
    """The classes that the arguments choose, and the arguments without `class_path` and `init_args`.

    With `inherits`, the first argument is a checkpoint's config, which must not make us import anything.
    """
    chosen: dict[str, tuple[str, bool]] = {}
    flat = []
    for index, (flag, value) in enumerate(_pairs(arguments)):
        section = flag.removeprefix("--").removesuffix(".class_path")
        if value is None or (flag != "--config" and section not in _BASES):
            flag = flag.replace("--model.init_args.", "--model.").replace("--data.init_args.", "--data.")
            flat.append(flag if value is None else f"{flag}={value}")
            continue
        config = _config(value) if flag == "--config" else {section: _section(value)}
        changed = flag != "--config"
        for key in _BASES.keys() & config.keys():
            if isinstance(config[key], dict | str):
                path, settings = recipes.flattened(config[key])
                changed, config[key] = changed or settings != config[key], settings
                chosen |= {key: (str(path), not (inherits and index == 0))} if path else {}
        text, moved = _MOVED.subn(_moved_module, json.dumps(config, default=str))
        flat.append(f"--config={text if changed or moved else value}")
    return _BASES | {key: _find(key, path, trusted) for key, (path, trusted) in chosen.items()}, flat


def class_paths(classes: dict[str, type]) -> dict[str, str]:
    """The import paths of the module and the data, where they are subclasses."""
    return {key: f"{c.__module__}.{c.__qualname__}" for key, c in classes.items() if c is not _BASES[key]}


def _moved_module(found: re.Match[str]) -> str:
    return f"tracking.{found[1].replace('reporting', 'callbacks')}"


def _pairs(arguments: list[str]) -> list[tuple[str, str | None]]:
    """Each argument, with its value if that is attached by `=` or if it chooses a class."""
    choosing, waiting = [f"--{key}{end}" for key in _BASES for end in ("", ".class_path")], iter(arguments)
    pairs = []
    for argument in waiting:
        flag, attached, value = argument.partition("=")
        pairs.append((flag, value if attached else next(waiting, None) if flag in choosing else None))
    return pairs


def _config(value: str) -> dict[str, Any]:
    return yaml.safe_load(value) if value.startswith("{") else recipes.read(Path(value))


def _section(value: str) -> Any:
    """What follows `--model` or `--data`: a class's name, JSON or a YAML file."""
    return _config(value) if value.startswith("{") or Path(value).is_file() else value


def _find(section: str, path: str, trusted: bool) -> type:
    base, (module, _, name) = _BASES[section], path.rpartition(".")
    if trusted and module:
        load_plugin(module)
        found = getattr(sys.modules[module], name, None)
    elif module and not (found := getattr(sys.modules.get(module), "__dict__", {}).get(name)):
        raise InputError(f"the run used the class {path[:100]}; add --{section} {path[:100]} if you trust it")
    elif not module:
        found = base if name == base.__name__ else None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{section}: {path} is not a subclass of {base.__name__}")
    return found
