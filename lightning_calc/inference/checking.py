"""Finds what is wrong with a stored model as it is opened, so that nothing fails later, in a search."""

import math
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from torch import Tensor, nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from lightning_calc.decoding.settings import Decoding
from lightning_calc.errors import InputError
from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.inference.model import Model
from lightning_calc.inference.reasoner import MISFIT, Reasoner
from lightning_calc.model import BACKBONES, DEFAULT_BACKBONE
from lightning_calc.model.architecture import Architecture
from lightning_calc.text.tokenizer import SPECIALS, Tokenizer


def check_description(description: Mapping[str, Any]) -> None:
    _check_types(Decoding, description["decoding"], "decoding")
    _check_types(Architecture, description.get("architecture") or {}, "architecture")


@contextmanager
def sizes_within(description: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Iterator[None]:
    """Stops a network that outgrows its stored weights while it is built, before it fills the memory."""
    backbone, options = BACKBONES.resolve(description["backbone"])
    name, thread = BACKBONES.name_of(backbone), threading.get_ident()
    stored = sum(tensor.numel() for tensor in weights.values())
    longest = max((size for tensor in weights.values() for size in tensor.shape), default=0)
    if name == "language_model" and options.get("rank", 0) > longest:
        raise InputError(MISFIT)
    # Another backbone may have weights that it does not store. Layers also make some that they then replace.
    room = 3 * stored if name in (DEFAULT_BACKBONE, "span_pointer") else math.inf

    def count(module: nn.Module, key: str, parameter: Tensor) -> None:
        nonlocal room
        if threading.get_ident() == thread and (room := room - parameter.numel()) < 0:
            raise InputError(MISFIT)

    with register_module_parameter_registration_hook(count):
        yield


def check_model(model: Model) -> None:
    for place, part in ("task", model.format.task), ("tool", model.format.tool):
        if is_dataclass(part):
            _check_types(type(part), {f.name: getattr(part, f.name) for f in fields(part)}, place)
    if isinstance(model, Reasoner):
        _check_tokenizer(model, model.tokenizer)


def _check_tokenizer(reasoner: Reasoner, tokenizer: Tokenizer) -> None:
    if tokenizer.units not in reasoner.format.units:
        raise InputError(f"its format does not work with the units {str(tokenizer.units)[:50]!r}")
    if type(tokenizer) in (Tokenizer, WordTokenizer):
        _check_tokens(tokenizer)
    if isinstance(tokenizer, WordTokenizer):
        _try_encoder(reasoner, tokenizer)


def _check_tokens(tokenizer: Tokenizer) -> None:
    tokens = tokenizer.tokens
    needed = WordTokenizer().tokens if isinstance(tokenizer, WordTokenizer) else [*SPECIALS, *"0123456789"]
    if not all(isinstance(token, str) and token for token in tokens):
        raise InputError("each of the tokenizer's tokens must be text")
    if tuple(tokens[: len(SPECIALS)]) != SPECIALS or not set(needed) <= set(tokens):
        raise InputError("the tokenizer lacks some of its tokens")


def _try_encoder(reasoner: Reasoner, tokenizer: WordTokenizer) -> None:
    """A pretrained encoder has many settings of its own, and only using it shows whether they agree."""
    if not tokenizer.pretrained:
        if len(tokenizer.words) < 3 or not all(isinstance(word, str) for word in tokenizer.words):
            raise InputError("the tokenizer's words must be a list of text")
        return
    reasoner.network.eval()
    replace(reasoner, decoding=Decoding(max_tokens=1)).solve(["Add 1 and 2."])


def _check_types(cls: type, values: Mapping[str, Any], place: str) -> None:
    for field in fields(cls):
        if field.name in values and not _fits(value := values[field.name], field.type):
            raise InputError(f"{place}.{field.name} cannot be {repr(value)[:50]}")


def _fits(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is tuple and ... not in parts:
        return isinstance(value, list | tuple) and len(value) == len(parts) and all(map(_fits, value, parts))
    if kind is float:
        return isinstance(value, int | float) and math.isfinite(value)
    return type(value) is kind if kind in (int, bool, str, NoneType) else True
