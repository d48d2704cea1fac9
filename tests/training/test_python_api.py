"""The module and the data as a Lightning user would try them, with Lightning's own features."""

import subprocess
import sys
from pathlib import Path

import datasets
import pytest
import pytorch_lightning as pl
import torch
from conftest import QUIET, metric_rows, run
from pytorch_lightning.callbacks import (
    EMAWeightAveraging,
    LambdaCallback,
    LearningRateMonitor,
    StochasticWeightAveraging,
)
from pytorch_lightning.loggers import CSVLogger
from pytorch_lightning.tuner import Tuner
from torch.utils.data import DataLoader

from lightning_calc import FORMATS, Batch, CalcModule, InputError, Problem, ProblemData, Solver, Step
from lightning_calc.formats.equations import slotted
from lightning_calc.training.metrics import Evaluation

PROBLEMS = [
    Problem(f"Add {a} and {b}.", str(a + b), [Step(f"{a}+{b}", str(a + b))])
    for a in range(8)
    for b in range(8)
]
ROWS = [{"question": p.question, "answer": p.answer, "steps": str(p.steps[0])} for p in PROBLEMS]
TINY = {"width": 16, "heads": 2, "feedforward": 16, "encoder_layers": 1, "decoder_layers": 1}


def module(cls=CalcModule, **architecture):
    torch.manual_seed(0)
    settings = {"decoding": {"max_tokens": 10}, "optimization": {"warmup_steps": 2}}
    return cls.from_recipe("own-steps", architecture=TINY | architecture, **settings)


def data():
    return ProblemData.from_problems(PROBLEMS[4:], PROBLEMS[:4], PROBLEMS[:2], batch_size=6)


def trainer(**settings):
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    return pl.Trainer(**quiet | {"enable_model_summary": False} | settings)


def seen(batches):
    return LambdaCallback(
        on_train_batch_start=lambda t, m, batch, i: batches.append([p.question for p in batch])
    )


def test_the_validation_loss_is_the_mean_over_the_problems():
    evaluation = Evaluation("val", [], ["l2r"], torch.device("cpu"))
    evaluation.add_loss(1.0, 3)
    evaluation.add_loss(5.0, 1)
    assert evaluation.compute()["val/loss"] == 2


def test_fit_save_load_and_solve():
    trained, fitting = module(), trainer(max_steps=30)
    fitting.fit(trained, data())
    assert 0 < fitting.callback_metrics["val/loss"] < 5 and "val/accuracy" in fitting.callback_metrics
    fitting.save_checkpoint("mine.ckpt")
    loaded = CalcModule.load_from_checkpoint("mine.ckpt", map_location="cpu", strict=True).eval()
    assert loaded.hparams == trained.hparams and loaded.hparams.optimization["optimizer"] == "muon"
    torch.testing.assert_close(loaded(PROBLEMS[:3]), trained.eval()(trained.collate(PROBLEMS[:3])))
    assert Solver.load("mine.ckpt").solve("Add 4 and 5.")[0].steps == loaded.solve("Add 4 and 5.")[0].steps
    [scores] = fitting.test(loaded, data(), verbose=False)
    assert scores["test/accuracy"] == scores["test/test/all/accuracy"]
    assert CalcModule.load_from_checkpoint("mine.ckpt", decoding={"beam": 3}).reasoner.decoding.beam == 3


def test_strict_decides_whether_a_weight_may_be_missing():
    fitting = trainer(max_steps=1)
    fitting.fit(module(), ProblemData.from_problems(PROBLEMS))
    fitting.save_checkpoint("mine.ckpt")
    checkpoint = torch.load("mine.ckpt")
    del checkpoint["state_dict"]["network.encoder.norm.bias"]
    torch.save(checkpoint, "mine.ckpt")
    assert not CalcModule.load_from_checkpoint("mine.ckpt", strict=False).network.encoder.norm.bias.any()
    with pytest.raises(InputError, match="do not fit"):
        CalcModule.load_from_checkpoint("mine.ckpt")


@pytest.mark.parametrize(
    "source",
    [
        lambda m: [ProblemData.from_dataset(datasets.Dataset.from_list(ROWS))],
        lambda m: [
            ProblemData.from_dataset(
                datasets.DatasetDict(train=(d := datasets.Dataset.from_list(ROWS)), dev=d.take(4))
            )
        ],
        lambda m: [DataLoader(PROBLEMS, 8, shuffle=True), DataLoader(PROBLEMS[:4], 8)],
        lambda m: [
            DataLoader(PROBLEMS, 8, collate_fn=list),
            [DataLoader(PROBLEMS[:4], 8, collate_fn=list)] * 2,
        ],
        lambda m: [DataLoader(PROBLEMS, 8, collate_fn=m.collate), DataLoader(PROBLEMS[:4], 8)],
        lambda m: [DataLoader(datasets.Dataset.from_list(ROWS), 8), DataLoader(ROWS[:4], 8, collate_fn=list)],
    ],
    ids=["dataset", "dataset dict", "loader", "lists", "own collate", "rows"],
)
def test_every_kind_of_data_is_learnt(source):
    trained, fitting, types = module(), trainer(max_epochs=3), set()
    losses = []
    fitting.callbacks.append(
        LambdaCallback(
            on_train_batch_start=lambda t, m, batch, i: types.add(type(batch)),
            on_validation_end=lambda t, m: losses.append(t.callback_metrics["val/loss"]),
        )
    )
    fitting.fit(trained, *source(trained))
    assert types == {Batch} and losses[-1] < 0.9 * losses[0]


def test_mistakes_in_python_get_a_short_error():
    with pytest.raises(InputError, match="widht"):
        CalcModule.from_recipe("own-steps", architecture={"widht": 8})
    with pytest.raises(InputError, match="text as their answers"):
        ProblemData.from_problems([Problem("One?", 1)])
    with pytest.raises(InputError, match="no network"):
        module().solve("One?")


def test_the_monitor_sees_the_schedule():
    logger = CSVLogger(".", "", "")
    trainer(max_steps=10, logger=logger, log_every_n_steps=1, callbacks=LearningRateMonitor()).fit(
        module(), data()
    )
    monitored = [row["lr-Muon/pg1"] for row in metric_rows(Path()) if "lr-Muon/pg1" in row]
    assert monitored == pytest.approx([module().optimization.rate(step, 10) for step in range(10)])


def test_a_rate_that_the_user_sets_stays():
    def set_rate(trainer, module, batch, index):
        for group in trainer.optimizers[0].param_groups if index == 3 else ():
            group["lr"] = 0.00123

    fitting = trainer(max_steps=8, callbacks=LambdaCallback(on_train_batch_start=set_rate))
    fitting.fit(module(), data())
    assert fitting.callback_metrics["train/lr"] == pytest.approx(0.00123)


def test_lr_find_sweeps_the_rate_and_the_fit_uses_its_suggestion():
    class Recording(CalcModule):
        def on_before_optimizer_step(self, optimizer):
            rates.append(optimizer.param_groups[0]["lr"])

    tuned, rates, fitting = module(Recording), [], trainer(max_steps=4)
    found = Tuner(fitting).lr_find(tuned, data(), min_lr=1e-5, max_lr=0.1, num_training=25)
    assert tuned.lr == found.suggestion() != 0.008
    assert rates == sorted(set(rates)) and rates[-1] > 1000 * rates[0]
    rates.clear()
    fitting.fit(tuned, data())
    assert max(rates) == pytest.approx(tuned.lr)


def test_stochastic_weight_averaging_takes_the_rate_over():
    fitting = trainer(
        max_epochs=4, callbacks=StochasticWeightAveraging(0.0005, swa_epoch_start=2, annealing_epochs=1)
    )
    fitting.fit(module(), data())
    assert fitting.callback_metrics["train/lr"] == pytest.approx(0.0005)


def test_a_moving_average_is_what_a_checkpoint_answers_with():
    fitting = trainer(max_steps=12, callbacks=EMAWeightAveraging(decay=0.9))
    fitting.fit(module(), data())
    fitting.save_checkpoint("mine.ckpt")
    checkpoint, loaded = torch.load("mine.ckpt"), CalcModule.load_from_checkpoint("mine.ckpt")
    assert torch.equal(loaded.network.embedding.weight, checkpoint["state_dict"]["network.embedding.weight"])


@pytest.mark.parametrize("limit", [3, 0.3])
def test_limit_train_batches_gives_equal_epochs_of_new_batches(limit):
    batches = []
    trainer(max_epochs=5, limit_train_batches=limit, callbacks=seen(batches)).fit(module(), data())
    assert len(batches) == 15 and batches[:3] != batches[3:6]


def test_overfit_batches_repeats_the_same_batches():
    batches = []
    trainer(max_epochs=3, overfit_batches=2, callbacks=seen(batches)).fit(module(), data())
    assert batches == batches[:2] * 3


def test_fast_dev_run_takes_one_batch_of_each_kind(tiny_config):
    fitting = trainer(fast_dev_run=True)
    fitting.fit(module(), data())
    assert fitting.global_step == 1 and "val/accuracy" in fitting.callback_metrics
    assert run("fit", "--config", tiny_config, "--trainer.fast_dev_run=true", *QUIET) == 0


@pytest.mark.parametrize(("precision", "dtype"), [("bf16-true", torch.bfloat16), ("64-true", torch.float64)])
@pytest.mark.parametrize(
    "architecture",
    [{"positions": "sinusoid", "copy_head": True}, {"pointer": True, "counting_head": True}, None],
    ids=["copying", "pointing", "equations"],
)
def test_true_precisions_train_and_their_checkpoints_answer(precision, dtype, architecture):
    if architecture:
        trained, source = module(**architecture), data()
    else:
        trained = CalcModule.from_recipe("own-equations", architecture=TINY, decoding={"max_tokens": 8})
        sums = [Problem(p.question, p.answer, equations=f"x={p.steps[0].text}") for p in PROBLEMS]
        source = ProblemData.from_problems(sums, sums[:2], batch_size=6)
    fitting = trainer(max_epochs=1, precision=precision)
    fitting.fit(trained, source)
    fitting.save_checkpoint("mine.ckpt")
    assert torch.load("mine.ckpt")["state_dict"]["network.embedding.weight"].dtype == dtype
    assert (
        fitting.callback_metrics["val/loss"].isfinite()
        and Solver.load("mine.ckpt").solve("Add 1 and 2.")[0].status != "refused"
    )


def test_a_run_with_another_logger_has_curves_to_report(tiny_config):
    logger = ["--trainer.logger=CSVLogger", "--trainer.logger.save_dir=elsewhere", "--trainer.max_steps=10"]
    assert run("fit", "--config", tiny_config, "--run_dir=run", *logger) == run("report", "run") == 0
    assert "train/loss" in metric_rows(Path("run"))[0] and any(Path("elsewhere").rglob("metrics.csv"))


def test_the_package_imports_lightning_only_for_what_needs_it():
    code = (
        "import sys; from lightning_calc import Problem, Step, Task, FUNCTIONS; print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_table_is_read_once_and_each_equation_is_aligned_once(monkeypatch, capsys):
    aligned = []
    monkeypatch.setattr(slotted, "align", lambda problem: aligned.append(problem.question) or "x=N1+N2")
    rows = [
        {"question": p.question, "answer": p.answer, "equations": f"x={p.steps[0].text}"} for p in PROBLEMS
    ]
    source = ProblemData.from_dataset(datasets.Dataset.from_list(rows), batch_size=32)
    trained = CalcModule.from_recipe("own-equations", architecture=TINY, decoding={"max_tokens": 2})
    trainer(max_epochs=2).fit(trained, source)
    trainer().test(trained, source, verbose=False)
    assert sorted(aligned) == sorted(problem.question for problem in PROBLEMS)
    assert capsys.readouterr().err.count("the data set: ") == 1


def test_data_is_read_again_for_a_module_of_another_format():
    rows = [row | {"equations": "x=" + row["steps"].partition("=")[0]} for row in ROWS]
    source = ProblemData.from_dataset(datasets.Dataset.from_list(rows))
    for recipe, column in ("own-steps", "steps"), ("own-equations", "equations"), ("own-steps", "steps"):
        trained = CalcModule.from_recipe(recipe, architecture=TINY)
        trainer(max_steps=1, limit_val_batches=0).fit(trained, source)
        assert trained.reasoner.format.column == column


def test_data_with_a_batch_hook_of_its_own_is_learnt_all_the_same():
    class Hooked(ProblemData):
        def on_before_batch_transfer(self, batch, dataloader_idx):
            return batch

    losses = []
    for cls in ProblemData, Hooked:
        fitting = trainer(max_epochs=1)
        fitting.fit(module(), cls.from_problems(PROBLEMS[8:], PROBLEMS[:1]))
        losses.append([fitting.callback_metrics[key] for key in ("train/loss", "val/loss")])
    assert losses[0] == losses[1]


def test_a_table_is_trained_in_the_format_that_its_rows_were_checked_in():
    marked = {"question": "Halve 8.", "answer": 4, "steps": "So <<8/2=4>> it is.", "split": "test"}
    rows = datasets.Dataset.from_list([marked | {"answer": "4"}, *(row | {"split": "train"} for row in ROWS)])
    assert isinstance(ProblemData.from_dataset(rows).training.format, FORMATS["prose"])
