"""Finds tasks, formats, tools, networks, rankers and calculator functions by name.

A name is only ever looked up. It is never imported, so a stored model cannot make us run code.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from lightning_calc.errors import InputError

ENTRY_POINT_GROUP = "lightning_calc.plugins"

# How a config or a stored model names an entry: `probability`, or `{"name": "probability", "terms": 4}`.
Spec = str | dict[str, Any]

_Entry = TypeVar("_Entry")
_Registered = TypeVar("_Registered")


class Registry(Generic[_Entry]):
    """The entries of one kind. Built-in ones are given as `module:name`, and imported on first use."""

    def __init__(self, kind: str, built_in: Mapping[str, str]) -> None:
        self.kind, self.built_in = kind, built_in
        self._entries: dict[str, Any] = {}

    def register(self, name: str) -> Callable[[_Registered], _Registered]:
        """A decorator. Registering a name again replaces its entry, as running a notebook's cell does."""
        if not isinstance(name, str):
            raise TypeError(f'a {self.kind} is registered under a name, as in @register("name")')
        if name in self.built_in:
            raise InputError(f"the {self.kind} {name!r} is built in; register yours under another name")

        def add(entry: _Registered) -> _Registered:
            self._entries[name] = entry
            return entry

        return add

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.built_in, *self._entries]))

    def __contains__(self, name: object) -> bool:
        if name not in self._entries and name not in self.built_in:
            _load_installed_plugins()
        return name in self._entries or name in self.built_in

    def require(self, *names: str) -> None:
        for name in (name for name in names if name not in self):
            raise InputError(
                f"no {self.kind} is registered as {str(name)[:50]!r}; choose from {', '.join(self)}, "
                "or load the module that registers it with --plugin MODULE"
            )

    def __getitem__(self, name: str) -> _Entry:
        if name not in self._entries:
            self.require(name)
        if name not in self._entries:  # it is built in, and not an installed plugin's
            module, _, attribute = self.built_in[name].partition(":")
            self._entries[name] = getattr(import_module(module), attribute)
        return self._entries[name]

    def resolve(self, spec: Spec) -> tuple[_Entry, dict[str, Any]]:
        """The entry that `spec` names, and the options that it gives."""
        options = dict(spec) if isinstance(spec, dict) else {"name": spec}
        if not isinstance(name := options.pop("name", None), str):
            raise InputError(f"a {self.kind} is given by its name, or as a mapping with the key `name`")
        return self[name], options

    def describe(self, instance: object) -> dict[str, Any]:
        """The spec that makes `instance` again. The options of a dataclass are its fields."""
        options = asdict(instance) if is_dataclass(instance) and not isinstance(instance, type) else {}
        return {"name": self.name_of(type(instance)), **options}

    def name_of(self, entry: object) -> str:
        place = f"{getattr(entry, '__module__', '')}:{getattr(entry, '__name__', '')}"
        names = [name for name, found in self._entries.items() if found is entry]
        names += [name for name, found in self.built_in.items() if found == place]
        if not names:
            raise InputError(f"the {self.kind} {place} is not registered")
        return names[0]


def create(registry: Registry[type[_Entry]], spec: Spec) -> _Entry:
    """An instance of the class that `spec` names."""
    cls, options = registry.resolve(spec)
    try:
        return cls(**options)
    except TypeError as error:
        raise InputError(f"cannot make the {registry.kind} {registry.name_of(cls)!r}: {error}") from None


def load_plugin(name: str) -> None:
    """Imports a module that the user has named, by its dotted name or as a `.py` file."""
    file = Path(name).expanduser()
    folder, module = (file.parent, file.stem) if file.suffix == ".py" else (Path(), name)
    if str(folder.absolute()) not in sys.path:
        sys.path.append(str(folder.absolute()))  # last, so that a stray file cannot shadow a library
    try:
        import_module(module)
    except (ImportError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"cannot import {name}: {error}") from None


@cache
def _load_installed_plugins() -> None:
    """Reading every package's metadata is slow, so this waits until a name is missing."""
    from importlib.metadata import entry_points

    for plugin in entry_points(group=ENTRY_POINT_GROUP):
        try:
            plugin.load()
        except ImportError as error:
            raise InputError(f"cannot import the installed plugin {plugin.name}: {error}") from None
