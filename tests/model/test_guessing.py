import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import save_language_model

from lightning_calc.formats.prompt import Prompt
from lightning_calc.model.language_model import guessing
from lightning_calc.model.language_model.guesser import Guesser
from lightning_calc.model.language_model.guessing import Guessing
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.text.tokenizer import CALL, END, START, UNKNOWN


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return LlamaFiles(save_language_model("llama", tmp_path_factory.mktemp("llama"))).tokenizer(Prompt())


def begun(tokenizer, question, line):
    return [*tokenizer.encode_question(question).ids, START, *tokenizer.encode_line(line)]


@pytest.mark.parametrize("number", ["4817", "9052"])
def test_the_rest_of_a_number_is_copied_from_the_question(tokenizer, number):
    tokens = begun(tokenizer, f"What is 36 times {number}?", f"x=36*{number[:2]}")
    assert tokenizer.encode_line(number[2:]) in Guessing(tokenizer).guesses(tokens, 0.2)


@settings(max_examples=25, deadline=None)
@given(st.text("12 ab+=", min_size=1, max_size=20), st.text("12ab+=", max_size=20), st.floats(0.1, 0.9))
def test_guesses_form_a_small_tree_of_ordinary_tokens(tokenizer, question, line, least):
    found = Guessing(tokenizer).guesses(begun(tokenizer, question, line), least)
    assert all(guess[:-1] in [[], *found[:place]] for place, guess in enumerate(found))
    assert not {UNKNOWN, START, CALL, END} & {guess[-1] for guess in found}
    assert sum(len(guess) == 1 for guess in found) <= 1 / least


def test_following_a_text_gives_the_guesses_of_reading_it_anew(tokenizer):
    follower = Guessing(tokenizer)
    for line in "x", "x=3", "x=36*48", "y=4":
        tokens = begun(tokenizer, "What is 36 times 4817?", line)
        assert follower.guesses(tokens, 0.1) == Guessing(tokenizer).guesses(tokens, 0.1) != []


def test_only_the_end_of_a_long_text_is_kept(tokenizer, monkeypatch):
    monkeypatch.setattr(guessing, "_WINDOW", 16)
    follower = Guessing(tokenizer)
    for count in 1, 20:
        follower.guesses(begun(tokenizer, "What is 36 times 4817?", "12+" * count), 0.1)
    assert follower.states.size(1) == 16


@torch.no_grad()
def test_the_guesser_does_not_see_what_it_predicts():
    guesser, tokens = Guesser(list("abcde")).eval(), torch.randint(5, (1, 12))
    whole, short = guesser(tokens, tokens, 7)[0, 0], guesser(tokens[:, :8], tokens[:, :8], 7)[0, 0]
    torch.testing.assert_close(whole.softmax(0)[: len(short)], short.softmax(0))
