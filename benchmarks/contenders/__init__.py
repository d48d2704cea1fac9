"""What `make bench` times. Each function sets one contender up and returns its `Work`."""

from dataclasses import dataclass
from random import Random

THREADS = 2
VOCABULARY, QUESTION_TOKENS, WRITTEN_TOKENS = 200, 40, 40


@dataclass(frozen=True)
class Shape:
    width: int
    heads: int
    feedforward: int
    encoder_layers: int
    decoder_layers: int


SHAPES = {
    "small": Shape(64, 4, 192, 3, 2),
    "large": Shape(512, 8, 2048, 3, 3),
}  # quickstart's and paper/dolphin's


def random_questions(count: int) -> list[list[int]]:
    rng = Random(0)
    return [rng.choices(range(10, VOCABULARY), k=QUESTION_TOKENS) for _ in range(count)]
