"""A causal language model that reads the question, a line break, and then its own solution."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from inspect import signature
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from lightning_calc.errors import InputError
from lightning_calc.model.backbone import Backbone, NetworkSettings
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.cpu import can_multiply_int8, is_mixed
from lightning_calc.model.hugging_face import import_extra, import_transformers, locate
from lightning_calc.model.language_model.frozen import FrozenLinear, freeze_linears
from lightning_calc.model.language_model.llama import MergedLlama
from lightning_calc.model.language_model.subwords import SubwordModel, overview
from lightning_calc.model.language_model.tokenizer import SubwordTokenizer
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import END, PAD


class LanguageModel(SubwordModel):
    """Only the weights that are tuned are stored. The rest come from the base, at the same revision.

    Args:
        base: A Hugging Face id or a folder, with safetensors weights.
        revision: A branch, tag or commit of that id.
        rank: The rank of the LoRA adapter on every linear layer. With 0, all weights are tuned instead.
        alpha: The adapter's output is scaled by `alpha / rank`.
        dropout: The dropout on the adapter's input.
    """

    def __init__(
        self,
        base: str = "HuggingFaceTB/SmolLM2-360M-Instruct",
        revision: str | None = None,
        rank: int = 16,
        alpha: float = 32,
        dropout: float = 0.0,
    ) -> None:
        if rank < 0 or alpha <= 0 or not 0 <= dropout < 1:
            raise InputError("language_model: rank must be at least 0, alpha above 0, and dropout below 1")
        folder, self.base, self.revision = locate(base, revision)
        transformers = import_transformers()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model = transformers.AutoModelForCausalLM.from_pretrained(
                folder, trust_remote_code=False, use_safetensors=True, dtype="float32"
            )
        except Exception as error:  # a damaged file raises its own library's kind of error
            raise InputError(f"cannot load the language model {base}: {str(error).splitlines()[0]}") from None
        subwords = SubwordTokenizer(
            tokenizer.backend_tokenizer, tokenizer.bos_token_id, tokenizer.eos_token_id
        )
        super().__init__(subwords, getattr(model.config, "max_position_embeddings", 2048))
        self.model = model.train()
        if rank:
            peft = import_extra("peft")
            freeze_linears(model.base_model)  # not the output layer, whose errors would be in the logits
            lora = peft.LoraConfig(
                r=rank, lora_alpha=alpha, lora_dropout=dropout, target_modules="all-linear"
            )
            peft.inject_adapter_in_model(lora, model)
        self.register_state_dict_post_hook(_keep_only_tuned)
        self.register_load_state_dict_pre_hook(_fill_in_the_rest)

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        return cls(**options)

    @classmethod
    def restore(cls, description: Mapping[str, Any], **options: Any) -> Self:
        return cls(**_with_base(description, options))

    @classmethod
    def for_solving(
        cls, description: Mapping[str, Any], weights: Mapping[str, Tensor], exact: bool, **options: Any
    ) -> Backbone | None:
        given = signature(cls).bind(**_with_base(description, options))
        given.apply_defaults()
        base, revision, rank, alpha, _ = given.args
        folder, int8 = locate(base, revision)[0], can_multiply_int8() and not exact
        return MergedLlama.open(folder, weights, rank, alpha, int8)

    def describe(self) -> dict[str, Any]:
        return {"base": {"base": self.base, "revision": self.revision}, **super().describe()}

    def round_frozen(self, rounded: bool) -> None:
        for layer in self.modules():
            if isinstance(layer, FrozenLinear):
                layer.rounded = rounded

    def pretrained_parameters(self) -> Iterable[nn.Parameter]:
        return (parameter for name, parameter in self.named_parameters() if ".lora_" not in name)

    def decode(self, direction: Direction, ids: Tensor, memory: Questions) -> Tensor:
        """Each solution is moved up to its question, so that a batch of equal lengths has no padding."""
        questions = memory.ids.repeat_interleave(len(ids) // len(memory.ids), dim=0)
        tokens = torch.cat([questions, ids], dim=1)
        padding = (tokens == PAD) | (tokens == END)
        length = int((~padding).sum(1).max())
        tokens = tokens.gather(1, padding.int().argsort(dim=1, stable=True))[:, :length]
        places = (questions != PAD).sum(1, keepdim=True) + torch.arange(ids.size(1), device=ids.device)
        # On such short texts, the backward pass of the CPU's fused attention is slow in bfloat16.
        with sdpa_kernel(SDPBackend.MATH) if is_mixed(self.device) else nullcontext():
            return self.run(tokens, places.clamp(max=length - 1), use_cache=False).logits

    def start(
        self, direction: Direction, memory: Questions, questions: int, width: int, capacity: int
    ) -> "_Cache":
        return _Cache(self, memory.ids, width)

    def run(self, tokens: Tensor, places: Tensor, **inputs: Any) -> Any:
        """The model's output for our `tokens`, with our logits at the `places` [rows, T] and nowhere else."""

        def select(head: nn.Module, states: tuple[Tensor]) -> Tensor:
            return states[0].take_along_dim(places[..., None], dim=1)

        positions = inputs.pop("position_ids", torch.arange(tokens.size(1), device=tokens.device)[None])
        inputs["position_ids"] = positions.clamp(0, self.context - 1)
        with self.model.get_output_embeddings().register_forward_pre_hook(select):
            output = self.model(input_ids=self.subword_of[tokens], **inputs)
        output.logits = self.own_logits(output.logits)
        return output

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        tokens = torch.cat([questions.ids, Targets.pad([target]).inputs.to(self.device)], dim=1)
        usual, start = self.model.config._attn_implementation, questions.ids.size(1)
        self.model.set_attn_implementation("eager")  # the fused kernel does not return its weights
        try:
            layers = self.run(tokens, tokens[:, :1] * 0, output_attentions=True).attentions
        finally:
            self.model.set_attn_implementation(usual)
        return overview(layers, start)


class _Cache:
    """Questions are padded on the left, and read once however many rows each has."""

    def __init__(self, network: LanguageModel, questions: Tensor, width: int) -> None:
        self.network, self.width, self.past = network, width, None
        self.questions = questions.gather(1, (questions != PAD).int().argsort(dim=1, stable=True))
        self.mask = self.questions != PAD
        # Transformers renamed this argument within the range of versions that we support.
        self.key = "cache" if "cache" in signature(network.model.forward).parameters else "past_key_values"

    def step(self, ids: Tensor) -> Tensor:
        first = self.past is None  # all of a question's rows then hold just the start token
        tokens = torch.cat([self.questions, ids[:: self.width, None]], dim=1) if first else ids[:, None]
        self.mask = nn.functional.pad(self.mask, (0, 1), value=True)
        output = self.network.run(
            tokens,
            torch.full_like(tokens[:, :1], tokens.size(1) - 1),
            attention_mask=self.mask,
            position_ids=self.mask.cumsum(1)[:, -tokens.size(1) :] - 1,
            **{self.key: self.past},
            use_cache=True,
        )
        self.past, rows = output[self.key], torch.arange(len(ids), device=ids.device)
        if first:
            self._reorder(rows // self.width)
        return output.logits[rows // self.width if first else rows, 0]

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self._reorder(torch.arange(len(self.mask), device=sources.device).index_copy(0, targets, sources))

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self._reorder(rows)

    def _reorder(self, rows: Tensor) -> None:
        assert self.past is not None
        self.past.reorder_cache(rows)
        self.mask = self.mask[rows]


def _with_base(description: Mapping[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """A folder in the options wins over the stored base, which lets a user say where it has moved."""
    is_folder = "base" in options and Path(options["base"]).expanduser().is_dir()
    return options if is_folder else options | description["base"]


def _tuned(network: nn.Module) -> set[str]:
    """This goes by name, since `freeze` changes `requires_grad`. A tied weight counts once."""
    names = [name for name, _ in network.named_parameters()]
    return {name for name in names if ".lora_" in name} or set(names)


def _keep_only_tuned(network: nn.Module, weights: dict[str, Tensor], prefix: str, _: Any) -> None:
    tuned = _tuned(network)
    for name in [name for name in weights if name.startswith(prefix)]:
        if name.removeprefix(prefix) not in tuned:
            del weights[name]


def _fill_in_the_rest(network: LanguageModel, weights: dict[str, Tensor], prefix: str, *_: Any) -> None:
    """Strict loading then misses only tuned weights. A tied weight takes the stored value of its twin."""
    own = network.model.state_dict(prefix=f"{prefix}model.", keep_vars=True)
    tuned = {own[prefix + name]: prefix + name for name in _tuned(network)}
    for name, tensor in own.items():
        if tensor not in tuned:
            weights[name] = tensor.detach()
        elif tuned[tensor] in weights:
            weights[name] = weights[tuned[tensor]]
