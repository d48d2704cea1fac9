import hashlib
import itertools
import json
import re
from collections import Counter
from fractions import Fraction
from random import Random

import datasets
import pytest
from conftest import shared

from data_gen.__main__ import main as data_gen
from data_gen.bags import Draw, side_of
from data_gen.probability import SETS, Probability
from data_gen.probability_clauses import any_order
from data_gen.probability_steps import STYLES
from lightning_calc.data import stored
from lightning_calc.data.entries import read_deepmind
from lightning_calc.errors import InputError
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.text.problem import Problem

FILES = [
    ("interpolate/probability__swr_p_level_set.txt", "interpolation", 0),
    ("interpolate/probability__swr_p_sequence.txt", "interpolation", 1),
    ("extrapolate/probability__swr_p_level_set_more_samples.txt", "extrapolation", 0),
    ("extrapolate/probability__swr_p_sequence_more_samples.txt", "extrapolation", 1),
]


def sample(split, count, **settings):
    rng = Random(0)
    return [Probability(**settings)(rng, split, index) for index in range(count)]


def read_back(question):
    """The draw that a question in DeepMind's wording describes."""
    bag = re.search(r"from (\{.*\}|[a-z]+)", question)[1]
    counts = {c: int(n) for c, n in re.findall(r"(\w): (\d+)", bag)} or dict(Counter(bag))
    if sequence := re.search(r"of sequence ([a-z]+)", question):
        return Draw(counts, sequence[1], ordered=True)
    return Draw(counts, "".join(c * int(n) for n, c in re.findall(r"(\d+) (\w)\b", question)), False)


def signature(problem):
    return tuple(sorted(read_back(problem.question).bag.values()))


def features(problem):
    draw, answer = read_back(problem.question), Fraction(problem.answer)
    return {
        "distinct": len(draw.bag),
        "total": sum(draw.bag.values()),
        "largest": max(draw.bag.values()),
        "draws": len(draw.letters),
        "wanted": len(draw.wanted),
        "braces": "{" in problem.question,
        "template": 2 * problem.question.startswith(("What", "Calc")) + problem.question.endswith("?"),
        "answer": answer,
        "outcomes": answer.denominator,
    }


def largest_gap(ours, theirs):
    """The Kolmogorov-Smirnov distance."""
    a, b, gap, largest = Counter(ours), Counter(theirs), 0.0, 0.0
    for value in sorted(a | b):
        gap += a[value] / len(ours) - b[value] / len(theirs)
        largest = max(largest, abs(gap))
    return largest


@pytest.mark.parametrize(("file", "split", "ordered"), FILES)
def test_distribution_matches_deepminds(file, split, ordered):
    theirs = [features(p) for p in read_deepmind(shared(f"data/mathematics/{file}"))]
    ours = [features(p) for p in sample(split, 8000)[ordered::2]]
    bound = 1.95 * (1 / len(ours) + 1 / len(theirs)) ** 0.5  # significance 0.001
    for name in ours[0]:
        assert largest_gap([f[name] for f in ours], [f[name] for f in theirs]) < bound, name


@pytest.mark.parametrize("file", [file for file, *_ in FILES])
def test_answers_and_split_rule_match_deepminds(file):
    for problem in read_deepmind(shared(f"data/mathematics/{file}")):
        assert str(read_back(problem.question).probability) == problem.answer
        assert "extrapolate" in file or side_of(signature(problem)) == "test"


def test_answers_match_enumeration():
    checked = 0
    for problem in sample("train", 400, wide=0.5):
        draw = read_back(problem.question)
        letters = list(Counter(draw.bag).elements())
        if len(letters) <= 9:
            key = tuple if draw.ordered else sorted
            hits = [key(p) == key(draw.letters) for p in itertools.permutations(letters, len(draw.letters))]
            assert Fraction(sum(hits), len(hits)) == Fraction(problem.answer)
            checked += 1
    assert checked > 50


def test_training_and_validation_share_no_bag_with_the_test_and_draw_two_to_four():
    seen = sample("train", 3000, wide=0.3) + sample("validation", 3000, wide=0.3)
    assert not {*map(signature, seen)} & {*map(signature, sample("interpolation", 3000))}
    assert {len(read_back(problem.question).letters) for problem in sample("train", 300)} == {2, 3, 4}


def test_test_splits_keep_deepminds_wording_and_bags():
    assert sample("extrapolation", 50, reworded=1, wide=1) == sample("extrapolation", 50)


def test_wide_problems_have_up_to_ten_draws():
    problems = sample("train", 300, wide=1)
    assert {len(read_back(problem.question).letters) for problem in problems} == set(range(2, 11))


def test_reworded_questions_state_the_draw_in_every_order():
    rng, draw, orders = Random(0), Draw({"x": 4}, "xxx", ordered=True), set()
    parts = r"xxxx|\{x: 4\}", r'sequence "?xxx\b', r"\b(?:3|three)\b", r"replac|put|returning"
    for _ in range(3000):
        question = any_order(rng, draw).lower()
        bag, event, size, manner = (re.search(part, question) for part in parts)
        assert bag and event and manner and not set(question) & set("[|]"), question
        if size:
            starts = [found.start() for found in (bag, event, size, manner)]
            orders.add(tuple(map(sorted(starts).index, starts)))
    assert len(orders) == 24


def test_only_a_set_with_many_reworded_questions_has_a_scope_of_any_order():
    assert SETS["probability-varied"].generator.scope["any_order"]
    assert SETS["probability-reworded"].generator == SETS["probability-varied"].generator
    assert "any_order" not in Probability(reworded=0.1).scope


@pytest.mark.parametrize("style", STYLES)
def test_the_calculator_agrees_with_every_step(style):
    for problem in sample("train", 500, steps=style, wide=0.3, reworded=0.5):
        results = []
        for step in (step for step in problem.steps if step.result):
            results.append(calculate(step.text, results))
            assert str(results[-1]) == step.result
        assert (problem.steps[-1].result or problem.steps[-1].text) == problem.answer
        assert list(Problem.from_row(problem.to_row()).steps) == problem.steps


@pytest.mark.parametrize(
    ("draw", "steps"),
    [
        (
            Draw({"x": 3, "j": 1, "p": 5}, "jppx", True),
            "x:3 j:1 p:5|3+1+5=9|(1/9)*(5/8)*(4/7)*(3/6)=5/252|5/252",
        ),
        (
            Draw({"d": 2, "b": 5, "j": 1}, "ddbb", False),
            "d:2 b:5 j:1|2+5+1=8|(2/8)*(1/7)*(5/6)*(4/5)=1/42|4!/(2!*2!)=6|6*1/42=1/7|1/7",
        ),
        (
            Draw({"l": 6, "i": 2, "d": 12}, "id", False),
            "l:6 i:2 d:12|6+2+12=20|(2/20)*(12/19)=6/95|2!=2|2*6/95=12/95|12/95",
        ),
        (Draw({"s": 8}, "ssss", True), "1"),
        (Draw(dict.fromkeys("miafjh", 1), "ajaf", True), "0"),
    ],
)
def test_article_format(draw, steps):
    assert "|".join(map(str, STYLES["article"](draw))) == steps


def test_stored_set_is_a_hugging_face_dataset_with_a_true_manifest(tiny_data):
    manifest = json.loads((tiny_data / "manifest.json").read_text())
    loaded = datasets.load_from_disk(tiny_data)
    assert loaded.num_rows == manifest["counts"]
    assert list(loaded) == ["train", "validation", "interpolation", "extrapolation"]
    assert (manifest["seed"], manifest["format_version"], len(manifest["sha256"])) == (0, 1, 4)
    for name, digest in manifest["sha256"].items():
        assert hashlib.sha256((tiny_data / name).read_bytes()).hexdigest() == digest
    row = loaded["train"][0]
    assert row["masked_steps"][-1] == row["steps"][-1].removesuffix(row["answer"]) + "_" * len(row["answer"])


def test_stored_splits_do_not_share_the_caches_of_datasets(tmp_path):
    splits = {name: [[Problem(name, "1").to_row()]] for name in "abc"}
    stored.write(tmp_path / "set", splits | {"empty": []}, {})
    loaded = datasets.load_from_disk(tmp_path / "set")
    assert loaded.num_rows == {"a": 1, "b": 1, "c": 1, "empty": 0}
    for name in "bc":
        joined = datasets.concatenate_datasets([loaded["a"], loaded[name]]).map(dict)
        assert list(joined["question"]) == ["a", name]


def test_data_depends_on_the_seed_and_not_on_the_workers(tmp_path):
    def hashes(*options):
        assert data_gen(["probability", "--train", "4500", "--validation", "5", "--test", "5", *options]) == 0
        return json.loads((tmp_path / "data/probability/manifest.json").read_text())["sha256"]

    first = hashes("--workers", "1")
    assert hashes("--workers", "2") == first
    assert not set(hashes("--seed", "1").values()) & set(first.values())


def test_a_folder_of_other_files_is_not_replaced(tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("mine")
    assert data_gen(["probability", "--train", "5", "--out", str(tmp_path)]) == 1
    assert "choose another folder" in capsys.readouterr().err
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_an_interrupted_write_keeps_the_earlier_data(tmp_path):
    def chunks(fail):
        yield [problem.to_row() for problem in sample("train", 3)]
        if fail:
            raise KeyboardInterrupt

    stored.write(tmp_path / "set", {"train": chunks(False)}, {})
    with pytest.raises(KeyboardInterrupt):
        stored.write(tmp_path / "set", {"train": chunks(True)}, {})
    assert len(stored.read(tmp_path / "set")["train"]) == 3
    assert [path.name for path in tmp_path.iterdir()] == ["set"]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="upgrade"):
        stored.read(tmp_path)
