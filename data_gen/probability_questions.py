"""Puts a draw into words with DeepMind's four templates."""

from collections.abc import Callable
from random import Random

from data_gen.bags import Draw

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_TEMPLATES = (
    "{Draw}. What is prob of {event}?",
    "{Draw}. Give prob of {event}.",
    "What is prob of {event} when {draw}?",
    "Calculate prob of {event} when {draw}.",
)


def deepmind(rng: Random, draw: Draw) -> str:
    size = NUMBERS[len(draw.letters)]
    picked = f"{size} letters picked without replacement from {write_bag(rng, draw)}"
    event = f"sequence {draw.letters}" if draw.ordered else f"picking {write_counts(rng, draw, str)}"
    return rng.choice(_TEMPLATES).format(Draw=picked.capitalize(), draw=picked, event=event)


def write_bag(rng: Random, draw: Draw) -> str:
    if rng.random() < 0.5:
        return "{" + ", ".join(f"{letter}: {count}" for letter, count in draw.bag.items()) + "}"
    letters = [letter for letter, count in draw.bag.items() for _ in range(count)]
    rng.shuffle(letters)
    return "".join(letters)


def write_counts(rng: Random, draw: Draw, spell: Callable[[int], str]) -> str:
    terms = [f"{spell(count)} {letter}" for letter, count in draw.wanted.items()]
    rng.shuffle(terms)
    return " and ".join(filter(None, [", ".join(terms[:-1]), terms[-1]]))
