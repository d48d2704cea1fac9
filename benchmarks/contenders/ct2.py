"""CTranslate2 on a plain transformer with random weights."""

import sys
import tempfile
from typing import Any

import numpy as np
from timing import Work

from contenders import SHAPES, THREADS, VOCABULARY, WRITTEN_TOKENS, Shape, random_questions

sys.modules |= {"torch": None, "transformers": None}  # its converters would load them, and add to its memory
import ctranslate2  # noqa: E402

_RANDOM = np.random.default_rng(0)


def decoding(shape: str, batch: int, beam: int, threads: int = THREADS) -> Work:
    tokens = ["<unk>", "<s>", "</s>", *map(str, range(3, VOCABULARY))]
    spec = _spec(SHAPES[shape])
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        translator = ctranslate2.Translator(folder, compute_type="float32", intra_threads=threads)
    questions = [list(map(str, ids)) for ids in random_questions(batch)]
    length = {"min_decoding_length": WRITTEN_TOKENS, "max_decoding_length": WRITTEN_TOKENS}

    def run() -> None:
        results = translator.translate_batch(questions, beam_size=beam, **length)
        assert len(results[0].hypotheses[0]) == WRITTEN_TOKENS

    return Work(run)


def _spec(size: Shape) -> Any:
    layers, width = (size.encoder_layers, size.decoder_layers), size.width
    spec = ctranslate2.specs.TransformerSpec.from_config(layers, size.heads, pre_norm=False)
    table = _matrix(VOCABULARY, width)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = (
        table
    )
    for layer in (*spec.encoder.layer, *spec.decoder.layer):
        layer.ffn.linear_0.weight = _matrix(size.feedforward, width)
        layer.ffn.linear_1.weight = _matrix(width, size.feedforward)
        _set_norm(layer.ffn, width)
        _set_attention(layer.self_attention, width, fused=(3, 1))
    for layer in spec.decoder.layer:
        _set_attention(layer.attention, width, fused=(1, 2, 1))
    return spec


def _set_attention(block: Any, width: int, fused: tuple[int, ...]) -> None:
    for linear, projections in zip(block.linear, fused, strict=True):
        linear.weight = _matrix(projections * width, width)
    _set_norm(block, width)


def _set_norm(block: Any, width: int) -> None:
    block.layer_norm.gamma, block.layer_norm.beta = np.ones(width, np.float32), np.zeros(width, np.float32)


def _matrix(rows: int, columns: int) -> np.ndarray:
    return _RANDOM.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)
