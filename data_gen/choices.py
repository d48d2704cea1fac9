"""Templates of wordings, in which `[a|b|]` stands for one of its parts."""

import re
from random import Random

_CHOICE = re.compile(r"\[([^][]*)\]")


def choose(rng: Random, template: str) -> str:
    """Makes every choice, the innermost first, and tidies the spaces."""
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), template)
    return re.sub(r" (?=[,.?;:!])", "", " ".join(template.split()))
