"""Puts a draw into words: DeepMind's four templates, or the looser wording that people type."""

import re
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

_ASK = "what is|what is|what is|what's|give|calculate|find|compute|determine|work out|tell me|".split("|")
_CHANCE = ("prob", "the prob", "probability", *["the probability"] * 3, "the chance", "the likelihood")
_TAKEN = ("picked", "picked", "drawn", "drawn", "chosen", "selected", "taken", "sampled")
_TAKE = ("pick", "draw", "choose", "select", "take")
_TAKING = ("picking", "picking", "drawing", "getting", "choosing", "selecting", "obtaining")
_CONTAINERS = "the letters|the bag|the string|the word|the set|a bag containing|a bag of".split("|")
_FROM = ("from",) * 12 + ("out of", *(f"from {container}" for container in _CONTAINERS))
_HOLDS = ("a bag contains", "a bag holds", "a bag has", "a box contains the letters")
_MANNER = ("without replacement",) * 12 + (
    "without replacing",
    "without replacing them",
    "( no replacement )",
)


def deepmind(rng: Random, draw: Draw) -> str:
    size = NUMBERS[len(draw.letters)]
    picked = f"{size} letters picked without replacement from {write_bag(rng, draw)}"
    event = f"sequence {draw.letters}" if draw.ordered else f"picking {write_counts(rng, draw, str)}"
    return rng.choice(_TEMPLATES).format(Draw=picked.capitalize(), draw=picked, event=event)


def reworded(rng: Random, draw: Draw) -> str:
    ask = _loose_ask(rng, draw)
    source = f"{rng.choice(_FROM)} {write_bag(rng, draw)}"
    stop, end = rng.choice("...,"), rng.choice(("?", ".", ""))
    layout = rng.random()
    if layout < 0.45:
        opening = rng.choice(("",) * 6 + ("if", "when", "suppose"))
        text = f"{opening} {_loose_draw(rng, draw, source)}{stop} {ask}{end}"
    elif layout < 0.9:
        link = rng.choice(("when", "when", "when", "if", "given that"))
        text = f"{ask} {link} {_loose_draw(rng, draw, source)}{end}"
    else:
        text = f"{rng.choice(_HOLDS)} {write_bag(rng, draw)}. {_loose_draw(rng, draw, '')}{stop} {ask}{end}"
    return (
        " ".join(text.split())
        .replace(" .", ".")
        .replace(" ,", ",")
        .replace("( ", "(")
        .replace(" )", ")")
        .capitalize()
    )


def _loose_draw(rng: Random, draw: Draw, source: str) -> str:
    count = len(draw.letters)
    size = rng.choice((NUMBERS[count], NUMBERS[count], str(count)))
    manner = rng.choice(("",) * 6 + ("at random ", "randomly ", "at random, ")) + rng.choice(_MANNER)
    rest = f"{manner} {source}" if rng.random() < 0.7 else f"{source} {manner}"
    if rng.random() < 0.2:
        return (
            f"{rng.choice(('', 'you', 'we', 'i', 'we randomly'))} {rng.choice(_TAKE)} {size} letters {rest}"
        )
    verb = rng.choice(("", "", "are", "are", "are", "were", "are randomly"))
    return f"{size} letters {verb} {rng.choice(_TAKEN)} {rest}"


def _loose_ask(rng: Random, draw: Draw) -> str:
    event, layout = _loose_event(rng, draw), rng.random()
    if layout < 0.05:
        return f"how likely is it to {rng.choice((*_TAKE, 'get'))} {event}"
    ask = f"{rng.choice(('',) * 19 + ('please',))} {rng.choice(_ASK)} {rng.choice(_CHANCE)}"
    if layout < 0.12:
        return f"{ask} that {rng.choice(('you', 'we', 'i'))} {rng.choice((*_TAKE, 'get'))} {event}"
    if layout < 0.17:
        return f"{ask} that {event} {'is' if draw.ordered else 'are'} {rng.choice(_TAKEN)}"
    bare = rng.random() < (0.7 if draw.ordered else 0.1)
    return f"{ask} of {'' if bare else rng.choice(_TAKING)} {event}"


def _loose_event(rng: Random, draw: Draw) -> str:
    if draw.ordered:
        quote = rng.choice(("",) * 9 + ('"',))
        return f"{rng.choice(('', 'the', 'the'))} sequence {quote}{draw.letters}{quote}"
    spell: Callable[[int], str] = str if rng.random() < 0.65 else NUMBERS.__getitem__
    counts = write_counts(rng, draw, spell)
    if rng.random() < 0.1:
        counts = re.sub(r"\b((?:[2-9]|two|three|four) \w)\b", r"\1's", counts)
    last = rng.choice((" and",) * 8 + (", and", ","))
    return f"{rng.choice(('',) * 7 + ('exactly',))} {counts.replace(' and', last)}"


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
