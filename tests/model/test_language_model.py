"""Tiny language models with random weights, of two families and with two kinds of tokenizer."""

import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from conftest import QUIET, attention_of, metric_rows, run, same_weights, solution_format
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import save_language_model

from lightning_calc import InputError, Problem, Solver, Step
from lightning_calc.decoding.search import search
from lightning_calc.decoding.settings import Decoding
from lightning_calc.formats.constraints import unexplained_numerals
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.batch import Targets
from lightning_calc.model.language_model.network import LanguageModel
from lightning_calc.model.loss import log_likelihoods
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import parse_system
from lightning_calc.text.targets import decode_steps, encode_steps
from lightning_calc.text.tokenizer import CALL, END

pytest.importorskip("peft")


@pytest.fixture(scope="module", params=["llama", "gpt2"])
def base(request, tmp_path_factory):
    return str(save_language_model(request.param, tmp_path_factory.mktemp(request.param)))


@pytest.fixture(scope="module")
def network(base):
    return LanguageModel(base, rank=2).eval()


def write_table(solution):
    rng = Random(0)
    pairs = [(rng.randint(1, 9), rng.randint(1, 9)) for _ in range(8)]
    rows = [{"question": f"Add {a} and {b}.", "answer": a + b, **solution(a, b)} for a, b in pairs[:2]]
    rows = [row | {"split": split} for split in ["train"] * 8 + ["validation", "test"] for row in rows]
    Path("problems.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows[0]


def fit(base, *options):
    backbone = f"--model.backbone={json.dumps({'name': 'language_model', 'base': base})}"
    rates = ["--model.optimization.lr=0.01", "--model.optimization.pretrained_lr=0.01"]
    short = [
        "--trainer.max_epochs=-1",
        "--trainer.check_val_every_n_epoch=10",
        "--model.decoding.max_tokens=30",
    ]
    return run("fit", "--config=own-lm", backbone, *rates, *short, *QUIET, *options)


@given(
    st.lists(
        st.builds(Step, st.text("ab ->=+*()<.12é", min_size=1), st.none() | st.fractions().map(str)),
        max_size=3,
    )
)
def test_steps_survive_subwords(network, steps):
    ids = encode_steps(network.tokenizer, steps, "l2r").ids
    assert ids.count(CALL) == sum(step.result is not None for step in steps)
    assert decode_steps(network.tokenizer, ids, "l2r") == steps


def test_a_question_cannot_name_a_special_token(network):
    ids = network.tokenizer.encode_question("<end> 1").ids
    assert network.subword_of[END] not in network.subword_of[ids[1:]]


@torch.no_grad()
def test_the_cached_search_scores_as_one_whole_pass_does(network):
    reasoner, questions = (
        Reasoner(network, solution_format(), Decoding()),
        ["Add 1.", "Add 12 and 345 and 6.", "?"],
    )
    found = search(network, "l2r", reasoner.read(questions), 3, lambda ids: [9, 10], 4, 6)
    targets = Targets.pad([h.target for own in found for h in own])
    whole = log_likelihoods(network.decode("l2r", targets.inputs, reasoner.read(questions)), targets)
    assert whole.tolist() == pytest.approx([h.score for own in found for h in own], abs=1e-3)


def test_the_constraint_allows_good_equations_in_any_tokens(network):
    question, tokenizer = "A $1,250.50 bike is 15% off, or 2 1/2 times 37.", network.tokenizer
    constraint = solution_format("equations").constraint([question], tokenizer, "l2r")

    def allows(line):
        ids = encode_steps(tokenizer, [Step(line)], "l2r").ids
        return all(
            constraint(np.array([ids[:i]], dtype=int), np.zeros(1, int))[0, t] for i, t in enumerate(ids)
        )

    good = ["x=1250.50*(1-15%)", "a=(2+1/2)*37;x=round(a/pi,-1);x>=0;whole(x)", "x=sum(k,1,37,k!)", "none"]
    assert all(map(allows, good))
    assert not any(
        map(
            allows,
            ["x=125", "x=250.50", "x=38", "x=(37", "x=37)", "37+1", "x=foo(37)", "x=1=1", "x=(1,2)", "q=1"],
        )
    )


def test_samples_under_the_constraint_parse_and_invent_no_number(network):
    torch.manual_seed(0)
    question, format = "Add 47 and 8.25.", solution_format("equations")
    memory = Reasoner(network, format, Decoding()).read([question])
    constraint = format.constraint([question], network.tokenizer, "l2r")
    [samples] = search(network, "l2r", memory, 1, None, 400, 25, constraint, sample=True)
    lines = [
        decode_steps(network.tokenizer, h.target.ids, "l2r")[0].text for h in samples if h.status == "ok"
    ]
    assert len(set(lines)) > 5
    for line in set(lines) - {"none"}:
        assert not unexplained_numerals(question, line)
        try:
            parse_system(line)
        except CalculatorError as error:  # the grammar does not count a function's arguments
            assert "argument" in str(error) or "sum" in str(error), line


def test_the_mask_lets_steps_use_earlier_results(network):
    tokenizer = network.tokenizer
    mask = solution_format().constraint(["Add 47 and 38."], tokenizer, "l2r")
    for second, allowed in ("85*2", True), ("86*2", False):
        target = encode_steps(tokenizer, [Step("47+38", "85"), Step(second, "1")], "l2r")
        own = [(i, token) for i, token in enumerate(target.ids) if target.loss_mask[i]]
        assert (
            all(mask(np.array([target.ids[:i]], dtype=int), np.zeros(1, int))[0, t] for i, t in own)
            == allowed
        )


def test_gold_equations_are_respelled_as_the_question_spells_its_numbers():
    problems = [
        Problem("15% off 40", "34", equations="x = 0.85*40"),
        Problem("27 more, 63 in all; the smaller?", "18", equations="m=n+27;m+n=63"),
        Problem("Hello", "none", equations="none"),
        Problem("7 and 11", "76769", equations="x=7*11*997"),
    ]
    lines = [problem.steps[0].text for problem in solution_format("equations").targets(problems)]
    assert lines == ["x=(1-15%)*40", "a=x+27;a+x=63", "none"]


@pytest.mark.parametrize(
    ("solution", "rank"),
    [
        (lambda a, b: {"equations": f"x={a}+{b}"}, 8),
        (lambda a, b: {"steps": f"{a}+{b}={a + b}"}, 8),
        (lambda a, b: {"steps": f"So <<{a}+{b}={a + b}>> it is."}, 0),
    ],
    ids=["equations", "steps", "prose"],
)
def test_each_format_is_learnt_exported_and_solved(base, solution, rank):
    row = write_table(solution)
    assert fit(base, "--run_dir=run", "--trainer.max_steps=100", f"--model.backbone.rank={rank}") == 0
    assert run("export", "run", "model") == run("test", "--ckpt_path=run", *QUIET) == 0
    assert all(
        ("lora_" in name) == bool(rank) for name in torch.load("run/checkpoints/last.ckpt")["state_dict"]
    )
    solver = Solver.load("model")
    assert solver.solve(row["question"])[0].answer == str(row["answer"])
    drawn = attention_of(solver.model("model"), row["question"])
    assert drawn.views["overview"].shape == (len(drawn.written), len(drawn.read))


def test_reinforce_resumes_and_a_moved_base_can_be_named(base):
    write_table(lambda a, b: {"equations": f"x={a}+{b}"})
    shutil.copytree(base, "base")
    phases = ["--reinforce.after_steps=30", "--reinforce.lr=0.001", "--model.optimization.schedule=constant"]
    assert fit("base", "--run_dir=whole", "--trainer.max_steps=35", *phases) == 0
    assert fit("base", "--run_dir=parts", "--trainer.max_steps=32", *phases) == 0
    shutil.move("base", "moved")
    assert run("fit", "--ckpt_path=parts", "--trainer.max_steps=35", "--model.backbone.base=moved") == 0
    assert same_weights("whole/checkpoints/last.ckpt", "parts/checkpoints/last.ckpt")
    assert any("rl/reward" in row for row in metric_rows(Path("whole")))


def test_a_prompt_that_looks_like_yaml_is_stored_and_tested_as_text(base):
    write_table(lambda a, b: {"equations": f"x={a}+{b}"})
    assert fit(base, "--run_dir=run", "--trainer.max_steps=1", "--model.prompt=Q: {question}") == 0
    assert run("test", "--ckpt_path=run", *QUIET) == run("export", "run", "model") == 0
    tokenizer = Solver.load("model").model("model").tokenizer
    assert tokenizer.decode_line(tokenizer.encode_question("Add 1.").ids[1:]).strip() == "Q: Add 1."


def test_a_base_cannot_run_code(base):
    shutil.copytree(base, "base")
    config = json.loads(Path("base/config.json").read_text())
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}}
    Path("base/config.json").write_text(json.dumps(config | own))
    Path("base/own.py").write_text("open('sprung', 'w')")
    with pytest.raises(InputError, match="cannot load the language model"):
        LanguageModel("base")
    assert not Path("sprung").exists()


def test_the_mask_allows_ordinals_and_names_of_bills():
    question = "On the twenty-first day and the fifteenth, I had fives and fifties."
    assert unexplained_numerals(question, "21+15+5+50+51") == ["51"]
