"""Makes the network that a fit starts from."""

from collections.abc import Sequence
from pathlib import Path

from lightning_calc.errors import InputError
from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.glove import load_glove
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.dual_decoder.words import WordVectors, download_encoder
from lightning_calc.text.problem import Problem
from lightning_calc.text.tokenizer import Tokenizer, Units


def new_network(
    units: Units, shape: Architecture, problems: Sequence[Problem], glove: str | None
) -> tuple[Transformer, Tokenizer]:
    if units != "word_problems":
        tokenizer = Tokenizer.fit(problems, units, joined_signs=not shape.copy_head)
        return Transformer(shape, tokenizer.vocabulary), tokenizer
    if shape.pretrained:
        encoder, splitter = download_encoder(shape.pretrained)
        tokenizer = WordTokenizer(pretrained=splitter)
        return Transformer(shape, tokenizer.vocabulary, encoder), tokenizer
    # Without GloVe, a word of one problem could only serve to memorise that problem.
    tokenizer = WordTokenizer.from_problems(problems, least=1 if glove else 2)
    network = Transformer(shape, tokenizer.vocabulary)
    if glove:
        assert isinstance(network.words, WordVectors)
        if not (path := Path(glove).expanduser()).is_file():
            raise InputError(f"{path}: no such file; put GloVe there, or pass --model.glove PATH or null")
        found = load_glove(path, tokenizer.words, network.words.table.weight)
        print(f"GloVe has {found:,} of the {len(tokenizer.words):,} words")
    return network, tokenizer
