import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_gen.mathematics.splits import MODULES, Mathematics
from lightning_calc import FORMATS, TASKS, TOOLS, Problem, Step
from lightning_calc.formats.spans.pointers import pieces, to_call, to_pointers
from lightning_calc.formats.spans.tokenizer import SpanTokenizer
from lightning_calc.symbolic.errors import CalculatorError

FORMAT = FORMATS["spans"](TASKS["exact"](), TOOLS["symbolic"]())
EXAMPLES = {
    "Subtract -10 from 5.93.": ["deduct(-10, 5.93)"],
    "What is 3 times 4?": ["multiply(3, 4)"],
    "What is 1/2 + 3*4?": ["value(1/2 + 3*4)"],
    "Let a = 1 + 2. Is a prime?": ["let(a = 1 + 2)", "isprime(a)"],
    "Factor x*x - 1.": ["factor(x*x - 1)"],
    "Convert 2 weeks to days.": ["convert(2, weeks, days)"],
    "Convert 2 years to months.": ["convert(2, years, months)"],
}


@pytest.fixture(scope="module")
def tokenizer():
    """It is stored and read again, as in an exported model."""
    problems = [Problem(question, "", list(map(Step, calls))) for question, calls in EXAMPLES.items()]
    stored = json.dumps(SpanTokenizer.from_problems(FORMAT.targets(problems)).to_dict())
    return SpanTokenizer(**json.loads(stored))


@pytest.mark.parametrize(
    ("question", "call", "line"),
    [
        ("Subtract -10 from 5.93.", "deduct(-10, 5.93)", "deduct( [1 2] [4 4]"),
        ("Sort 3, 1, 2.", "ascending(3, 1, 2)", "ascending( [1 5]"),
        ("Give 7 g in tonnes", "value(convert(7, g, tonnes))", "value( convert( [1 1] [2 2] [4 4]"),
        ("Add 12 and 1.", "add(12, 1)", "add( [1 1] [3 3]"),
    ],
)
def test_a_call_and_its_pointers_stand_for_each_other(question, call, line):
    assert to_pointers(question, [call]) == [line]
    assert to_call(question, line) == call


@pytest.mark.parametrize(
    ("question", "call"),
    [
        ("Subtract 1 from 5.", "subtract(5, 1)"),
        ("Add 12 and 3.", "add(1, 3)"),
        ("Is 3 a factor of a?", "divides(3, a)"),
        ("Add 1 and 2.", "1+2"),
        ("Add 1 and 2.", "add(1, 2)*2"),
        ("Add 1 and 2.", "add(1, 2"),
    ],
)
def test_a_call_that_pointers_cannot_write_is_not_trained_on(question, call):
    assert FORMAT.targets([Problem(question, "", [Step(call)])]) == []


def test_pointers_write_the_generated_steps_of_every_module():
    rng = Random(0)
    problems = [Mathematics()(rng, "train", index) for index in range(10 * len(MODULES))]
    targets = {problem.question: problem for problem in FORMAT.targets(problems)}
    assert len(targets) > 0.99 * len(problems)
    tokenizer = SpanTokenizer.from_problems(list(targets.values()))
    for problem in (problem for problem in problems if problem.question in targets):
        lines = [
            tokenizer.decode_line(tokenizer.encode_line(s.text)) for s in targets[problem.question].steps
        ]
        assert [to_call(problem.question, line) for line in lines] == [step.text for step in problem.steps]
        assert FORMAT.refusal(problem.question, tokenizer) is None


@given(st.lists(st.sampled_from(["add(", "value(", "[1", "[3", "1]", "3]", "9]", "what"]), max_size=6))
def test_any_line_gives_an_answer_or_a_status(parts):
    steps, answer, status = FORMAT.finish("Add 1 and 2.", [Step(" ".join(parts))])
    assert len(steps) == 1 and (status == "ok") == (answer is not None)


@pytest.mark.parametrize("line", ["add( [3 1]", "add( [1 4]", "[1 1]", "add( [1", "add( 1] [1"])
def test_a_line_that_is_no_call_is_a_syntax_error(line):
    with pytest.raises(CalculatorError, match="no call with spans"):
        to_call("Add 1 and 2.", line)


def test_the_tool_runs_the_lines_in_order_and_stops_at_an_error():
    lines = [Step("let( [1 5]"), Step("isprime( [8 8]")]
    steps, answer, status = FORMAT.finish("Let a = 1 + 2. Is a prime?", lines)
    assert (list(map(str, steps)), answer, status) == (
        ["let(a = 1 + 2)=a: 3", "isprime(a)=True"],
        "True",
        "ok",
    )
    steps, answer, status = FORMAT.finish("Let a = 1 / 0. Is a prime?", lines)
    assert (len(steps), answer, status) == (1, None, "division_by_zero")


def test_the_network_sees_no_number_letter_or_unit(tokenizer):
    def ids(question):
        return tokenizer.encode_question(question).ids

    assert ids("Let a = 1 + 2.") == ids("let z = 98765432109876543210 + 0.5")
    assert ids("Convert 2 weeks to days.") == ids("Convert 2 hours to ms.") != ids("Convert 2 years to days.")


@given(question=st.text(max_size=40) | st.text("Is prime?.Let a=1+2*(", max_size=40))
def test_each_piece_of_any_text_has_one_token(tokenizer, question):
    count = len(pieces(question)) + 1
    assert len(tokenizer.encode_question(question).ids) == len(tokenizer.read_words(question)) == count
    assert len(tokenizer.read(question)) == count


@pytest.mark.parametrize(
    "question",
    [
        "what is 0.5 times 123456789",
        "What is 1*2*3*4 + 5/6 + 7?",
        "Let b = 5 + 6. Is b prime?",
        "Convert 9 hours to seconds.",
    ],
)
def test_the_scope_accepts_the_wordings_of_training(tokenizer, question):
    assert FORMAT.refusal(question, tokenizer) is None


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What is 2 + 3 times 4?", "worded"),
        ("Subtract 1 from 2. Subtract 1 from 2.", "worded"),
        ("Let a = 1 + 2.", "worded"),
        ("Let a = 1 + 2. Is a not prime?", "worded"),
        ("Factor 12.", "worded"),
        ("Convert 2 years to days.", "worded"),
        ("What is 1/2 / 1/4?", "' /'"),
        ("What is 1,200 times 4?", "'1,200'"),
        ("What is 3% times 4?", "'%'"),
        ("What is 3\u20624 times 4?", "u2062"),
    ],
)
def test_the_scope_refuses_other_wordings(tokenizer, question, reason):
    assert reason in FORMAT.refusal(question, tokenizer)
