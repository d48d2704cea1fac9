"""Draws of letters without replacement, from the bags of the `probability` data set."""

from functools import partial

from data_gen.bags import sample_draw
from data_gen.mathematics.draft import Draft, Module, Wording, wordings
from data_gen.probability_questions import NUMBERS, write_bag, write_counts

_PICKED = "letters picked without replacement from [{bag}]"


def _wordings(call: str, event: str) -> list[Wording]:
    asked = f"prob of {event} [{{wanted}}]"
    return wordings(
        **{
            call: (f"What is {asked} when [{{n}}] {_PICKED}?", f"Calculate {asked} when [{{n}}] {_PICKED}."),
            f"{call}from": (f"[{{N}}] {_PICKED}. What is {asked}?", f"[{{N}}] {_PICKED}. Give {asked}."),
        }
    )


_QUESTIONS = {False: _wordings("pick", "picking"), True: _wordings("sequence", "sequence")}


def _draw(ordered: bool, d: Draft) -> None:
    draw = sample_draw(d.rng, ordered, (2, 4), d.side)
    wanted, n = draw.letters if ordered else write_counts(d.rng, draw, str), NUMBERS[len(draw.letters)]
    bag = write_bag(d.rng, draw)
    d.say(_QUESTIONS[ordered], draw.probability, bag=bag, wanted=wanted, n=n, N=n.capitalize())


MODULES = {"swr_p_level_set": Module(partial(_draw, False)), "swr_p_sequence": Module(partial(_draw, True))}
