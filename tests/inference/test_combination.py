"""Combinations of a tiny dual decoder, a tiny language model and retrieval."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch
import yaml
from conftest import QUIET, json_lines, run, solution_format
from tiny_models import save_language_model

from data_gen.word_problems import WordProblems
from lightning_calc import InputError, Problem, Solver, Step, Task
from lightning_calc.decoding.ranking import Candidate, Support
from lightning_calc.decoding.settings import Decoding
from lightning_calc.experimental.combination import scoring, verifier
from lightning_calc.experimental.combination.model import Combination, Members
from lightning_calc.experimental.combination.pooling import product
from lightning_calc.experimental.combination.scoring import probabilities, translated
from lightning_calc.experimental.retrieval import Retrieval
from lightning_calc.formats.equations.tokenizer import WordTokenizer
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.language_model.network import LanguageModel
from lightning_calc.model.loss import log_likelihoods
from lightning_calc.text.targets import encode_steps

pytest.importorskip("peft")

SHAPE = {"width": 16, "heads": 2, "feedforward": 16, "encoder_layers": 1, "decoder_layers": 1}


def problems(seed, count):
    rng = Random(seed)
    for index in range(count):
        a, b = rng.randint(500, 999), rng.randint(101, 499)
        yield [
            Problem(f"Add {a} and {b}.", str(a + b), equations=f"x={a}+{b}"),
            Problem(f"Take {b} from {a}.", str(a - b), equations=f"x={a}-{b}"),
        ][index % 2]


def retrieval(*examples, neighbours=1):
    network = Retrieval([list(example) for example in examples], neighbours).eval()
    return Reasoner(
        network, solution_format("templates"), Decoding(4, 20, margin=6), {"neighbours": neighbours}
    )


def combined(members):
    return Combination(Members(members), solution_format(), Decoding(), {"members": {n: n for n in members}})


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    base = str(save_language_model("llama", tmp_path_factory.mktemp("llama")))
    dual = Transformer(
        WordTokenizer.from_problems(list(problems(0, 2)), 1), Architecture(**SHAPE, pointer=True)
    )
    settings = Decoding(2, 30, grammar=True)
    language = LanguageModel(base, rank=2).eval()
    return {
        "dual": Reasoner(dual.eval(), solution_format("templates"), settings),
        "language": Reasoner(language, solution_format("equations"), settings, {"base": base, "rank": 2}),
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory, models):
    """Holds data with two folds, retrieval for each fold, and the other models as they were made."""
    folder = tmp_path_factory.mktemp("combination")
    sizes = {"fold0": 6, "fold1": 6, "validation": 20}
    WordProblems({name: list(problems(name, n)) for name, n in sizes.items()}).write("tiny", folder / "data")
    for name, model in models.items():
        storage.export(replace(model, decoding=replace(model.decoding, max_tokens=12)), folder / name)
    options = [f"--data.path={folder}/data", "--model.backbone.neighbours=6", "--trainer.max_steps=2"]
    assert run("crossval", "--config=retrieval", f"--run_dir={folder}/nearest", *options, *QUIET) == 0
    return folder


def recipe(folder, **options):
    members = {
        "nearest": f"{folder}/nearest/fold{{fold}}",
        **{n: str(folder / n) for n in ("dual", "language")},
    }
    backbone = {"name": "combination", "members": members, "weights": {"nearest": 20}, **options}
    config = {
        "extends": "combination",
        "data": {"path": str(folder / "data")},
        "model": {"backbone": backbone},
    }
    Path("mine.yaml").write_text(yaml.safe_dump(config))
    return ["--config=mine.yaml", *QUIET]


def test_a_combination_is_cross_validated_verified_exported_and_asked(folder, capsys):
    assert run("crossval", *recipe(folder), "--run_dir=product") == 0
    assert json.loads(Path("product/summary.json").read_text())["vote"]["correct"] == 12
    stored = storage.read("product/fold1")[0]["combination"]["members"]["nearest"]
    assert [text for text, _ in stored["examples"]] == [p.question for p in problems("fold0", 6)]

    assert run("fit", *recipe(folder, verifier="product/fold0/test"), "--data.fold=0", "--run_dir=no") == 1
    assert "learns from the validation" in capsys.readouterr().err
    fit = ["--data.fold=0", "--run_dir=verified", "--trainer.limit_val_batches=0"]
    assert run("fit", *recipe(folder, verifier="product/fold0"), *fit) == 0
    assert run("validate", "--ckpt_path=verified", "--run_dir=again", "--data.eval_limit=2", *QUIET) == 0
    rows = json_lines(Path("again/predictions.jsonl").read_text())
    assert all(row["correct"] and row["confidence"] > 0.8 for row in rows)

    assert run("export", "verified", "model", "--half") == 0
    shutil.rmtree("product")
    [solution, empty] = Solver.load("model").solve(["Take 2.5 from 1,000.", ""])
    assert (solution.steps, solution.answer, empty.status) == (["x=1000-2.5"], "1995/2", "refused")
    [winner] = [entry for entry in solution.pool if entry["answer"] == solution.answer]
    assert winner["ranks"]["nearest"] == 0 and {"nearest", "dual"} <= winner["scores"].keys()

    sound = json.loads(Path("model/model.json").read_text())
    for path, value, message in [
        ("format_version", 2, "upgrade lightning-calc"),
        ("verifier.any", "os.system", "must be numbers"),
        ("members.dual.backbone", "os.system", "member dual: no backbone is registered"),
        ("members.dual.architecture.width", 4096, "member dual: the stored weights do not fit"),
    ]:
        damaged = json.loads(json.dumps(sound))
        *parents, key = path.split(".")
        place = damaged["combination"]
        for parent in parents:
            place = place[parent]
        place[key] = value
        Path("model/model.json").write_text(json.dumps(damaged))
        with pytest.raises(InputError, match=message):
            Solver.load("model")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"members": ["a"]}, "a model for each name"),
        ({"members": {"a": "nowhere"}}, "nowhere: not a checkpoint"),
        ({"members": {"a": "arithmetic"}, "weights": {"b": 1}}, "members' names, a"),
        ({"members": {"a": "arithmetic"}, "weights": {"a": 0}}, "above 0"),
        ({"members": {"a": "arithmetic"}, "weights": {"a": math.nan}}, "must be a number"),
        ({"members": {"a": "arithmetic"}, "verifer": "run"}, "not 'verifer'"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Combination.create(Combination, [], NetworkSettings(), options=options)


@pytest.mark.parametrize(
    ("source", "line", "answer", "target", "expected"),
    [
        ("dual", "x=N1*F2", "40", "language", "x=80*50%"),
        ("dual", "x=N1*F3+M4", "66", "language", "x=80*(7/8)+(-4)"),
        ("language", "x=80*50%", "40", "dual", "x=N1*F2"),
        ("language", "x+y=80;x-y=-4", "38; 42", "dual", "x+y=N1;x-y=M4"),
        ("language", "x=gcd(80,4)", "4", "dual", None),
        ("language", "none", "none", "dual", None),
    ],
)
def test_a_solution_is_carried_into_the_other_format(models, source, line, answer, target, expected):
    tokens = encode_steps(
        models[source].tokenizer, [Step(line)], direction := models[source].network.directions[-1]
    )
    candidate = Candidate([], answer, "ok", 0.0, direction, tokens)
    found = translated("Use 80, 50%, 7/8 and -4.", candidate, models[source], models[target])
    assert found == (expected and (Step(expected),))


@pytest.mark.parametrize(("name", "a", "b"), [("dual", "N1", "N2"), ("language", "12", "345")])
@pytest.mark.parametrize("floor", [-math.inf, -12.0])
def test_scores_are_the_models_own_likelihoods_down_to_a_floor(models, monkeypatch, floor, name, a, b):
    monkeypatch.setattr(scoring, "FLOOR", floor)
    model, lines = models[name], [(Step(line),) for line in (f"x={a}+{b}", f"x={a}+{b}*2", f"y={b}")]
    wanted = {"Add 12 and 345.": lines, "Add 12 and 345 up.": lines[::-1], "12, 345": lines[:1], "?": []}
    found = probabilities(model, wanted | {"12 345": [(Step("x=" + "+".join([a] * 40)),)]})
    assert len(found) == 7
    for (question, steps), chance in found.items():
        batch = model.collate([Problem(question, "", steps)])
        each = [
            log_likelihoods(logits, batch.targets[d]).double() for d, logits in model.logits(batch).items()
        ]
        expected = torch.cat(each).exp().mean().item()
        assert chance == pytest.approx(expected, rel=1e-3, abs=math.exp(floor))


def test_the_product_prefers_what_all_find_likely_and_lets_none_veto_what_it_cannot_write():
    pool = [
        Support({}, {"a": -0.5, "b": -9.0}),
        Support({}, {"a": -1.0, "b": -2.0}),
        Support({}, {"b": -0.2}),
    ]
    assert product(pool, {"a": 1, "b": 1, "absent": 5}) == pytest.approx([-4.75, -1.5, -0.6])
    assert product(pool, {"a": 3}) == pytest.approx([-0.5, -1.0, -1.0])


def test_members_score_each_others_answers():
    adding, taking = ("add 1 and 2", "x=N1+N2"), ("take 1 and 2", "x=N1-N2")
    members = {"sure": retrieval(taking), "torn": retrieval(adding, taking, neighbours=2)}
    combination = combined(members)
    pool = combination.candidates(["Add 9 and 4."])["Add 9 and 4."]
    assert [(c.answer, c.support.ranks) for c in pool] == [("5", {"sure": 0}), ("13", {"torn": 0})]
    assert pool[1].support.scores == pytest.approx({"sure": -12, "torn": 0}, abs=0.01)
    with pytest.raises(InputError, match="REINFORCE needs a single network"):
        Reasoner.of(combination, "REINFORCE")
    assert "no numbers" in combination.refusal("Add them.")
    assert [c.answer for c in combination.candidates(["Add them."])["Add them."]] == [None]


def test_models_of_steps_combine_and_one_that_refuses_stays_out():
    members = {name: storage.load(name) for name in ("probability", "arithmetic")}
    twins = combined(members | {"twin": members["arithmetic"]})
    best, *_ = twins.candidates(["What is 12 - 5?"])["What is 12 - 5?"]
    assert (best.answer, best.support.ranks) == ("7", {"arithmetic": 0, "twin": 0})
    [chance] = probabilities(members["arithmetic"], {"What is 12 - 5?": [tuple(best.steps)]}).values()
    assert chance == pytest.approx(math.exp(best.score), abs=0.02)


def test_the_verifier_learns_which_member_to_trust():
    def entry(answer, member):
        scores = {name: -0.5 if name == member else -2.0 for name in "ab"}
        return {
            "steps": [f"x={answer}"],
            "answer": answer,
            "score": 0,
            "ranks": {member: 0},
            "scores": scores,
        }

    rows = [{"question": "?", "gold_answer": "2", "pool": [entry("1", "a"), entry("2", "b")]}] * 30
    Path("results.json").write_text('{"val/accuracy": 0}')
    Path("predictions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    weights = verifier.train(["."], {"a": 3, "b": 1}, Task())
    wrong, right = verifier.verified("?", verifier.pool_of(rows[0]), weights)
    assert math.exp(right) > 0.8 > 0.1 > math.exp(wrong)
    with pytest.raises(InputError, match="line 1: the combination has no member called 'b'"):
        verifier.train(["."], {"a": 1}, Task())


def test_retrieval_takes_the_nearest_template_that_the_question_has_numbers_for():
    model = retrieval(
        ("What is 1 less 2 less 3?", "x=N1-N2-N3"),
        ("Find 5 less 2.", "x=N1-N2"),
        ("Find 5 plus 2.", "x=N1+N2"),
    )
    found = model.solve(["What is 9 less 4 less 1?", "What is 0.5 less -4?", "Only 1."])
    assert [ranking.winner.answer for ranking in found] == ["4", "9/2", None]
    model.network.train()
    assert model.solve(["Find 5 plus 2."])[0].winner.answer == "3"
