"""The layers of layers.py as ONNX graphs, with their weights as constants."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from torch import Tensor, nn

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.cpu import int8_weight
from lightning_calc.model.dual_decoder.attention import CrossAttention, SelfAttention
from lightning_calc.model.dual_decoder.layers import EncoderLayer, FeedForward, Residual
from lightning_calc.model.graph import Graph, Session
from lightning_calc.text.targets import Direction

if TYPE_CHECKING:
    from lightning_calc.model.dual_decoder.network import Decoder, Encoder, Transformer


class LayerGraph(Graph):
    """Makes one session. Vectors are [B, T, width], and in a step T is 1.

    With rotary positions, `positions` [B, T] or [1] picks each token's row of `cosines` and `sines`.
    """

    def __init__(self, architecture: Architecture, int8: bool, threads: int) -> None:
        super().__init__(threads)
        self.width, self.heads, self.int8 = architecture.width, architecture.heads, int8
        self.is_rotary = architecture.positions == "rotary"

    def encoder(self, encoder: "Encoder") -> Session:
        x, bias, rotation = self.input("x"), self.input("bias"), self._rotation()
        for layer in cast(list[EncoderLayer], encoder.layers):
            first, second = cast(list[Residual], layer.residuals)
            x = self._around(first, x, partial(self._self_attention, layer.attention, rotation, bias))
            x = self._around(second, x, partial(self._feedforward, layer.feedforward))
        return self.session(self._norm(encoder.norm, x))

    def contexts(self, decoder: "Decoder") -> Session:
        """From the encoder's states to each layer's keys and values."""
        x, outputs = self.input("x"), []
        for layer in decoder.stack:
            weights = layer.cross_attention.key_value.weight.chunk(2)
            outputs += [self._split_heads(self._linear(x, weight)) for weight in weights]
        return self.session(*outputs)

    def step(self, network: "Transformer", direction: Direction) -> Session:
        """From each row's newest token to the decoder's output, the logits and each layer's keys and values.

        A beam is reordered without copying these: `ancestors` [questions, beam, capacity] says which of
        a question's rows holds each place of a row's past.
        """
        decoder, rotation, pasts = network.decoder(direction), self._rotation(), cast(list[str], [])
        search = [self.input(name, "int32") for name in ("time", "beam", "ancestors")]
        table = self.constant(network.vectors(torch.arange(network.embedding.num_embeddings)))
        x = self.add("Add", self.add("Gather", table, self.input("ids", "int64")), self.input("shown"))
        if not self.is_rotary:
            x = self.add("Add", x, self.add("Gather", self.input("offsets"), "time"))
        by_question = self.input("by_question", "int64")  # the shape [questions, beam, width]
        for index, layer in enumerate(decoder.stack):
            first, second, third = cast(list[Residual], layer.residuals)
            past = [self.input(f"past_{name}{index}") for name in ("keys", "values")]
            context = [self.input(f"{name}{index}") for name in ("keys", "values", "bias")]
            attention = partial(self._incremental, layer.attention, rotation, past + search, pasts)
            x = self._around(first, x, attention)
            cross_attention = partial(self._cross_attention, layer.cross_attention, context, by_question)
            x = self._around(second, x, cross_attention)
            x = self._around(third, x, partial(self._feedforward, layer.feedforward))
        x = self._norm(decoder.norm, x)
        return self.session(x, self.add("MatMul", x, self.constant(network.output_weight.T)), *pasts)

    def _around(self, residual: Residual, x: str, layer: Callable[[str], str]) -> str:
        if residual.pre_norm:
            return self.add("Add", x, layer(self._norm(residual.norm, x)))
        return self._norm(residual.norm, x, layer(x))

    def _norm(self, norm: nn.Module, *terms: str) -> str:
        """Of one term, or of the sum of two."""
        if not isinstance(norm, nn.LayerNorm):
            return terms[0]
        operator = "LayerNormalization" if len(terms) == 1 else "com.microsoft.SkipLayerNormalization"
        weight, bias = self.constant(norm.weight), self.constant(norm.bias)
        return self.add(operator, *terms, weight, bias, epsilon=norm.eps)

    def _feedforward(self, layer: FeedForward, x: str) -> str:
        return self._linear(self.add("Relu", self._linear(x, layer.up.weight)), layer.out.weight)

    def _self_attention(self, layer: SelfAttention, rotation: list[str], bias: str, x: str) -> str:
        queries, keys, values = self._projected(layer, rotation, x)
        return self._linear(self._attend(queries, keys, values, bias), layer.out.weight)

    def _incremental(
        self, layer: SelfAttention, rotation: list[str], state: list[str], pasts: list[str], x: str
    ) -> str:
        operator = "com.microsoft.DecoderMaskedMultiHeadAttention"
        inputs = [*self._projected(layer, rotation, x), "", "", *state]
        attended, *past = self.add_many(
            3, operator, *inputs, num_heads=self.heads, past_present_share_buffer=1
        )
        pasts += past
        return self._linear(attended, layer.out.weight)

    def _cross_attention(self, layer: CrossAttention, context: list[str], by_question: str, x: str) -> str:
        """A question's consecutive rows become its queries."""
        queries = self.add("Reshape", self._linear(x, layer.query.weight), by_question)
        attended = self.add("Reshape", self._attend(queries, *context), self.constant([-1, 1, self.width]))
        return self._linear(attended, layer.out.weight)

    def _projected(self, layer: SelfAttention, rotation: list[str], x: str) -> list[str]:
        """Queries, keys and values."""
        parts = [self._linear(x, weight) for weight in (*layer.query_key.weight.chunk(2), layer.value.weight)]
        if rotation:
            rotary = "com.microsoft.RotaryEmbedding"
            parts[:2] = [self.add(rotary, part, *rotation, interleaved=1) for part in parts[:2]]
        return parts

    def _rotation(self) -> list[str]:
        """Declares the inputs of rotary positions, if the network has them."""
        if not self.is_rotary:
            return []
        return [self.input("positions", "int64"), self.input("cosines"), self.input("sines")]

    def _split_heads(self, x: str) -> str:
        """[B, T, width] -> [B, heads, T, size]"""
        split = self.add("Reshape", x, self.constant([0, 0, self.heads, -1]))
        return self.add("Transpose", split, perm=(0, 2, 1, 3))

    def _attend(self, queries: str, keys: str, values: str, bias: str) -> str:
        """`bias` is [B, heads or 1, T, S]. The heads of the keys and values may be split already."""
        inputs = queries, keys, values, "", "", bias
        return self.add("com.microsoft.MultiHeadAttention", *inputs, num_heads=self.heads)

    def _linear(self, x: str, weight: Tensor) -> str:
        """In 8 bits, each token and each output has its own scale."""
        if not self.int8:
            return self.add("MatMul", x, self.constant(weight.T))
        integers, scales = int8_weight([weight.detach()])
        unit, zero = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        largest = self.add("ReduceMax", self.add("Abs", x), self.constant([-1]))
        sizes = self.add("Add", largest, self.constant(np.array(1e-30, np.float32)))
        rounded = self.add("QuantizeLinear", self.add("Div", x, sizes), unit, zero)
        operands = self.constant(integers.T), unit, self.constant(scales[:, 0])
        product = self.add("com.microsoft.MatMulIntegerToFloat", rounded, *operands, zero)
        return self.add("Mul", product, sizes)
