"""Orders a problem's sentences, adds irrelevant ones and joins clauses. Blanks are still unfilled here."""

import re
from random import Random

from data_gen.school.catalog import WordList

_PERSON = re.compile(r"{(name|he|him|his)(\d?)}")
_POINTS_BACK = re.compile(
    r"\b(it|its|they|them|their|this|that|these|those|each|then|other|both|so|now|if|one|rest|same)\b", re.I
)
# Only plain statements can follow "if", and these are the ways in which they start.
_STATEMENT = re.compile(
    r"(?:(?:A|An|The|There|Each|Every|One|I|We|My|Our|It|Its|They|Their|You)\b|{(?:name|he|his)\d?})"
    r"(?!.*\b(?:if|but|so|because|when)\b)[^,:;?]*[^.,]\.$"
)


def sentences(text: str) -> tuple[list[str], str]:
    """The facts and the question, which starts at the first question mark's sentence or is the last one."""
    parts = re.split(r"(?<=[.?]) ", text)
    start = next((i for i, part in enumerate(parts) if part.endswith("?")), len(parts) - 1)
    return parts[:start], " ".join(parts[start:])


def add_aside(rng: Random, facts: list[str], question: str, story: str, asides: WordList) -> list[str]:
    """Adds an irrelevant sentence that suits the question, unless the story could make it matter."""
    aside, needs, bars = rng.choice([row for row in asides.rows if re.search(row[1], question)])
    stranger = "{name}" in aside and "{name}" not in " ".join(facts)
    if stranger or re.search(rf"\b(?:{bars})", story, re.I):
        return facts
    # An aside must not come between a pronoun and what it stands for.
    if re.search(r"\b(it|its|they|them|their|this|that)\b", question, re.I) or rng.random() < 0.3:
        return [aside, *facts] if needs == "." else facts
    return [*facts, aside]


def arrange(rng: Random, facts: list[str], question: str) -> list[str]:
    plain = 1 <= len(facts) <= 2 and all(map(_STATEMENT.match, facts))
    plain = plain and not re.search(r"[.?] |\b[Ii]f\b|,", question)
    stands_alone = len(question.split()) > 4 and not _POINTS_BACK.search(question)
    clauses = " and ".join(_lower(fact[:-1]) for fact in facts)
    roll = rng.random()
    if plain and roll < 0.14:
        parts = [f"{rng.choice(['If'] * 6 + ['Given that'])} {clauses}, {_lower(question)}"]
    elif plain and stands_alone and roll < 0.26:
        parts = [f"{question[:-1]} {rng.choice(['if'] * 6 + ['given that'])} {clauses}{question[-1]}"]
    elif plain and roll < 0.29:
        parts = [f"{rng.choice(['Suppose', 'Say', 'Suppose that', 'Assume'])} {clauses}.", question]
    elif plain and len(facts) == 2 and roll < 0.36:
        parts = [f"{facts[0][:-1]}{rng.choice([', and', ' and', ';'])} {_lower(facts[1])}", question]
    elif facts and stands_alone and roll > 0.95:
        parts = [question, *facts]
    elif (
        len(facts) > 1
        and _STATEMENT.match(facts[-1])
        and 0.8 < roll < 0.93
        and " if " not in question.lower()
    ):
        parts = [*facts[:-1], f"If {_lower(facts[-1][:-1])}, {_lower(question)}".replace(", if ", " and ")]
    else:
        parts = [*facts, question]
    return parts


def name_first(parts: list[str]) -> list[str]:
    """Whatever the order became, a person's first mention is by name, and a number's is "a number"."""
    seen: set[str] = set()

    def mention(match: re.Match[str]) -> str:
        form, label = match.groups()
        if label in seen:
            return match[0]
        seen.add(label)
        return f"{{name{label}}}" + ("'s" if form == "his" else "")

    text = _PERSON.sub(mention, "\n".join(parts))
    return text.replace("{num}", "{a_number}", 1).split("\n")


def _lower(sentence: str) -> str:
    return sentence if re.match(r"I\b|[A-Z]{2}|[B-Z]\b", sentence) else sentence[0].lower() + sentence[1:]
