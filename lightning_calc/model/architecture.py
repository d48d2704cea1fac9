"""The settings that fix the shape of a network."""

from dataclasses import dataclass
from typing import Literal

from lightning_calc.errors import InputError
from lightning_calc.text.targets import Direction


@dataclass(frozen=True)
class Architecture:
    """The defaults are the base transformer of Vaswani et al., with two decoders.

    Args:
        width: Size of a token's vector.
        heads: Attention heads in a layer.
        feedforward: Hidden size of the feed-forward layers.
        encoder_layers: Layers in the encoder, on top of a pretrained one's own.
        decoder_layers: Layers in each decoder.
        decoders: Which decoders exist.
        dropout: Dropout on embeddings and on each layer's output.
        norm: Layer norm after each residual sum, or before each layer.
        positions: Sinusoids added to embeddings, or rotary positions in self-attention.
        word_positions: The letters of a spelled word share one position, which hides their order.
        counting_head: Give each token a learnt count of the tokens like it in its word.
        pointer: Write a number by pointing at a token of the question. The encoder and decoders then
            see all numbers as one token, so they cannot learn which values are usual.
        copy_head: Show a decoder, at each step, the next token of a span whose start it picks.
        zero_init: Start each layer's output projection at zero.
        word_vectors: Size of a word problem's word vectors, if they are to be projected to `width`.
        pretrained: A Hugging Face encoder, by name or folder, to read word problems with.
        frozen_layers: How many of its lower layers are not tuned, which makes a step faster. Weights
            that a higher layer shares, as in ALBERT, are still tuned.
    """

    width: int = 512
    heads: int = 8
    feedforward: int = 2048
    encoder_layers: int = 6
    decoder_layers: int = 6
    decoders: Literal["both", "l2r", "r2l"] = "both"
    dropout: float = 0.1
    norm: Literal["post", "pre"] = "post"
    positions: Literal["sinusoid", "rotary"] = "sinusoid"
    word_positions: bool = False
    counting_head: bool = False
    pointer: bool = False
    copy_head: bool = False
    zero_init: bool = False
    word_vectors: int | None = None
    pretrained: str | None = None
    frozen_layers: int = 0

    def __post_init__(self) -> None:
        sizes = self.width, self.heads, self.feedforward, self.decoder_layers
        if min(sizes) < 1 or self.encoder_layers < (0 if self.pretrained else 1):
            raise InputError("architecture: sizes and layer counts must be at least 1")
        if self.width % (2 * self.heads):
            raise InputError("architecture: width must be a multiple of twice the heads")
        if not 0 <= self.dropout < 1:
            raise InputError("architecture: dropout must be at least 0 and below 1")

    @property
    def directions(self) -> tuple[Direction, ...]:
        return ("l2r", "r2l") if self.decoders == "both" else (self.decoders,)
