"""Fills the blanks of a template: words from lists, alternatives, numbers and recursive phrases."""

import re
from collections.abc import Mapping
from random import Random

from data_gen.school.catalog import Catalog, Lists
from data_gen.school.values import Value, draw_values, require
from lightning_calc.errors import InputError

BLANK = re.compile(r"{([a-z_]+)(\d?)}")  # a digit asks for another row of the same list
PHRASE = re.compile(r"<([a-z_]{3,})(\d?)>")
NUMBER = re.compile(r"{([A-Z])}")
VARIABLE = re.compile(r"\b([A-Z])\b(?!\()")  # C( and P( are functions

_CHOICE = re.compile(r"\[([^][]*(?:\|| & )[^][]*)]")
_ARTICLE = re.compile(r"\b([Aa]) (?={)")
_VOWEL_SOUND = re.compile(r"\$?(?:8|1[18](?:\d{3})?(?!\d))|(?!uni|one|eu)[aeiou]|hour", re.IGNORECASE)
_HELPER = re.compile(r"\b[a-d]\b")
# Around a negative number that starts an expression, and around a fraction that is a whole side.
_SPARE_BRACKETS = re.compile(r"(?<![^=(,;])\((-[\d.]+)\)(?!\^)|(?<![^=;])\((\d+/\d+)\)(?![^=;])")
_MAX_DEPTH = 7


class Cast:
    """The rows that one problem has drawn from the word lists, so that a blank keeps its meaning."""

    def __init__(self, rng: Random, lists: Lists) -> None:
        self.rng = rng
        self.lists = lists
        self.rows: dict[tuple[str, ...], dict[str, tuple[str, ...]]] = {}

    def fill(self, text: str) -> str:
        for _ in range(_MAX_DEPTH):  # a row may have blanks of its own
            text, count = BLANK.subn(self._word, text)
            if not count:
                return text
        raise InputError("a word list refers to itself")

    def _word(self, blank: re.Match[str]) -> str:
        column, label = blank.groups()
        if column not in self.lists:
            raise InputError(f"no word list has the column {column!r}")
        words = self.lists[column]
        drawn = self.rows.setdefault(words.columns, {})
        if label not in drawn:
            if not (free := [row for row in words.rows if row not in drawn.values()]):
                raise InputError(f"the list of {column!r} has too few rows")
            drawn[label] = self.rng.choice(free)
        return drawn[label][words.columns.index(column)]


class Phrases:
    """The phrases of one template. A label, such as <sum2>, means the same in its text and its equations."""

    def __init__(self, rng: Random, catalog: Catalog, depth: int = 0) -> None:
        self.rng, self.catalog, self.depth = rng, catalog, depth
        self.drawn: dict[str, tuple[str, str]] = {}
        self.shown: list[Value] = []

    def words(self, text: str) -> str:
        return PHRASE.sub(lambda label: self._phrase(label)[0], text)

    def formula(self, text: str) -> str:
        return PHRASE.sub(lambda label: self._phrase(label)[1], text)

    def _phrase(self, label: re.Match[str]) -> tuple[str, str]:
        if label[0] not in self.drawn:
            if label[1] not in self.catalog.rules:
                raise InputError(f"there is no rule <{label[1]}>")
            require(self.depth < _MAX_DEPTH)
            rule = self.catalog.rules[label[1]]
            words, formula = self.rng.choice(rule.wordings).versions[0]
            values = draw_values(self.rng, Cast(self.rng, self.catalog.lists).fill(rule.let), signed=True)
            inner = Phrases(self.rng, self.catalog, self.depth + 1)
            self.drawn[label[0]] = (
                inner.words(fill_text(words, values)),
                inner.formula(fill_equations(formula, values)),
            )
            self.shown += [values[name] for name in sorted(set(NUMBER.findall(words)))] + inner.shown
        return self.drawn[label[0]]


def choose(rng: Random, text: str) -> str:
    """Picks one of `[a|b]`, lists `[a & b]` in any order, and draws a number for `{2..9}`."""

    def pick(match: re.Match[str]) -> str:
        if "|" in match[1]:
            return rng.choice(match[1].split("|"))
        *most, last = rng.sample(parts := match[1].split(" & "), len(parts))
        return f"{', '.join(most)}{',' if len(most) > 1 and rng.random() < 0.5 else ''} and {last}"

    while _CHOICE.search(text):
        text = _CHOICE.sub(pick, text)
    text = re.sub(r"{(\d+)\.\.(\d+)}", lambda match: str(rng.randint(int(match[1]), int(match[2]))), text)
    return re.sub(r" (?=[,?]|\.(?![.\d]))", "", " ".join(text.split())).replace("=?", "= ?")


def fill_text(text: str, values: Mapping[str, Value]) -> str:
    return NUMBER.sub(lambda blank: _value(values, blank[1]).in_text, text)


def fill_equations(text: str, values: Mapping[str, Value]) -> str:
    filled = VARIABLE.sub(lambda name: _value(values, name[1]).in_equations, text)
    return _SPARE_BRACKETS.sub(lambda match: match[1] or match[2], filled)


def aim(equations: str, target: str) -> str:
    """Makes the unknowns x, y, z and w stand for what a question asks: some helpers, or an expression."""
    if "=" in target:
        equations, target = target, ""
    if not target:
        return equations if re.search(r"\bx\b", equations) else aim(equations, "a")
    if not re.fullmatch("[a-d]( [a-d])*", target):
        return f"{equations};x={target}" if _HELPER.search(target) else f"x={target}"
    others = sorted(set(_HELPER.findall(equations)) - set(target.split()))
    names = dict(zip(target.split(), "xyzw", strict=False)) | dict(zip(others, "abcd", strict=False))
    return _HELPER.sub(lambda name: names[name[0]], equations)


def mark_articles(text: str) -> str:
    """Marks each "a" before a blank for `agree`. Elsewhere an "a" may be an unknown."""
    return _ARTICLE.sub("\\1\0 ", text)


def agree(text: str) -> str:
    """Makes articles and ordinals fit what the blanks became: "an apple", "a 21st"."""
    text = re.sub("\0", lambda mark: "n" if _VOWEL_SOUND.match(mark.string, mark.end() + 1) else "", text)
    return re.sub(r"(?<!1)([123])th\b", lambda match: ("1st", "2nd", "3rd")[int(match[1]) - 1], text)


def _value(values: Mapping[str, Value], name: str) -> Value:
    if name not in values:
        raise InputError(f"the variable {name} is not defined")
    return values[name]
