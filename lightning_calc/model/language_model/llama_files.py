"""Reads a plain Llama's folder without transformers, whose import takes longer than an answer."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open
from torch import Tensor

from lightning_calc.model.hugging_face import import_extra
from lightning_calc.model.language_model.tokenizer import SubwordTokenizer
from lightning_calc.reading import read_json

_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_VARIANTS = ("attention_bias", "mlp_bias", "rope_scaling", "quantization_config")
_TOKENIZERS = ("GPT2Tokenizer", "PreTrainedTokenizerFast", "TokenizersBackend")


class LlamaFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = read_json(folder / "config.json")
        self.rope: Mapping[str, Any] = self.config.get("rope_parameters") or self.config
        self.text: dict[str, Any] = read_json(folder / "tokenizer_config.json")

    @classmethod
    def open(cls, folder: Path) -> "LlamaFiles | None":
        """None for any other architecture, any variant of this one, and weights in several files."""
        if not all((folder / name).is_file() for name in _FILES):
            return None
        files = cls(folder)
        is_plain = (
            (files.config.get("model_type"), files.config.get("hidden_act")) == ("llama", "silu")
            and not any(map(files.config.get, _VARIANTS))
            and files.rope.get("rope_type", "default") == "default"
            and files.text.get("tokenizer_class") in _TOKENIZERS
            and isinstance(files.text.get("eos_token"), str)
            and isinstance(files.text.get("bos_token"), str | None)
        )
        return files if is_plain else None

    def weight(self, layer: str) -> Tensor:
        """The file is mapped anew each time, so that what has been read does not stay in memory."""
        with safe_open(self.folder / "model.safetensors", "pt") as file:
            return file.get_tensor(f"{layer}.weight")

    def tokenizer(self) -> SubwordTokenizer:
        tokenizers = import_extra("tokenizers")
        splitter = tokenizers.Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        if self.text["tokenizer_class"] == "GPT2Tokenizer":  # Transformers does this, so training did too.
            spaced = self.text.get("add_prefix_space", False)
            splitter.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=spaced)
        begin, end = self.text.get("bos_token"), self.text["eos_token"]
        return SubwordTokenizer(splitter, begin and splitter.token_to_id(begin), splitter.token_to_id(end))
