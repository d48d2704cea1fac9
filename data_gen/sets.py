"""The data sets that `python -m data_gen` can make. Any module of this package may list some in `SETS`."""

import argparse
import os
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from data_gen.generate import Generator, generate
from data_gen.word_problems import WordProblems
from lightning_calc.arguments import positive


@dataclass(frozen=True)
class Generated:
    """If `generator` is a dataclass, its fields become options, with their metadata as argparse's settings.

    Its `scope`, if it has one, names the task of models that are trained on the data, and gives the task's
    settings: `{"task": "arithmetic", "terms": 50}`.
    """

    about: str
    generator: Generator
    counts: Mapping[str, int]  # problems in each split

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        for option in dict.fromkeys(map(_size_option, self.counts)):
            which = "each test split" if option == "test" else f"the {option} split"
            add(f"--{option}", type=positive, default=argparse.SUPPRESS, help=f"problems in {which}")
        for setting in fields(self.generator) if is_dataclass(self.generator) else ():
            default = getattr(self.generator, setting.name)
            add(f"--{setting.name}", **{"type": type(default), "default": default, **setting.metadata})
        add("--seed", type=int, default=0, help="the same seed gives the same data")
        add("--workers", type=positive, default=min(8, os.cpu_count() or 1), help="processes")

    def make(self, args: argparse.Namespace) -> None:
        generator: Any = self.generator
        origin = {"generator": args.name, "seed": args.seed}
        if is_dataclass(generator) and not isinstance(generator, type):
            generator = replace(generator, **{f.name: getattr(args, f.name) for f in fields(generator)})
            origin["settings"] = asdict(generator)
        if scope := getattr(generator, "scope", None):
            origin["scope"] = asdict(scope) if is_dataclass(scope) and not isinstance(scope, type) else scope
        counts = {split: getattr(args, _size_option(split), count) for split, count in self.counts.items()}
        generate(generator, counts, args.seed, args.workers, args.out, origin)
        print(f"Wrote {args.out}:", ", ".join(f"{count:,} {split}" for split, count in counts.items()))


@dataclass(frozen=True)
class Fetched:
    about: str
    read: Callable[..., WordProblems]
    files: Mapping[str, str] = field(default_factory=dict)  # optional arguments of `read`, with their help

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.epilog = "DATA_SOURCE=FOLDER replaces downloading."
        for name, about in self.files.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=Path, metavar="FILE", help=about)

    def make(self, args: argparse.Namespace) -> None:
        self.read(**{name: getattr(args, name) for name in self.files}).write(args.name, args.out)


def all_sets() -> dict[str, Generated | Fetched]:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [import_module(f"data_gen.{name}") for name in names if not name.startswith("_")]
    return {name: found for module in modules for name, found in getattr(module, "SETS", {}).items()}


def _size_option(split: str) -> str:
    return split if split in ("train", "validation") else "test"
