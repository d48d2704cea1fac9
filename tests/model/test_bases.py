"""Users' bases: `solve` runs the model that `fit` ran, or the base is refused in a line."""

import json
import re
import shutil
from pathlib import Path

import pytest
import torch
from conftest import solution_format
from safetensors.torch import load_file, save_file
from tiny_models import save_encoder, save_language_model

from lightning_calc import InputError
from lightning_calc.decoding.settings import Decoding
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.dual_decoder.words import download_encoder
from lightning_calc.model.language_model.llama import MergedLlama
from lightning_calc.model.language_model.network import LanguageModel

pytest.importorskip("peft")
transformers = pytest.importorskip("transformers")

QUESTIONS = ["Add 12 and 345.", "ADD É and <extra> 7 and 8 and 9."]
ABSENT = object()
PLAIN_TEXT = {"tokenizer_class": "GPT2Tokenizer", "bos_token": "<end>", "unk_token": "<end>"}
CHANGES = {
    "tied with its own head": {"config": {"tie_word_embeddings": True}},
    "theta outside": {"config": {"rope_parameters": {"rope_type": "default"}, "rope_theta": 50.0}},
    "scaled by type": {"config": {"rope_parameters": {"type": "linear", "factor": 4.0, "rope_theta": 1e4}}},
    "old scaling": {"config": {"rope_scaling": {"rope_type": "linear", "factor": 4.0}}},
    "another activation": {"config": {"hidden_act": "gelu"}},
    "defaults": {
        "config": dict.fromkeys(["rms_norm_eps", "max_position_embeddings", "rope_parameters"], ABSENT)
    },
    "fewer bits than stored": {"config": {"dtype": "bfloat16"}},
    "mapped tokens": {"special_tokens_map": {"bos_token": "A", "eos_token": "<end>"}},
    "normalizer": {"tokenizer": {"normalizer": {"type": "Lowercase"}}},
    "no bos": {"tokenizer_config": {"bos_token": ABSENT}},
    "a space in front": {"tokenizer_config": {"add_prefix_space": True}},
    "a further token": {"tokenizer_config": {"added_tokens_decoder": {"9999": {"content": "<extra>"}}}},
}


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """It has byte-level subwords, which transformers rebuilds as it does SmolLM2's."""
    folder = save_language_model("llama", tmp_path_factory.mktemp("llama"), subwords="gpt2")
    change(folder / "tokenizer_config.json", PLAIN_TEXT)
    return folder


def change(path, changes):
    found = (json.loads(path.read_text()) if path.exists() else {}) | changes
    path.write_text(json.dumps({key: value for key, value in found.items() if value is not ABSENT}))


def solved_alike(base, prompt="{question}"):
    """The network that `solve` opens, once it has found what the trained one finds."""
    options = {"base": str(base), "rank": 2}
    trained = Reasoner(
        LanguageModel(**options, prompt=prompt).eval(), solution_format("equations"), Decoding(2, 5), options
    )
    storage.export(trained, Path("model"))
    opened = storage.load("model", "32")
    for ours, theirs in zip(opened.solve(QUESTIONS), trained.solve(QUESTIONS), strict=True):
        assert [c.steps for c in ours.candidates] == [c.steps for c in theirs.candidates]
        assert [c.score for c in ours.candidates] == pytest.approx(
            [c.score for c in theirs.candidates], abs=1e-3
        )
    return opened.network


def test_a_plain_llama_takes_the_fast_path(llama):
    assert isinstance(solved_alike(llama), MergedLlama)


@pytest.mark.parametrize("name", CHANGES)
def test_solve_reads_a_folder_as_fit_does(llama, name):
    shutil.copytree(llama, "base")
    for file, changes in CHANGES[name].items():
        change(Path("base", f"{file}.json"), changes)
    solved_alike("base")


@pytest.mark.parametrize(
    "cut", [lambda weight: None, lambda weight: weight[:-1].clone()], ids=["gone", "short"]
)
def test_a_base_that_lacks_a_weight_is_refused(llama, cut):
    solved_alike(shutil.copytree(llama, "base"))
    save_encoder(Path("encoder"))
    for folder, name in ("base", "model.norm.weight"), ("encoder", "embeddings.LayerNorm.weight"):
        weights = load_file(f"{folder}/model.safetensors")
        weights[name] = cut(weights[name])
        save_file({k: v.clone() for k, v in weights.items() if v is not None}, "new", {"format": "pt"})
        Path("new").replace(f"{folder}/model.safetensors")
    for load in (
        lambda: LanguageModel("base"),
        lambda: storage.load("model", "auto"),
        lambda: download_encoder("encoder"),
    ):
        with pytest.raises(InputError, match=r"1 of its weights are missing .* such as .*orm.weight"):
            load()


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("{question}", "<end>Add <end>."),
        ("Q: {question}\nA:\n", "<end>Q: Add <end>.\nA:"),
        ("chat", "<end>user\nAdd <end>.<end>bot"),
    ],
)
def test_a_prompt_stands_around_the_question_in_training_and_solving(llama, prompt, text):
    shutil.copytree(llama, "base")
    Path("base/chat_template.jinja").write_text("<end>user\n{{ messages[0].content }}<end>bot{{ '\\n' }}")
    network = solved_alike("base", prompt=prompt)
    ids = network.subword_of[network.tokenizer.encode_question("Add <end>.").ids].tolist()
    assert transformers.AutoTokenizer.from_pretrained("base").decode(ids) == text
    assert ids.count(0) == text.count("<end>") - 1 and isinstance(network, MergedLlama)
    assert "".join(word.label for word in network.tokenizer.read_words("Add 12.")) == "Add12."


@pytest.mark.parametrize(
    ("prompt", "message"), [("chat", "no chat template"), ("Solve:", "holds {question} once")]
)
def test_a_prompt_that_cannot_hold_a_question_is_refused(llama, prompt, message):
    with pytest.raises(InputError, match=re.escape(message)):
        LanguageModel(str(llama), prompt=prompt)


def test_an_encoder_needs_no_pooler():
    save_encoder(Path("encoder"))
    transformers.BertModel.from_pretrained("encoder", add_pooling_layer=False).save_pretrained("encoder")
    assert download_encoder("encoder")[0].config.hidden_size == 16


def other_family(llama, kind, **settings):
    shutil.copytree(llama, "base")
    size = len(transformers.AutoTokenizer.from_pretrained("base"))
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.for_model(
        kind, **shape | {"vocab_size": size, "initializer_range": 0.2} | settings
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained("base")
    return "base"


def test_gemma_has_more_tokens_than_logits(llama):
    base = other_family(llama, "gemma3_text", num_key_value_heads=1, head_dim=8, sliding_window=4)
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    tokenizer.add_tokens(["<extra>"])
    tokenizer.save_pretrained(base)
    assert isinstance(solved_alike(base), LanguageModel)


@pytest.mark.parametrize("kind", ["mamba", "roberta", "bert"])
def test_a_base_that_cannot_be_searched_is_refused(llama, kind):
    with pytest.raises(InputError, match=r"^the language model base is no transformer that writes"):
        LanguageModel(other_family(llama, kind))


def test_a_moved_folder_is_named(llama):
    solved_alike(shutil.copytree(llama, "base"))
    shutil.move("base", "moved")
    with pytest.raises(InputError, match=r"there is no folder .*base; if the model has moved"):
        storage.load("model", "auto")
