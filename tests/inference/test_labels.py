import pytest
from conftest import ROOT, attention_of
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import save_language_model

from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.formats.prompt import Prompt
from lightning_calc.inference import storage
from lightning_calc.model.language_model.tokenizer import SubwordTokenizer

QUESTION = "Add Zoé's 1,250 quinces and 23."
WORDS = ["Add", "Zoé", "'", "s", "1,250", "quinces", "and", "23", "."]


@pytest.mark.parametrize("name", ["equations", "pretrained"])
def test_a_word_problems_map_has_its_words_and_numbers(name):
    if name == "pretrained":
        pytest.importorskip("transformers")
    found = attention_of(storage.load(ROOT / "tests/fixtures/v1" / name / "model"), QUESTION)
    slots = {"1,250": "1,250 (N1)", "23": "23 (N2)"}
    assert [word for word in found.read if word not in ("[CLS]", "[SEP]")] == [slots.get(w, w) for w in WORDS]
    assert set(slots.values()) <= set(found.written)
    assert found.views["layer 1"].sum(1).tolist() == pytest.approx([1] * len(found.written), abs=1e-4)


@pytest.mark.parametrize("family", ["gpt2", "llama"])
def test_a_language_models_subwords_are_joined_into_words(family):
    transformers = pytest.importorskip("transformers")
    theirs = transformers.AutoTokenizer.from_pretrained(save_language_model(family, "base"))
    tokenizer = SubwordTokenizer(
        theirs.backend_tokenizer, theirs.bos_token_id, theirs.eos_token_id, len(theirs), Prompt()
    )
    words = tokenizer.read_words(QUESTION)
    assert [word.label for word in words] == WORDS
    places = [place for word in words for place in word.tokens]
    assert places == list(range(1, len(tokenizer.encode_question(QUESTION).ids)))


@given(st.lists(st.sampled_from([*"aİß中 ,.-/%$½²07", " two ", "twenty five"]), min_size=1).map("".join))
def test_every_token_belongs_to_one_word(question):
    tokenizer = WordTokenizer()
    words = tokenizer.read_words(question)
    assert [p for word in words for p in word.tokens] == list(
        range(len(tokenizer.encode_question(question).ids))
    )
