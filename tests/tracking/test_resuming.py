"""A fit that is stopped, moved or resumed ends as an unbroken one does."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import yaml
from conftest import QUIET, ROOT, metric_rows, run, same_weights, spy
from pytorch_lightning.callbacks import Timer
from spy import fake_scontrol

from lightning_calc.data import stored
from lightning_calc.inference.storage import CONFIG_KEY
from lightning_calc.training.fingerprint import fingerprint

LAST = "checkpoints/last.ckpt"
STEPS = ROOT / "tests/fixtures/v1/steps.jsonl"


def stopped(*arguments):
    with pytest.raises(SystemExit) as stop:
        run(*arguments)
    return stop.value.code


def saved_step(folder):
    return torch.load(Path(folder, LAST))["global_step"]


def logged(folder, key):
    return [(row["step"], row[key]) for row in metric_rows(Path(folder)) if key in row]


def assert_same_run(folder, unbroken):
    for name in LAST, "checkpoints/best.ckpt":
        assert same_weights(Path(folder, name), Path(unbroken, name))
    for key in "train/loss", "val/loss":
        assert logged(folder, key) == logged(unbroken, key)


@pytest.fixture
def fit(tiny_config):
    return ["fit", "--config", tiny_config, "--trainer.enable_progress_bar=false", *QUIET]


def test_sigterm_saves_and_the_fit_resumes_to_the_same_end(fit, tiny_run, capsys):
    # An epoch has 13 steps, and every tenth is validated.
    stops = [(4, "train", 5), (9, "train", 10), (12, "train", 13), (20, "validate", 20), (29, "train", 30)]
    for step, during, saved in stops:
        signal = spy(kill_at=step, sent="SIGTERM", during=during)
        assert stopped(*fit, "--run_dir=run", "--ckpt_path=last", signal) == 143
        assert saved_step("run") == saved and "stopped by SIGTERM" in capsys.readouterr().err
    assert run("fit", "--ckpt_path=run") == 0
    assert_same_run("run", tiny_run)


def test_accumulated_steps_and_validations_at_an_epochs_end_resume(fit):
    fit += ["--trainer.accumulate_grad_batches=2", "--trainer.max_steps=16", "--data.eval_limit=1"]
    fit += ["--trainer.val_check_interval=1.0", "--trainer.check_val_every_n_epoch=1", "--ckpt_path=last"]
    assert run(*fit, "--run_dir=whole") == 0
    for step, during, saved in [(2, "train", 3), (6, "train", 7), (14, "validate", 14)]:
        assert stopped(*fit, "--run_dir=run", spy(kill_at=step, sent="SIGTERM", during=during)) == 143
        assert saved_step("run") == saved
    assert run(*fit, "--run_dir=run") == 0
    assert_same_run("run", "whole")


@pytest.mark.parametrize(
    "signal", [spy(kill_at=0, sent="SIGTERM", during="test"), "--trainer.callbacks+=spy.EarlySigterm"]
)
def test_sigterm_ends_a_test_without_results(tiny_run, signal):
    assert stopped("test", "--ckpt_path", tiny_run, "--run_dir=out", *QUIET, signal) == 143
    assert not Path("out/results.json").exists()


@pytest.mark.parametrize("folder", [[], ["--run_dir=runs/mine"]])
def test_a_requeued_job_finds_its_folder(fit, tiny_run, monkeypatch, folder):
    for name, value in {"JOB_ID": 7, "NTASKS": 1, "ARRAY_JOB_ID": 5, "ARRAY_TASK_ID": 2}.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    fake_scontrol(monkeypatch)
    job = [*fit, *folder, spy(kill_at=16, sent="SIGUSR1")]
    assert stopped(*job) == 138 and Path("called").read_text() == "requeue 5_2\n"
    monkeypatch.setenv("SLURM_RESTART_COUNT", "1")
    assert run(*job) == 0
    [own] = Path("runs").iterdir()
    assert_same_run(own, tiny_run)
    assert not list(own.glob("hpc*"))


def test_a_job_that_cannot_be_requeued_goes_on(fit, monkeypatch, capsys):
    monkeypatch.setenv("SLURM_NTASKS", "1")
    fake_scontrol(monkeypatch, status=1)
    assert run(*fit, "--run_dir=run", "--trainer.max_steps=3", spy(kill_at=0, sent="SIGUSR1")) == 0
    assert "did not requeue" in capsys.readouterr().err and saved_step("run") == 3


def test_without_the_last_checkpoint_the_latest_that_opens_serves(fit, tiny_run):
    assert stopped(*fit, "--run_dir=run", spy(kill_at=4, sent="SIGTERM")) == 143
    assert run("export", "run", "model") == 0  # there is no best one yet
    shutil.copy(f"run/{LAST}", "early.ckpt")
    assert stopped("fit", "--ckpt_path=run", spy(kill_at=22, sent="SIGTERM")) == 143
    Path("run", LAST).unlink()
    shutil.copy("early.ckpt", "run/checkpoints")
    Path("run/checkpoints/cut.ckpt").touch()
    assert run("fit", "--ckpt_path=last", "--run_dir=run", spy(out=".")) == 0
    assert len(torch.load("rank0.pt")["questions"]) <= 20 * 8
    assert_same_run("run", tiny_run)


def test_what_a_fit_started_from_is_not_needed_again(fit, tiny_run):
    assert run("export", tiny_run, "start") == 0
    assert run(*fit, "--model.init_from=start", "--run_dir=run", "--trainer.max_steps=1") == 0
    shutil.rmtree("start")
    Path("run").rename("moved")
    assert run("fit", "--ckpt_path=moved", "--trainer.max_steps=2") == 0 and saved_step("moved") == 2


def test_the_trainers_settings_are_inherited_but_no_class(fit, capsys):
    def resumed_settings():
        assert stopped("fit", "--ckpt_path=run", "--print_config") == 0
        return yaml.safe_load(capsys.readouterr().out)

    assert run(*fit, "--run_dir=run", "--trainer.max_steps=1") == 0 and capsys.readouterr()
    checkpoint = torch.load(f"run/{LAST}")
    config = checkpoint[CONFIG_KEY]
    plain = {"accelerator": "cpu", "strategy": "ddp", "devices": [0, 1], "val_check_interval": "00:00:10:00"}
    plain |= {"gradient_clip_val": 0.5, "gradient_clip_algorithm": "value", "max_time": "00:01:00:00"}
    config["trainer"] |= plain | {"num_nodes": 2}
    torch.save(checkpoint, f"run/{LAST}")
    trainer = resumed_settings()["trainer"]
    assert {key: trainer[key] for key in plain} == plain and trainer["num_nodes"] == 1

    Path("planted.py").write_text("open('imported', 'w')")
    named = {"class_path": "planted.Thing"}
    config["trainer"] |= dict.fromkeys(["strategy", "accelerator", "profiler", "logger"], "planted.Thing")
    config["trainer"] |= {"callbacks": [named], "plugins": named, "max_time": named}
    config["model"] |= {"task": {"name": "numeric", "option": named}, "decoding": named}
    torch.save(checkpoint, f"run/{LAST}")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path.cwd())
        assert "planted" not in json.dumps(resumed_settings()) and not Path("imported").exists()


def test_changed_problems_are_refused_unless_they_are_asked_for(fit, capsys):
    shutil.copy(STEPS, "own.jsonl")
    assert run(*fit, "--data.path=own.jsonl", "--run_dir=run", "--trainer.max_steps=1") == 0
    Path("own.jsonl").rename("moved.jsonl")
    assert run("fit", "--ckpt_path=run", "--data.path=moved.jsonl", "--trainer.max_steps=2") == 0
    assert "other problems" not in capsys.readouterr().err
    Path("moved.jsonl").write_text(STEPS.read_text().replace("Add", "add"))
    assert run("fit", "--ckpt_path=run", "--trainer.max_steps=3") == 1 and saved_step("run") == 2
    assert "have changed since the checkpoint" in capsys.readouterr().err
    Path("moved.jsonl").rename("new.jsonl")
    assert run("fit", "--ckpt_path=run", "--data.path=new.jsonl", "--trainer.max_steps=3") == 0
    assert "warning: the checkpoint was trained on other problems" in capsys.readouterr().err


def test_a_fingerprint_follows_the_problems_and_not_their_storage(tiny_data):
    rows = stored.read(tiny_data)["train"]
    copy = rows.select(list(range(len(rows)))[::-1], keep_in_memory=True)
    assert fingerprint([copy]) != fingerprint([rows]) != fingerprint([rows.take(99)])
    assert fingerprint([copy.select(range(99, -1, -1), keep_in_memory=True)]) == fingerprint([rows])


@pytest.mark.parametrize(
    ("flags", "steps"),
    [
        ("max_steps=3", [2]),
        ("max_steps=12", [9, 11]),
        ("max_steps=-1 max_epochs=1 val_check_interval=1.0 check_val_every_n_epoch=5", [12]),
        ("max_steps=-1 max_time=00:00:00:00 val_check_interval=1.0 check_val_every_n_epoch=5", [1]),
        ("max_steps=3 limit_val_batches=0", []),
    ],
)
def test_the_last_step_is_validated(fit, flags, steps, monkeypatch):
    monkeypatch.setattr(Timer, "on_fit_start", lambda *_: None)  # so that a time of 0 allows one step
    assert run(*fit, "--run_dir=run", *(f"--trainer.{flag}" for flag in flags.split())) == 0
    assert Path("run/results.json").exists() == bool(steps) and Path("run/checkpoints/best.ckpt").exists()
    assert not steps or [step for step, _ in logged("run", "val/accuracy")] == steps
