"""Draws one problem of a kind: its numbers, its answer and then its text."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from data_gen.school.arranging import add_aside, arrange, name_first, sentences
from data_gen.school.catalog import Catalog, Kind, Version
from data_gen.school.filling import (
    NUMBER,
    VARIABLE,
    Cast,
    Phrases,
    agree,
    aim,
    choose,
    fill_equations,
    fill_text,
    mark_articles,
)
from data_gen.school.styles import restyle
from data_gen.school.values import Unfit, Value, draw_values, has_places, require
from lightning_calc.errors import InputError
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import NO_ANSWER, Problem

_TRIES = 3000
_SIGNED = ("integer", "any")
_UNLUCKY = ("division_by_zero", "no_solution", "underdetermined")  # faults of the numbers, not of the kind
_BARE = (
    "arithmetic",
    "equation",
    "number",
    "digits",
    "factors",
    "sequence",
    "rounding",
    "quadratic",
    NO_ANSWER,
)  # groups that get no asides
_COMMAND = re.compile(r"(?:^|, )(?:find|determine|calculate|work out|compute|evaluate|give) ", re.I)
_ONE_PLURAL = re.compile(r"(?<![\d.,/$:])\b1 (?:more |fewer )?(?:[a-z]{2,}[^\Wsu]s|feet|people|children)\b")
# Where "some" or "a certain amount" can stand for a number.
_COUNT = re.compile(
    r"(?:^|(?<=\. )|\b(?:has|had|have|are|were|is|bought|buys|sold|sells|with|holds|for|in|into|among|takes|"
    r"made|makes|ate|uses|used|needs|away|and|travels|weighs) )"
    r"{([A-Z])}(?= (?!times)(?:more )?[a-z]{2,}[^\Wsu]s\b)"
)
_PRICE = re.compile(r"\b(?:costs?|for|spent|spends|paid|pays|has|had|earns|saves|charges) {([A-Z])}")


@dataclass(frozen=True)
class _Draft:
    text: str  # with blanks for words and for the kind's own numbers
    template: str  # of the equations
    values: dict[str, Value]
    cast: Cast


def draw(rng: Random, catalog: Catalog, kind: Kind, version: Version, omit: bool = False) -> Problem:
    """With `omit`, a needed fact is left out; then `Unfit` says that this text has no such fact."""
    try:
        for _ in range(_TRIES):
            try:
                draft = _draft(rng, catalog, kind, *version)
                equations = fill_equations(draft.template, draft.values)
                answer = NO_ANSWER if equations == NO_ANSWER else _answer(equations, kind.grade)
                question = _write(rng, catalog, kind, draft)
            except Unfit:
                continue
            if omit:
                return Problem(
                    _write(rng, catalog, kind, _omit(rng, draft)), NO_ANSWER, (), NO_ANSWER, NO_ANSWER
                )
            return Problem(question, answer, (), kind.group, equations)
        raise InputError(f"no numbers fit {version[0][:40]!r} in {_TRIES} draws")
    except InputError as error:
        raise InputError(f"{kind.place}: {error}") from None


def _draft(rng: Random, catalog: Catalog, kind: Kind, text: str, target: str) -> _Draft:
    cast, phrases = Cast(rng, catalog.lists | kind.lists), Phrases(rng, catalog)
    let, equations, target = (phrases.formula(cast.fill(part)) for part in (kind.let, kind.equations, target))
    values = draw_values(rng, let, signed=kind.grade in _SIGNED)
    text = choose(rng, phrases.words(text))
    names = values.keys() & NUMBER.findall(text)
    shown = [value.number for value in phrases.shown + [values[name] for name in names]]
    # Equal numbers hide which one an equation uses, so they are rare.
    require(len(set(shown)) == len(shown) or rng.random() < 0.1)
    return _Draft(text, aim(equations, target), values, cast)


def _answer(equations: str, grade: str) -> str:
    try:
        solutions = solve_system(equations)
    except CalculatorError as error:
        require(error.kind not in _UNLUCKY)
        raise
    require(all(_fits(Fraction(value), grade) for found in solutions for value in found.values()))
    if not (answer := answer_of(equations)):
        raise InputError("the equations have no x")
    return answer


def _fits(value: Fraction, grade: str) -> bool:
    places = {"whole": 0, "integer": 0, "decimal": 2}.get(grade)
    return (value > 0 or grade in _SIGNED) and (places is None or has_places(value, places))


def _write(rng: Random, catalog: Catalog, kind: Kind, draft: _Draft) -> str:
    facts, question = sentences(draft.text.removeprefix("~"))
    facts = [fact.removeprefix("^") for fact in facts]
    if draft.text.startswith("~"):
        rng.shuffle(facts)
    needed = len(facts)
    if facts and kind.group not in _BARE and "aside" in catalog.lists and rng.random() < 0.14:
        facts = add_aside(rng, facts, question, draft.cast.fill(draft.text), catalog.lists["aside"])
    # An aside reads badly as a clause, so a story with one keeps its sentences apart.
    parts = arrange(rng, facts, question) if len(facts) == needed else [*facts, question]
    parts = [_finish(rng, part, draft) for part in name_first(parts)]
    require(not _ONE_PLURAL.search(" ".join(parts)))
    for column, chance, place in ("closing", 0.05, len(parts)), ("opening", 0.1, 0):
        if column in catalog.lists and rng.random() < chance:
            parts.insert(place, choose(rng, draft.cast.fill(f"{{{column}}}")))
    return restyle(rng, " ".join(parts))


def _finish(rng: Random, sentence: str, draft: _Draft) -> str:
    text = agree(fill_text(choose(rng, draft.cast.fill(mark_articles(sentence))), draft.values))
    if _COMMAND.search(text):  # a choice such as [What is|Find] shares one question mark
        text = re.sub(r"(?<!= )\?$", ".", text)
    return text[0].upper() + text[1:] if re.match(r"[a-z]{2,}[ ,']|a [a-z]", text) else text


def _omit(rng: Random, draft: _Draft) -> _Draft:
    """Drops a sentence marked with ^, or makes a number vague.

    Dropping any other sentence could leave a shorter problem that has an answer.
    """
    # A condition, a function or a spare number might still fix the answer without the missing one.
    shown = NUMBER.findall(draft.cast.fill(draft.text))
    require(
        not re.search(r"[<>]|\w\(", draft.template) and set(shown) <= set(VARIABLE.findall(draft.template))
    )
    options = [
        (draft.text.replace(fact[0], ""), NUMBER.findall(fact[0]))
        for fact in re.finditer(r"(?:^|(?<=[~ ]))\^.*?\. ", draft.text)
    ] * 4
    filled = draft.cast.fill(draft.text)
    for pattern, marks, vague in (
        (_COUNT, "", "[some|several|a number of]"),
        (_PRICE, "$", "a certain amount"),
    ):
        options += [
            (choose(rng, draft.text.replace(f"{{{name}}}", vague)), [name])
            for name in pattern.findall(filled)
            if draft.values[name].mark == marks and f"{{{name}}}" in draft.text
        ]
    require(options)
    text, names = rng.choice(options)
    require(any(shown.count(name) == 1 and _matters(draft, name) for name in names))
    return replace(draft, text=text)


def _matters(draft: _Draft, name: str) -> bool:
    other = draft.values | {name: replace(draft.values[name], number=draft.values[name].number + 1)}
    with suppress(CalculatorError):
        return (
            len({answer_of(fill_equations(draft.template, values)) for values in (draft.values, other)}) > 1
        )
    return False
