"""Reads the kinds of problem, the phrase rules and the word lists. docs/extending.md has their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml

from lightning_calc.errors import InputError

GRADES = ("whole", "decimal", "positive", "integer", "any")

_FOLDER = Path(__file__).with_name("kinds")
_FIELDS = ("let", "with", "eq", "ask", "say", "grade", "weight", "like")


@dataclass(frozen=True)
class WordList:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


Lists = dict[str, WordList]  # by each of their columns
Version = tuple[str, str]  # a text, and the target after its =>


@dataclass(frozen=True)
class Wording:
    line: str  # as the file has it, which decides whether it is held out
    versions: tuple[Version, ...]  # one for each question


@dataclass(frozen=True)
class Kind:
    """A phrase rule is one too: its wordings are the phrases, and their targets are formulas."""

    name: str
    place: str
    group: str
    let: str
    lists: Lists
    equations: str
    wordings: tuple[Wording, ...]
    grade: str
    weight: int
    like: str  # a kind that names a near relative here is held out of training


@dataclass
class Catalog:
    kinds: dict[str, Kind] = field(default_factory=dict)
    rules: dict[str, Kind] = field(default_factory=dict)
    lists: Lists = field(default_factory=dict)


@cache
def read_catalog(folder: Path = _FOLDER) -> Catalog:
    catalog = Catalog()
    for path in sorted(folder.glob("*.yaml")):
        try:
            # Nodes keep their line numbers and any key that is given twice, which loading would lose.
            root = yaml.compose(path.read_text(encoding="utf-8"), yaml.BaseLoader)
            for group, section in _items(root):
                for name, node in _items(section):
                    _add(catalog, group, name, node, f"{path}, line {node.start_mark.line}: {name}")
        except (yaml.YAMLError, UnicodeError, _ShapeError) as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from None
    return catalog


class _ShapeError(Exception):
    pass


def _items(node: yaml.Node | None) -> Iterator[tuple[str, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        raise _ShapeError(f"line {node.start_mark.line + 1 if node else 1} must start a mapping")
    return ((_text(key), value) for key, value in node.value)


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _ShapeError(f"line {node.start_mark.line + 1} must be text, so put it in quotes or after a |")
    return node.value


def _add(catalog: Catalog, group: str, name: str, node: yaml.Node, place: str) -> None:
    try:
        if group == "lists":
            words = _word_list(name, _text(node))
            for column in words.columns:
                _put(catalog.lists, column, words)
        else:
            fields: dict[str, str] = {}
            for key, value in _items(node):
                _put(fields, key, _text(value))
            _put(
                catalog.rules if group == "rules" else catalog.kinds, name, _kind(name, place, group, fields)
            )
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _put(table: dict, name: str, value: object) -> None:
    if name in table:
        raise ValueError(f"{name!r} is defined twice")
    table[name] = value


def _kind(name: str, place: str, group: str, fields: dict[str, str]) -> Kind:
    if unknown := sorted(fields.keys() - _FIELDS):
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join(_FIELDS)}")
    let, lists, equations, ask, say, grade, weight, like = (fields.get(key, "") for key in _FIELDS)
    if grade and grade not in GRADES:
        raise ValueError(f"the grade must be one of {', '.join(GRADES)}")
    if not re.fullmatch("[1-9][0-9]?|", weight):
        raise ValueError("the weight must be from 1 to 99")
    wordings = tuple(_wording(line, ask.splitlines()) for line in say.splitlines())
    if not wordings or not all(equations or target for w in wordings for _, target in w.versions):
        raise ValueError("a kind needs wordings under say, each with eq or a target after =>")
    own = [_word_list(*line.partition(" = ")[::2]) for line in lists.splitlines()]
    columns = {column: words for words in own for column in words.columns}
    return Kind(
        name, place, group, let, columns, equations, wordings, grade or "whole", int(weight or 1), like
    )


def _wording(line: str, questions: list[str]) -> Wording:
    texts = [f"{line} {question}" for question in questions] if questions and " => " not in line else [line]
    return Wording(line, tuple(text.partition(" => ")[::2] for text in texts))


def _word_list(head: str, rows: str) -> WordList:
    words = WordList(tuple(head.split()), tuple(tuple(row.split("; ")) for row in rows.split(" | ")))
    for row in words.rows:
        if not rows or len(row) != len(words.columns):
            raise ValueError(f"the row {'; '.join(row)[:40]!r} does not fit the columns {head[:40]!r}")
    return words
