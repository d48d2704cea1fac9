"""The first stage of a word problem's encoder: word vectors, or a pretrained Hugging Face encoder."""

from typing import Any

from torch import Tensor, nn

from lightning_calc.errors import InputError
from lightning_calc.model.hugging_face import SAFE_WEIGHTS, load_pretrained, locate, offline_transformers

_MAX_LAYERS = 1000


class WordVectors(nn.Module):
    def __init__(self, words: int, size: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(words, size)
        self.project = nn.Linear(size, width) if size != width else nn.Identity()

    def forward(self, subwords: Tensor, mask: Tensor) -> Tensor:
        return self.project(self.table(subwords))


class Pretrained(nn.Module):
    def __init__(self, encoder: Any, width: int, frozen_layers: int) -> None:
        super().__init__()
        self.encoder = encoder.train()
        for name, module in encoder.named_modules():
            if isinstance(module, nn.Dropout) and name.endswith("attention.self.dropout"):
                module.p = 0.0  # dropout on attention weights would rule out the fused kernel
        self.project = nn.Linear(encoder.config.hidden_size, width)
        self.norm = nn.LayerNorm(width)
        # Most subwords occur too rarely to tune, and no loss reaches the pooler.
        for unused in filter(None, (encoder.get_input_embeddings(), getattr(encoder, "pooler", None))):
            unused.requires_grad_(False)
        if frozen_layers:
            nn.ModuleList(_lower_parts(encoder, frozen_layers)).requires_grad_(False)

    @property
    def max_subwords(self) -> int:
        return getattr(self.encoder.config, "max_position_embeddings", 512) - 2  # RoBERTa reserves two

    def forward(self, subwords: Tensor, mask: Tensor) -> Tensor:
        return self.norm(
            self.project(self.encoder(input_ids=subwords, attention_mask=mask).last_hidden_state)
        )


def _lower_parts(encoder: Any, count: int) -> list[nn.Module]:
    """The parts that no layer above the lowest `count` uses."""
    layers = next(module for module in encoder.modules() if isinstance(module, nn.ModuleList))
    if groups := getattr(encoder.config, "num_hidden_groups", None):
        # ALBERT's list holds groups, each of which serves a run of layers.
        below = layers[: count * groups // encoder.config.num_hidden_layers]
        return [encoder.embeddings, encoder.encoder.embedding_hidden_mapping_in, *below]
    return [encoder.embeddings, *layers[:count]]


def download_encoder(name: str) -> tuple[nn.Module, str]:
    """The encoder with its weights, and its tokenizer as JSON. Only tensors are read from a `.bin` file."""
    folder, about = locate(name, None, (*SAFE_WEIGHTS, "pytorch_model.bin"))[0], f"the encoder {name}"
    tokenizer = load_pretrained("AutoTokenizer", folder, about)
    encoder = load_pretrained("AutoModel", folder, about, dtype="float32")
    if encoder.config.is_encoder_decoder:
        raise InputError(f"{name} is not an encoder alone; choose a model of BERT's kind")
    encoder.config.name_or_path = name
    return encoder, tokenizer.backend_tokenizer.to_str()


def rebuild_encoder(config: dict[str, Any]) -> nn.Module:
    """An encoder to load saved weights into. Needs no network."""
    # A stored model must not choose an implementation, which may be the name of code on the Hub.
    config = {key: value for key, value in config.items() if "implementation" not in key}
    with offline_transformers() as transformers:
        settings = transformers.AutoConfig.for_model(**config | {"chunk_size_feed_forward": 0})
        if getattr(settings, "num_hidden_layers", 0) > _MAX_LAYERS:  # Shared ones have no weights to count.
            raise InputError(f"the encoder has more than {_MAX_LAYERS} layers")
        return transformers.AutoModel.from_config(settings, trust_remote_code=False)
