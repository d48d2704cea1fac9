"""Puts a draw into words: DeepMind's four templates, or the looser wording that people type."""

import string
from collections.abc import Callable
from random import Random

from data_gen.bags import Draw

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_TEMPLATES = (
    "{Draw}. What is prob of {event}?",
    "{Draw}. Give prob of {event}.",
    "What is prob of {event} when {draw}?",
    "Calculate prob of {event} when {draw}.",
)

_ASK = ("what is", "what is", "what's", "give", "calculate", "find", "compute", "determine", "")
_CHANCE = ("prob", "the prob", "probability", "the probability", "the probability", "the chance")
_TAKEN = ("picked", "picked", "drawn", "drawn", "chosen", "selected", "taken")
_TAKE = ("pick", "draw", "choose", "select", "take")
_TAKING = ("picking", "picking", "drawing", "getting", "choosing", "selecting", "obtaining")
_FROM = ("from",) * 6 + ("out of", "from the letters", "from the bag", "from a bag containing")
_HOLDS = ("a bag contains", "a bag holds", "a bag has", "a box contains the letters")


def deepmind(rng: Random, draw: Draw) -> str:
    size = _NUMBERS[len(draw.letters)]
    picked = f"{size} letters picked without replacement from {_bag(rng, draw)}"
    event = f"sequence {draw.letters}" if draw.ordered else f"picking {_counts(rng, draw, str)}"
    return rng.choice(_TEMPLATES).format(Draw=picked.capitalize(), draw=picked, event=event)


def reworded(rng: Random, draw: Draw) -> str:
    ask = f"{rng.choice(_ASK)} {rng.choice(_CHANCE)} of {_loose_event(rng, draw)}"
    source = f"{rng.choice(_FROM)} {_bag(rng, draw)}"
    stop, end = rng.choice("...,"), rng.choice(("?", ".", ""))
    layout = rng.random()
    if layout < 0.45:
        text = f"{_loose_draw(rng, draw, source)}{stop} {ask}{end}"
    elif layout < 0.9:
        text = f"{ask} {rng.choice(('when', 'when', 'if'))} {_loose_draw(rng, draw, source)}{end}"
    else:
        text = f"{rng.choice(_HOLDS)} {_bag(rng, draw)}. {_loose_draw(rng, draw, '')}{stop} {ask}{end}"
    return " ".join(text.split()).replace(" .", ".").replace(" ,", ",").capitalize()


def _loose_draw(rng: Random, draw: Draw, source: str) -> str:
    # Random letters stand for a number word that training never shows, such as "five".
    unknown = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 5)))
    count = len(draw.letters)
    size = rng.choice((_NUMBERS[count], _NUMBERS[count], str(count), unknown, unknown))
    manner = rng.choice(("", "", "", "at random ")) + "without replacement"
    rest = f"{manner} {source}" if rng.random() < 0.7 else f"{source} {manner}"
    if rng.random() < 0.2:
        return f"{rng.choice(('', 'you', 'we', 'i'))} {rng.choice(_TAKE)} {size} letters {rest}"
    verb = rng.choice(("", "", "are", "are", "are randomly"))
    return f"{size} letters {verb} {rng.choice(_TAKEN)} {rest}"


def _loose_event(rng: Random, draw: Draw) -> str:
    if draw.ordered:
        lead = rng.choice(("", "the", "the", f"{rng.choice(_TAKING)} the"))
        return f"{lead} sequence {draw.letters}"
    spell: Callable[[int], str] = str if rng.random() < 0.8 else _NUMBERS.__getitem__
    exactly = rng.choice(("",) * 7 + ("exactly",))
    return f"{rng.choice(_TAKING)} {exactly} {_counts(rng, draw, spell)}"


def _bag(rng: Random, draw: Draw) -> str:
    if rng.random() < 0.5:
        return "{" + ", ".join(f"{letter}: {count}" for letter, count in draw.bag.items()) + "}"
    letters = [letter for letter, count in draw.bag.items() for _ in range(count)]
    rng.shuffle(letters)
    return "".join(letters)


def _counts(rng: Random, draw: Draw, spell: Callable[[int], str]) -> str:
    terms = [f"{spell(count)} {letter}" for letter, count in draw.wanted.items()]
    rng.shuffle(terms)
    return " and ".join(filter(None, [", ".join(terms[:-1]), terms[-1]]))
