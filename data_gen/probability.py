"""DeepMind's swr_p_level_set and swr_p_sequence problems, with their steps."""

import math
from dataclasses import dataclass, field, replace
from random import Random

from data_gen import bags, probability_clauses, probability_questions
from data_gen.probability_steps import STYLES
from data_gen.sets import Generated
from lightning_calc.arguments import share
from lightning_calc.text.problem import Problem

_SPLITS: dict[str, tuple[tuple[int, int], bags.Side]] = {  # the range of draws, and which bags
    "train": ((2, 4), "train"),
    "validation": ((2, 4), "train"),
    "interpolation": ((2, 4), "test"),
    "extrapolation": ((5, 5), "any"),
}
_DRAWS = range(2, 11)
_LONG_SHARE = 0.6  # of the wide problems, which may have any of those numbers of draws
_ANY_ORDER_SHARE = 0.5  # With fewer reworded problems, a model is not trusted with their wordings.
_BAG_SIZES = range(5, 41, 5)
_STEPS = {"choices": STYLES, "help": "how solutions are written"}


@dataclass(frozen=True)
class Probability:
    """`reworded` and `wide` are shares of train and validation. The test splits are always DeepMind's."""

    steps: str = field(default="per-letter", metadata=_STEPS)
    reworded: float = field(default=0.0, metadata={"type": share, "help": "share in looser wording"})
    wide: float = field(default=0.0, metadata={"type": share, "help": "share with more letters and draws"})

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        draws, side = _SPLITS[split]
        wide = side == "train" and rng.random() < self.wide
        reworded = side == "train" and rng.random() < self.reworded
        ordered = index % 2 == 1
        if wide and rng.random() < _LONG_SHARE:
            draws = (_DRAWS[0], _DRAWS[-1])
        draw = bags.sample_draw(rng, ordered, draws, side, bags.WIDE if wide else bags.DEEPMIND)
        question = (probability_clauses.any_order if reworded else probability_questions.deepmind)(rng, draw)
        group = "swr_p_sequence" if ordered else "swr_p_level_set"
        return Problem(question, str(draw.probability), STYLES[self.steps](draw), group)

    @property
    def scope(self) -> dict[str, object]:
        limits = bags.WIDE if self.wide else bags.DEEPMIND
        return {
            "task": "probability",
            "terms": _DRAWS[-1],
            "letters": limits.total,
            "kinds": max(limits.distinct),
        } | ({"any_order": True} if self.reworded >= _ANY_ORDER_SHARE else {})


@dataclass(frozen=True)
class Longer:
    """A group for each number of draws, or for each size of bag. No answer is 0 or 1, which are easy."""

    steps: str = field(default="per-letter", metadata=_STEPS)

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        limits = replace(bags.DEEPMIND, distinct=(2, 3, 4, 5, 6), trivial=0, outcomes=math.inf)
        sizes = _DRAWS if split == "draws" else _BAG_SIZES
        size, ordered = sizes[index // 2 % len(sizes)], index % 2 == 1
        if split == "draws":
            draw = bags.sample_draw(rng, ordered, (size, size), "any", limits)
        else:
            limits = replace(limits, least=size, total=size, per_distinct=size)
            draw = bags.sample_draw(rng, ordered, (2, 4), "any", limits)
        question = probability_questions.deepmind(rng, draw)
        return Problem(question, str(draw.probability), STYLES[self.steps](draw), f"{size:02}")


def _counts(train: int) -> dict[str, int]:
    return dict.fromkeys(_SPLITS, 2000) | {"train": train}


_VARIED = Probability(reworded=0.85, wide=0.4), _counts(128_000)
SETS = {
    "probability": Generated("DeepMind's questions with per-letter steps", Probability(), _counts(400_000)),
    "probability-varied": Generated(
        "the same with many wordings, larger bags and more draws, for the bundled model", *_VARIED
    ),
    "probability-reworded": Generated("another name for probability-varied", *_VARIED),
    "probability-article": Generated("the article's steps", Probability("article"), _counts(400_000)),
    "probability-paper": Generated(
        "the article's steps and size", Probability("article"), _counts(2_000_000)
    ),
    "probability-answers": Generated("answers without steps", Probability("answer-only"), _counts(400_000)),
    "probability-longer": Generated(
        "2 to 10 draws and bags of up to 40 letters, for comparing designs",
        Longer(),
        {"draws": 200 * len(_DRAWS), "bags": 200 * len(_BAG_SIZES)},
    ),
}
