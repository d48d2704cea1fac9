"""DeepMind's swr_p_level_set and swr_p_sequence problems, with their steps."""

from dataclasses import dataclass
from random import Random

from data_gen import bags, probability_questions
from data_gen.probability_steps import STYLES
from lightning_calc.text.problem import Problem

_SPLITS: dict[str, tuple[tuple[int, int], bags.Side]] = {  # the range of draws, and which bags
    "train": ((2, 4), "train"),
    "validation": ((2, 4), "train"),
    "interpolation": ((2, 4), "test"),
    "extrapolation": ((5, 5), "any"),
}


@dataclass(frozen=True)
class Probability:
    """`reworded` and `wide` are shares of train and validation. The test splits are always DeepMind's."""

    steps: str = "per-letter"
    reworded: float = 0.0
    wide: float = 0.0

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        draws, side = _SPLITS[split]
        wide = side == "train" and rng.random() < self.wide
        reworded = side == "train" and rng.random() < self.reworded
        ordered = index % 2 == 1
        draw = bags.sample_draw(rng, ordered, draws, side, bags.WIDE if wide else bags.DEEPMIND)
        wording = probability_questions.reworded if reworded else probability_questions.deepmind
        group = "swr_p_sequence" if ordered else "swr_p_level_set"
        return Problem(wording(rng, draw), str(draw.probability), STYLES[self.steps](draw), group)
