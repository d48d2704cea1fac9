"""Puts a draw into words with the bag, the number of draws, the manner and the event in every order."""

import re
from collections.abc import Callable
from random import Random

from data_gen.bags import Draw
from data_gen.choices import choose
from data_gen.probability_questions import NUMBERS, write_bag, write_counts

_TAKE = "[pick|pick|draw|draw|choose|select|take|sample|pull|remove]"
_TAKES = "[picks|draws|chooses|selects|takes]"
_TAKEN = "[picked|picked|picked|drawn|drawn|chosen|selected|taken|sampled|pulled|removed]"
_TAKING = "[picking|picking|drawing|choosing|selecting|taking|sampling]"
_WHO = "[you|we|i]"
_HOLDER = "[a bag|a bag|the bag|a box|the box|a jar|a hat|an urn]"
_RANDOM = "[||||||at random|randomly|uniformly at random|one at a time|one by one|one after another|in turn]"
_ASK = (
    "[|||||||please|now|then|so] "
    "[what is|what is|what is|what's|what would be|give|give me|calculate|find|compute|determine|work out"
    "|evaluate|state|tell me|can you find|could you tell me|i need|i want to know|] "
    "[prob|the prob|probability|the probability|the probability|the probability|the chance|the likelihood"
    "|the exact probability]"
)
_ASKS = f"[{_ASK}|{_ASK}|{_ASK}|{_ASK}|{_ASK}|{_ASK}|what are the chances]"
_GETTING = f"[||{_TAKING}|{_TAKING}|getting|obtaining|seeing|ending up with]"
_GET = f"[{_TAKE}|get|get|obtain|see|end up with]"
_LIKELY = "how [likely|likely|probable] is"
_QUESTIONS = (
    *[f"{_ASKS} of {_GETTING} EVENT"] * 8,
    f"{_ASKS} [that|that|] {_WHO} [|||will] {_GET} EVENT",
    f"{_ASKS} [to {_GET}|for] EVENT",
    f"{_ASKS} that EVENT [is|are] {_TAKEN}",
    f"{_ASKS} that [they are|the result is|the outcome is] EVENT",
    f"{_LIKELY} [|it to {_GET}|it that {_WHO} {_GET}] EVENT",
    f"{_LIKELY} [|it to {_GET}] EVENT",
    f"[||{_TAKING}] EVENT",
)
_DRAWS = (
    *[f"SIZE letters [||are|are|are|were|are randomly|have been|will be] {_TAKEN}"] * 4,
    f"{_WHO} [|||randomly] {_TAKE} SIZE [|||random] letters",
    f"[{_TAKE}|{_TAKE}|{_TAKING}|[someone|she|he] {_TAKES}] SIZE [|||random] letters",
)
_SOURCE = (
    "[from|from|from|from|out of] [||||||||the letters|the letters of|the letters in|the string|the word"
    "|the set|the multiset|the collection|the bag"
    f"|{_HOLDER} [of|with|containing|holding] [||the letters]] BAG"
)
_BAG_SENTENCE = (
    f"[{_HOLDER} [contains|contains|holds|has] [|the letters]|{_HOLDER} [contains|has] [|the letters]"
    f"|{_WHO} have [|the letters]|the letters are|the bag is|[consider|given] the [letters|string|word]] BAG"
)
_MANNER = (
    "[without replacement|without replacement|without replacement|without replacement|without replacement"
    "|without replacing [|them]|without [putting them back|returning them|being replaced]"
    "|[with|and with] no replacement|(no replacement)|(without replacement)|and not [replaced|put back]]"
)
_MANNER_SENTENCE = "[there is no replacement|no replacement|[they|the letters] are not [replaced|put back]]"


def any_order(rng: Random, draw: Draw) -> str:
    # The bag and the manner each go with the draw, with the event, in front, or into a sentence of their own.
    places: dict[str, list[str]] = {"draw": [], "event": [], "front": [], "apart": []}
    for phrase, sentence in rng.sample([(_SOURCE, _BAG_SENTENCE), (_MANNER, _MANNER_SENTENCE)], 2):
        [place] = rng.choices(list(places), (11, 3, 2, 4 if phrase == _SOURCE else 1))
        places[place].append(sentence if place == "apart" else phrase)
    sentences = _sentences(rng, " ".join(places["draw"]), " ".join(places["event"]))
    for phrase in places["front"]:
        at = rng.randrange(len(sentences))
        sentences[at] = f"{phrase}[,|,|] {sentences[at]}"
    for sentence in places["apart"]:
        sentences.insert(rng.choice((0, rng.randint(0, len(sentences)))), sentence)
    text = "".join(f"{sentence}{_stop(sentence)} " for sentence in sentences)
    text = choose(rng, text.replace("EVENT", _event(rng, draw)))
    count, quote = len(draw.letters), rng.choice(("",) * 7 + ('"',))
    bag = write_bag(rng, draw)
    text = text.replace("SIZE", rng.choice((NUMBERS[count], NUMBERS[count], str(count))))
    text = text.replace("BAG", bag if "{" in bag else f"{quote}{bag}{quote}")
    return re.sub(r"(?:^|[.?] )[a-z]", lambda start: start[0].upper(), text)


def _sentences(rng: Random, with_draw: str, with_event: str) -> list[str]:
    how = f"{_RANDOM}[|||||,] {with_draw}" if with_draw else _RANDOM
    draw, question = f"{rng.choice(_DRAWS)} {how}", f"{rng.choice(_QUESTIONS)} {with_event}"
    result = f"[are|are|give|form|make|will be|turn out to be] EVENT {with_event}"
    layouts = (
        (6, [f"[|||||suppose|suppose that|assume|imagine] {draw}", question]),
        (2, [question, draw]),
        (2, [f"[if|when] {draw}[,|,|] {question}"]),
        (5, [f"{question}[||||,] [when|when|when|if|if|given that|assuming|after|where|] {draw}"]),
        (2, [f"[{_ASKS}|{_ASKS}|{_LIKELY} it] that SIZE letters {_TAKEN} {how} {result}"]),
        (1, [f"{question} [in|with] SIZE [draws|picks] {with_draw}"]),
        (1, [f"{question} {with_draw}"]),  # The event alone says how many letters are picked.
    )
    return rng.choices([sentences for _, sentences in layouts], [weight for weight, _ in layouts])[0]


def _stop(sentence: str) -> str:
    return "[?|?|.|]" if "EVENT" in sentence else "[.|.|.|.|.|.|,|;|:|]"


def _event(rng: Random, draw: Draw) -> str:
    if draw.ordered:
        quote = rng.choice(("",) * 7 + ('"',))
        return f"[||the|the|the exact] sequence {quote}{draw.letters}{quote} [|||||||||in that order]"
    digits = rng.random() < 0.65 or max(draw.wanted.values()) > 4  # Higher counts are too rare as words.
    spell: Callable[[int], str] = str if digits else NUMBERS.__getitem__
    counts = write_counts(rng, draw, spell)
    if rng.random() < 0.15:
        counts = re.sub(r"\b((?:[2-9]|two|three|four) \w)\b", r"\1's", counts)
    counts = counts.replace(" and", "[ and| and| and| and| and|, and|,]")
    return f"[|||||exactly] {counts} [|||||||||in any order]"
