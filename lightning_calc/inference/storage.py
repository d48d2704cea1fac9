"""Opens bundled models, exported folders and checkpoints, and writes exported folders."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from lightning_calc.errors import InputError, check_format
from lightning_calc.files import check_replaceable, read_json, replacing, write_json
from lightning_calc.formats.equations.tokenizer import tokenizer_from_dict
from lightning_calc.inference.reasoner import Decoding, Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.dual_decoder.words import Pretrained, rebuild_encoder
from lightning_calc.text.scope import Scope

FORMAT_VERSION = 1  # of a model's description, which checkpoints and exported folders share
CHECKPOINT_KEY = "lightning_calc"

_BUNDLED = Path(__file__).parents[1] / "bundled"
_DESCRIPTION = "model.json"
_WEIGHTS = "model.safetensors"


def load(model: str | Path) -> Reasoner:
    """`model` is a bundled model's name, an exported folder, a checkpoint or a run's folder."""
    bundled = sorted(path.parent.name for path in _BUNDLED.glob(f"*/{_DESCRIPTION}"))
    path = _BUNDLED / model if model in bundled else Path(model).expanduser()
    path = checkpoint_in(path, "best")
    if path.is_file():
        checkpoint = read_checkpoint(path)
        return _build(checkpoint[CHECKPOINT_KEY], checkpoint.get("state_dict", {}), path)
    if not (path / _DESCRIPTION).is_file():
        raise InputError(
            f"{model}: not a checkpoint, an exported folder or a bundled model ({', '.join(bundled)})"
        )
    description = read_json(path / _DESCRIPTION)
    check_format(description.get("format_version"), FORMAT_VERSION, path)
    try:
        weights = safetensors.torch.load((path / _WEIGHTS).read_bytes())
    except SafetensorError:
        raise InputError(f"{path / _WEIGHTS}: damaged or cut short") from None
    return _build(description, weights, path)


def export(reasoner: Reasoner, folder: Path) -> None:
    check_replaceable(folder, {_DESCRIPTION, _WEIGHTS}, "an exported model")
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / _WEIGHTS).write_bytes(safetensors.torch.save(reasoner.network.state_dict()))
        write_json(draft / _DESCRIPTION, describe(reasoner))


def describe(reasoner: Reasoner) -> dict[str, Any]:
    """Everything but the weights, as plain data."""
    words = reasoner.network.words
    encoder = (
        json.loads(words.encoder.config.to_json_string(use_diff=False))
        if isinstance(words, Pretrained)
        else None
    )
    return {
        "format_version": FORMAT_VERSION,
        "architecture": asdict(reasoner.network.shape),
        "decoding": asdict(reasoner.decoding),
        "scope": asdict(reasoner.scope) if reasoner.scope else None,
        "encoder": encoder,
        "tokenizer": reasoner.tokenizer.to_dict(),
    }


def restore(
    description: Mapping[str, Any], weights: Mapping[str, Tensor], shape: Architecture, decoding: Decoding
) -> Reasoner:
    """A stored model under the given settings, which may differ from its own where the weights allow."""
    tokenizer = tokenizer_from_dict(description["tokenizer"])
    encoder = rebuild_encoder(description["encoder"]) if description.get("encoder") else None
    network = Transformer(shape, tokenizer.vocabulary, encoder)
    try:
        network.load_state_dict({name.removeprefix("network."): tensor for name, tensor in weights.items()})
    except RuntimeError:
        raise InputError("the stored weights do not fit the model's architecture") from None
    scope = Scope(**description["scope"]) if description.get("scope") else None
    return Reasoner(network, tokenizer, decoding, scope)


def checkpoint_in(path: Path, name: str) -> Path:
    """A run's folder stands for its `best` or `last` checkpoint."""
    return path / "checkpoints" / f"{name}.ckpt" if (path / "checkpoints").is_dir() else path


def read_checkpoint(path: Path) -> dict[str, Any]:
    """Reads tensors and plain data only, so a checkpoint cannot run code."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            checkpoint = torch.load(file, map_location="cpu", weights_only=True)
        except Exception:  # torch raises many kinds on a damaged file
            raise InputError(f"{path}: not a checkpoint, or damaged or cut short") from None
    if not isinstance(checkpoint, dict) or not isinstance(checkpoint.get(CHECKPOINT_KEY), dict):
        raise InputError(f"{path}: not a lightning-calc checkpoint")
    check_format(checkpoint[CHECKPOINT_KEY].get("format_version"), FORMAT_VERSION, path)
    return checkpoint


def _build(description: Mapping[str, Any], weights: Mapping[str, Tensor], place: Path) -> Reasoner:
    try:
        shape, decoding = Architecture(**description["architecture"]), Decoding(**description["decoding"])
        reasoner = restore(description, weights, shape, decoding)
    except (KeyError, TypeError) as error:
        raise InputError(f"{place}: the model's description is damaged ({error})") from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    reasoner.network.eval()
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise InputError(f"{place}: the weights are not all finite; did training diverge?")
    return reasoner
