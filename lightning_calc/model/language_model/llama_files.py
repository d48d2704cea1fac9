"""Reads a plain Llama's folder without transformers, whose import takes longer than an answer.

Transformers has defaults, old spellings and files that override each other. None of that is repeated here:
a folder that does not spell everything out, and in one way, is left to transformers.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from safetensors import safe_open
from torch import Tensor

from lightning_calc.formats.prompt import Prompt
from lightning_calc.model.hugging_face import import_extra
from lightning_calc.model.language_model.tokenizer import SubwordTokenizer
from lightning_calc.reading import read_json

_OVERRIDING_FILES = ("adapter_config.json", "added_tokens.json", "model.safetensors.index.json")
_USED = """model_type hidden_act hidden_size intermediate_size num_hidden_layers num_attention_heads head_dim
    num_key_value_heads vocab_size max_position_embeddings rms_norm_eps tie_word_embeddings rope_theta
    rope_parameters""".split()
_HARMLESS = """architectures attention_dropout bos_token_id eos_token_id pad_token_id initializer_range dtype
    torch_dtype is_llama_config pretraining_tp use_cache transformers_version transformers.js_config
    _name_or_path""".split()
_HARMLESS_FOR_TEXT = """tokenizer_class backend chat_template clean_up_tokenization_spaces model_max_length
    vocab_size errors padding_side is_local local_files_only""".split()
_SPECIAL_TOKENS = "bos_token eos_token pad_token unk_token".split()
_SPECIAL_LISTS = "additional_special_tokens extra_special_tokens".split()
_MOST_SUBWORDS = 100_000  # Transformers may rewrite the rules of a larger tokenizer.


class LlamaFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = read_json(folder / "config.json")
        self.rope = self.config.get("rope_parameters") or {"rope_theta": self.config["rope_theta"]}
        self.theta, self.eps = float(self.rope["rope_theta"]), float(self.config["rms_norm_eps"])
        self.context, self.heads = self.config["max_position_embeddings"], self.config["num_attention_heads"]
        self.key_heads = self.config.get("num_key_value_heads") or self.heads
        self.head_size = self.config.get("head_dim") or self.config["hidden_size"] // self.heads
        self.prefixes = [f"model.layers.{index}." for index in range(self.config["num_hidden_layers"])]
        self.output = "model.embed_tokens" if self.config["tie_word_embeddings"] else "lm_head"
        self.text: dict[str, Any] = read_json(folder / "tokenizer_config.json")
        self.splitter = import_extra("tokenizers").Tokenizer.from_file(str(folder / "tokenizer.json"))

    @classmethod
    def open(cls, folder: Path) -> "LlamaFiles | None":
        """None unless transformers is known to read the same network and tokenizer from the folder."""
        if any((folder / name).exists() for name in _OVERRIDING_FILES):
            return None
        with suppress(Exception):  # Transformers then has a default for what is missing, or names the damage.
            if (files := cls(folder))._has_plain_network() and files._has_plain_tokenizer():
                return files
        return None

    def weight(self, layer: str) -> Tensor:
        """The file is mapped anew each time, so that what has been read does not stay in memory."""
        with safe_open(self.folder / "model.safetensors", "pt") as file:
            return file.get_tensor(f"{layer}.weight")

    def shapes(self) -> dict[str, list[int]]:
        """Those of all weights that the network needs."""
        width, hidden = self.config["hidden_size"], self.config["intermediate_size"]
        queries, keys = self.heads * self.head_size, self.key_heads * self.head_size
        layer = {
            "input_layernorm": [width],
            "post_attention_layernorm": [width],
            "self_attn.q_proj": [queries, width],
            "self_attn.k_proj": [keys, width],
            "self_attn.v_proj": [keys, width],
            "self_attn.o_proj": [width, queries],
            "mlp.gate_proj": [hidden, width],
            "mlp.up_proj": [hidden, width],
            "mlp.down_proj": [width, hidden],
        }
        shapes = {name: [self.config["vocab_size"], width] for name in ("model.embed_tokens", self.output)}
        layers = {prefix + name: shape for prefix in self.prefixes for name, shape in layer.items()}
        return shapes | layers | {"model.norm": [width]}

    def tokenizer(self, prompt: Prompt) -> SubwordTokenizer:
        if self.text["tokenizer_class"] == "GPT2Tokenizer":  # Transformers does this, so training did too.
            self.splitter.pre_tokenizer = import_extra("tokenizers").pre_tokenizers.ByteLevel(False)
        names = self.text.get("bos_token"), self.text["eos_token"]
        begin, end = (name and self.splitter.token_to_id(name) for name in names)
        return SubwordTokenizer(self.splitter, begin, end, self.config["vocab_size"], prompt)

    def _has_plain_network(self) -> bool:
        with safe_open(self.folder / "model.safetensors", "pt") as file:
            stored = {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
        return (
            (self.config["model_type"], self.config["hidden_act"]) == ("llama", "silu")
            and not any(value for key, value in self.config.items() if key not in _USED + _HARMLESS)
            and self.rope.items() <= {("rope_type", "default"), ("rope_theta", self.theta)}
            and self.config.get("rope_theta", self.theta) == self.theta
            and stored == {f"{name}.weight": shape for name, shape in self.shapes().items()}
        )

    def _has_plain_tokenizer(self) -> bool:
        text, splitter, model = self.text, self.splitter, self.splitter.model
        added = splitter.get_added_tokens_decoder()
        listed = {int(key): token for key, token in text.get("added_tokens_decoder", {}).items()}
        named = [text.get(key) for key in _SPECIAL_TOKENS] + [
            t for k in _SPECIAL_LISTS for t in text.get(k, [])
        ]
        mapped = read_json(path) if (path := self.folder / "special_tokens_map.json").exists() else {}
        known = [*_HARMLESS_FOR_TEXT, *_SPECIAL_TOKENS, *_SPECIAL_LISTS, "added_tokens_decoder"]
        is_taken_whole = text["tokenizer_class"] in ("PreTrainedTokenizerFast", "TokenizersBackend")
        is_rebuilt_alike = (  # from its vocabulary and merges alone
            text["tokenizer_class"] == "GPT2Tokenizer"
            and all(text.get(key) for key in ("bos_token", "unk_token"))
            and (type(model).__name__, type(splitter.decoder).__name__) == ("BPE", "ByteLevel")
            and not (splitter.normalizer or model.dropout or model.unk_token or model.ignore_merges)
            and not (model.byte_fallback or model.continuing_subword_prefix or model.end_of_word_suffix)
        )
        return bool(
            (is_taken_whole or is_rebuilt_alike)
            and text["eos_token"]
            and splitter.get_vocab_size() <= _MOST_SUBWORDS
            and not any(value for key, value in text.items() if key not in known)
            and all(getattr(added[i], key) == value for i in listed for key, value in listed[i].items())
            and {*named} <= {None, *(token.content for token in added.values() if token.special)}
            and all(text.get(k) == (v["content"] if isinstance(v, dict) else v) for k, v in mapped.items())
        )
