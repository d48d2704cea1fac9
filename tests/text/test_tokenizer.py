from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_gen.probability import Probability
from lightning_calc.text.problem import Step, normalize
from lightning_calc.text.targets import decode_call, decode_results, decode_steps, encode_steps
from lightning_calc.text.tokenizer import CALL, UNKNOWN, Tokenizer

_rng = Random(0)
PROBLEMS = [Probability(reworded=0.5)(_rng, "train", index) for index in range(5000)]
WORDS = Tokenizer.fit(PROBLEMS, "words")
CHARACTERS = Tokenizer.fit(PROBLEMS, "characters")


def tokens(tokenizer, ids):
    return [tokenizer.tokens[token] for token in ids]


@pytest.mark.parametrize("word", ["is", "of", "and", "two", "when", "from", "letters"])
def test_letters_that_spell_a_word_stay_letters(word):
    question = f"What is prob of sequence {word} when two letters picked without replacement from {word}?"
    assert tokens(WORDS, WORDS.encode_question(question).ids) == [
        *["what", "is", "prob", "of", "sequence", *word, "when", "two", "letters", "picked"],
        *["without", "replacement", "from", *word, "?"],
    ]


def test_tokens_know_their_word():
    source = WORDS.encode_question("sequence abb 12")
    assert source.words[-4:] == [1, 1, 1, 2]


def test_case_and_spacing_do_not_matter_with_words():
    assert WORDS.encode_question(" GI\u200bVE\u00a0 prob {a:3} ?") == WORDS.encode_question(
        "give prob {a: 3}?"
    )


def test_text_cannot_name_a_special_token():
    ids = CHARACTERS.encode_question("<end>\n€").ids
    assert min(ids) == UNKNOWN and tokens(CHARACTERS, ids)[1:4] == ["e", "n", "d"]


def test_right_to_left_keeps_lines_and_results_in_order():
    target = encode_steps(CHARACTERS, [Step("12+3", "15"), Step("15")], "r2l")
    assert "".join(tokens(CHARACTERS, target.ids)) == "3+21<call>15\n51\n<end>"
    assert "".join("m" if chosen else "_" for chosen in target.loss_mask) == "mmmmm___mmmm"


_text = st.text("abP(),:+*/#0123456789", min_size=1, max_size=12)


@given(
    st.lists(st.builds(Step, _text, st.none() | st.fractions().map(str)), max_size=4),
    st.sampled_from([WORDS, CHARACTERS]),
    st.sampled_from(["l2r", "r2l"]),
)
def test_steps_and_calls_survive_encoding(steps, tokenizer, direction):
    ids = encode_steps(tokenizer, steps, direction).ids
    assert decode_steps(tokenizer, ids, direction) == steps
    calls = [step for step in steps if step.result]
    ends = [place + 1 for place, token in enumerate(ids) if token == CALL]
    for index, (call, end) in enumerate(zip(calls, ends, strict=True)):
        assert decode_call(tokenizer, ids[:end], direction) == call.text
        assert decode_results(tokenizer, ids[:end]) == tuple(step.result for step in calls[:index])


def test_raised_and_lowered_digits_do_not_join_a_number():
    assert normalize("15² + 101₂ + 2½") == "15^2 + 101_2 + 2 1⁄2"
