import json
import math
from pathlib import Path
from statistics import fmean

import pytest
import torch
from conftest import QUIET, metric_rows, run, same_weights, solution_format
from tiny_models import save_language_model

from lightning_calc import Problem, Reinforcement, Step, Task
from lightning_calc.decoding.settings import Decoding
from lightning_calc.errors import InputError
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.model.language_model.network import LanguageModel
from lightning_calc.text.tokenizer import Tokenizer
from lightning_calc.training.policy import policy_loss

PROBLEM = Problem("Add 2 and 3.", "5", [Step("2+3", "5")])
SHAPE = {"width": 16, "heads": 2, "feedforward": 16, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0}


class Parity(Task):
    """Pays about half of an untrained model's samples."""

    def reward(self, problem, steps, answer):
        return float(sum(map(ord, str(steps))) % 2)


class Tenfold(Parity):
    def reward(self, problem, steps, answer):
        return 10 * super().reward(problem, steps, answer)


@pytest.fixture(params=["dual_decoder", "language_model"])
def reasoner(request):
    torch.manual_seed(0)
    if request.param == "language_model":
        pytest.importorskip("peft")
        network = LanguageModel(str(save_language_model("llama", "base")), rank=2)
    else:
        network = Transformer(Tokenizer.fit([PROBLEM], "characters"), Architecture(**SHAPE))
    return Reasoner(network, solution_format(), Decoding(max_tokens=3))


def loss_of(reasoner, task, reference=None, **options):
    torch.manual_seed(0)
    reasoner.format.task = task
    return policy_loss(reasoner, [PROBLEM] * 2, Reinforcement(source="policy", **options), reference)


def test_the_group_baseline_does_not_depend_on_the_scale_of_the_rewards(reasoner):
    def ratio(baseline):
        return (
            loss_of(reasoner, Tenfold(), baseline=baseline)[0]
            / loss_of(reasoner, Parity(), baseline=baseline)[0]
        ).item()

    assert (ratio("mean"), ratio("group")) == pytest.approx((10, 1), rel=0.01)
    assert loss_of(reasoner, Task(), baseline="group")[0] == 0


def test_a_cold_policy_draws_its_likeliest_solution(reasoner):
    warm, cold = (loss_of(reasoner, Parity(), temperature=t).groups[0] for t in (1, 1e-6))
    assert len({tuple(s.target.ids) for s in cold}) == 1 < len({tuple(s.target.ids) for s in warm})


def test_a_beam_takes_no_temperature():
    with pytest.raises(InputError, match="source to policy"):
        Reinforcement(temperature=0.7)


def test_the_loss_is_that_of_the_policy_at_its_temperature(reasoner):
    """A very hot one is uniform, so a sample's loss only counts its tokens. Each problem weighs the same."""
    loss, _, groups = loss_of(reasoner, Parity(), baseline="least", temperature=1e6)
    paid = [[s for s in group if s.reward > min(other.reward for other in group)] for group in groups]
    tokens = sum(fmean(sum(s.target.loss_mask) for s in group) for group in paid if group) / 2
    assert tokens and loss.item() == pytest.approx(tokens * math.log(len(reasoner.tokenizer.tokens)), 0.1)


@pytest.mark.parametrize("mixed", [False, True])
def test_the_penalty_pulls_the_model_back_to_its_reference(reasoner, mixed):
    trained = {name: p for name, p in reasoner.network.named_parameters() if p.requires_grad}
    reference = {name: p.detach().clone() for name, p in trained.items()}
    optimizer = torch.optim.Adam(trained.values(), 0.01)

    def step():
        optimizer.zero_grad()
        with torch.autocast("cpu", enabled=mixed):
            loss, figures, _ = loss_of(reasoner, Task(), reference, kl=1.0)
        loss.backward()
        optimizer.step()
        return figures["kl"]

    assert step() == pytest.approx(0, abs=0.01)
    for parameter in trained.values():
        parameter.data += 0.05 * torch.randn_like(parameter)
    first, *_, last = (step() for _ in range(8))
    assert first > 0.05 and last < first / 2


def test_the_reference_survives_a_resume():
    rows = [{"question": "Say it.", "answer": n, "steps": str(n), "split": "train"} for n in (1, 2) * 4]
    rows += [rows[0] | {"split": split} for split in ("validation", "test")]
    Path("rows.jsonl").write_text("\n".join(json.dumps(row) for row in rows))
    fit = ["fit", "--config=own-steps", "--data.path=rows.jsonl", "--data.batch_size=4", *QUIET]
    fit += [f"--model.architecture.{key}={value}" for key, value in SHAPE.items()]
    fit += [
        "--model.optimization.warmup_steps=0",
        "--model.optimization.lr=0.03",
        "--model.decoding.max_tokens=4",
    ]
    fit += ["--trainer.log_every_n_steps=1", "--trainer.limit_val_batches=0", "--reinforce.after_steps=10"]
    fit += ["--reinforce.kl=0.5", "--reinforce.baseline=group", "--reinforce.lr=0.01"]
    assert run(*fit, "--run_dir=whole", "--trainer.max_steps=14") == 0
    assert run(*fit, "--run_dir=parts", "--trainer.max_steps=12") == 0
    assert run("fit", "--ckpt_path=parts", "--trainer.max_steps=14") == 0
    assert same_weights("whole/checkpoints/last.ckpt", "parts/checkpoints/last.ckpt")
    first, *later = [row["rl/kl"] for row in metric_rows(Path("parts")) if "rl/kl" in row]
    assert first == pytest.approx(0, abs=1e-5) and len(later) == 3 and min(later) > 1e-4
