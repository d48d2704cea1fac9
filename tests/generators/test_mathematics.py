import json
import re
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
import sympy
from conftest import data_gen, shared

from data_gen import mathematics
from data_gen.bags import side_of
from data_gen.mathematics.draft import Draft, Wording
from data_gen.mathematics.splits import MODULES, Mathematics
from lightning_calc import TOOLS
from lightning_calc.data import stored
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.problem import Problem, normalize

STUDIED = 100  # Only so many questions of each test file may be looked at.
SOLVED = 10  # of those, for each file
TOOL = TOOLS["symbolic"]()


@cache
def generated(split, each=100):
    rng = Random(0)
    return [Mathematics()(rng, split, index) for index in range(each * len(MODULES))]


def of_module(name, split="train"):
    return [problem for problem in generated(split) if problem.group == name]


def studied(path):
    lines = path.read_text().splitlines()[: 2 * STUDIED]
    return list(zip(lines[::2], lines[1::2], strict=True))


def results_of(calls):
    results = []
    for text in calls:
        results.append(TOOL.call(text, results))
    return results


def test_there_are_56_modules_in_equal_shares():
    assert Counter(Counter(problem.group for problem in generated("train")).values()) == {100: 56}


@pytest.mark.parametrize("split", ["train", "interpolation"])
def test_the_tool_reproduces_every_step(split):
    for problem in generated(split)[: 8 * len(MODULES)]:
        results = results_of(step.text for step in problem.steps)
        assert results == [step.result for step in problem.steps], problem
        assert results[-1] == problem.answer


def test_primes_agree_with_sympy():
    """Here the generator and the tool share their method, so their agreement shows nothing."""
    for problem in of_module("numbers__is_prime"):
        prime = sympy.isprime(int(problem.question.split()[1]))
        assert problem.answer == str(prime == ("prime" in problem.question))


def test_arguments_are_spans_of_the_question_in_its_order():
    for problem in generated("train"):
        question, place = normalize(problem.question), 0
        for step in problem.steps:
            arguments = re.fullmatch(r"[a-z]+\((.*)\)", step.text)[1]
            for span in re.sub(r", derivative\((.*)\)", r", \1", arguments).split(", "):
                assert span in question[place:], problem
                place = question.index(span, place) + len(span)


def test_a_composed_question_has_a_step_for_each_sentence():
    for problem in generated("train"):
        if problem.group.endswith("_composed"):
            assert len(problem.steps) == 1 + problem.question.count(". "), problem


def test_training_stays_below_the_extrapolation_modules():
    def most(name, pattern, measure=len):
        return max(measure(re.findall(pattern, problem.steps[-1].text)) for problem in of_module(name))

    def longest(found):
        return max(map(len, found))

    assert most("comparison__sort", ",") < 8
    assert most("comparison__kth_biggest", r"\([a-z]\)") <= 8
    assert most("comparison__closest", r"\([a-z]\)") <= 6
    assert most("numbers__place_value", r"\d+", longest) <= 10
    for name in ("mixed", "add_sub_multiple", "mul_div_multiple"):
        assert most(f"arithmetic__{name}", r"\d+") <= 9
    assert not any(
        "five letters" in problem.question.lower() for problem in of_module("probability__swr_p_sequence")
    )
    assert all(len(p.question) <= 160 and len(p.answer) <= 30 for p in generated("train"))


def test_splits_share_no_duration_and_no_bag():
    def durations(split):
        found = (re.search(r"(\d+) minutes", p.question) for p in of_module("measurement__time", split))
        return {match[1] for match in found if match}

    assert not durations("train") & durations("interpolation")
    for split, side in {"train": "train", "interpolation": "test"}.items():
        bags = (re.findall(r": (\d+)", p.question) for p in of_module("probability__swr_p_sequence", split))
        assert {side_of(tuple(map(int, counts))) for counts in bags if counts} == {side}


def test_deepminds_operands_fall_on_the_test_side():
    draft = Draft(Random(0), 8, 0, "test")
    for name, pattern in {"time": r"(\d+) minutes [ab]", "conversion": r"(\d+[./]\d+)"}.items():
        questions = studied(shared(f"data/mathematics/interpolate/measurement__{name}.txt"))
        operands = [found[1] for question, _ in questions if (found := re.search(pattern, question))]
        assert len(operands) > 30 and all(map(draft.allows, operands))


def all_wordings(value):
    if isinstance(value, Wording):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [wording for part in parts for wording in all_wordings(part)]


@cache
def patterns(area):
    """The generator's wordings turned round. They stand in for the network, here and nowhere else."""
    fields = {"gap": r" of a | |(?<=\d)(?=[a-z])", "old": r"\w+", "s": "s?", "sign": "[-+]"}
    fields["N"] = r"\w+"
    fields |= dict.fromkeys("epq", r"(?:sqrt|(?![a-zA-Z]*[g-zG-Z][a-z]|and|Add).)+?")  # a to f may be digits

    def pattern(sentence):
        parts = re.split(r"\{(\w+)\}", sentence)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = (f"(?P<{name}>{fields.get(name, '.+?')})" for name in parts[1::2])
        return re.compile("".join(parts))

    tables = [table for name, table in vars(getattr(mathematics, area)).items() if name.isupper()]
    return [(pattern(sentence), call) for sentence, call in all_wordings(tables)]


def answers_by_wording(area, question):
    """What the tool makes of the question, for each way in which our wordings match it."""
    *definitions, last = [question] if area == "probability" else re.split(r"(?<=\.) ", question)
    options = [
        {
            call.format(**match.groupdict())
            for pattern, call in patterns(part)
            if (match := pattern.fullmatch(sentence))
        }
        for part, sentence in [*(("definitions", each) for each in definitions), (area, last)]
    ]
    answers = set()
    for calls in product(*options):
        try:
            answers.add(results_of(calls)[-1])
        except CalculatorError:  # A loose pattern took the wrong spans.
            continue
    return answers


@pytest.mark.parametrize(("folder", "files"), [("interpolate", 56), ("extrapolate", 15)])
def test_our_wordings_and_the_tool_give_deepminds_answers(folder, files):
    paths = list(shared(f"data/mathematics/{folder}").glob("*.txt"))
    assert len(paths) == files
    for path in paths:
        for question, answer in studied(path)[:SOLVED]:
            assert answers_by_wording(path.stem.partition("__")[0], question) == {answer}, question


def test_questions_are_about_as_long_as_deepminds():
    for name in MODULES:
        theirs = fmean(len(q) for q, _ in studied(shared(f"data/mathematics/interpolate/{name}.txt")))
        ours = fmean(len(problem.question) for problem in of_module(name, "interpolation"))
        assert ours == pytest.approx(theirs, rel=0.2), name


def test_command_drops_the_questions_of_test_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = Random("0/train/0")
    first = [Mathematics()(rng, "train", index) for index in range(56)]
    Path("source/mathematics/interpolate").mkdir(parents=True)
    Path("source/mathematics/interpolate/a.txt").write_text(f"{first[-1].question}\n{first[-1].answer}\n")
    monkeypatch.setenv("DATA_SOURCE", "source")
    assert not data_gen(["mathematics", "--train=56", "--validation=2", "--test=2", "--workers=1"])
    assert "none of the 1 test questions" in capsys.readouterr().out
    rows = [Problem.from_row(row) for row in stored.read(Path("data/mathematics"))["train"]]
    assert [(p.question, list(p.steps)) for p in rows[:-1]] == [(p.question, p.steps) for p in first[:-1]]
    assert rows[-1].question != first[-1].question and rows[-1].group == first[-1].group
    assert json.loads(Path("data/mathematics/manifest.json").read_text())["scope"] == {"task": "mathematics"}
    assert data_gen(["mathematics", "--exclude=source"]) == 1
    assert "found no .txt files" in capsys.readouterr().err
