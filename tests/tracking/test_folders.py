"""A run replaces only what a run of its kind wrote, and shares its folder with no other."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import QUIET, ROOT, run

from lightning_calc.tracking import folders

RELEASED = ROOT / "tests/fixtures/v1/characters/run"


@pytest.fixture
def fit(tiny_config):
    return ["fit", "--config", tiny_config, "--trainer.max_steps=1", "--data.eval_limit=1", *QUIET]


@pytest.mark.parametrize(
    "name", ["config.yaml", "metrics.csv", "results.json", "predictions.jsonl", "run.json"]
)
def test_a_users_file_stays(fit, tiny_run, capsys, name):
    Path(name).write_text('{"mine": 1}')
    for command in fit, ["test", "--ckpt_path", tiny_run, *QUIET]:
        assert run(*command, "--run_dir=.") == 1 and f"{name} is not a run's" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, '{"mine": 1}')]


def test_a_copy_of_a_runs_config_or_checkpoint_makes_no_run_folder(tiny_run):
    shutil.copy(tiny_run / "config.yaml", ".")
    assert run("fit", "--config=config.yaml", "--run_dir=.") == 1
    Path("config.yaml").write_text("mine: 1")
    shutil.copytree(tiny_run / "checkpoints", "checkpoints")
    assert run("fit", "--ckpt_path=checkpoints/last.ckpt", "--trainer.max_steps=31", *QUIET) == 0
    assert Path("config.yaml").read_text() == "mine: 1" and list(Path("runs").glob("*/checkpoints"))


def test_a_command_runs_again_onto_its_own_output_only(fit, tiny_run, capsys):
    fit += ["--trainer.enable_checkpointing=false"]
    test = ["test", "--ckpt_path", tiny_run, "--data.eval_limit=1", *QUIET]
    Path("notes.txt").write_text("mine")
    assert run(*fit, "--run_dir=.") == run(*fit, "--run_dir=.", "--name=other") == 0
    assert run(*test, "--run_dir=out") == 0
    Path("out/run.json").unlink()  # as the first release left it
    assert run(*test, "--run_dir=out", "--name=other") == 0
    assert run(*test, "--run_dir=.") == run(*fit, "--run_dir=out") == run(*fit, "--run_dir=notes.txt") == 1
    assert "holds an earlier evaluation" in capsys.readouterr().err and not list(Path().rglob("*edited*"))


def test_an_edited_config_is_kept_and_a_newer_folder_refused(capsys):
    shutil.copytree(RELEASED, "run")
    shutil.copy(RELEASED.parents[1] / "steps.jsonl", ".")
    config, resume = Path("run/config.yaml"), ["fit", "--ckpt_path=run", "--trainer.max_steps=251"]
    assert run(*resume) == 0 and not list(Path("run").glob("*edited*"))
    config.write_text(edited := config.read_text().replace("max_steps: 251", "max_steps: 900"))
    assert run(*resume) == 0 and Path("run/config-edited-1.yaml").read_text() == edited
    manifest = json.loads(Path("run/run.json").read_text())
    Path("run/run.json").write_text(json.dumps(manifest | {"format_version": manifest["format_version"] + 1}))
    assert run(*resume) == 1 and "upgrade lightning-calc" in capsys.readouterr().err


def test_two_runs_cannot_share_a_folder(fit, capsys):
    with folders.claimed(Path("run"), "fit"):
        assert run(*fit, "--run_dir=run") == 1 and "another run is using run" in capsys.readouterr().err
    assert run(*fit, "--run_dir=run") == 0
    before = Path("run/metrics.csv").read_text()
    with folders.claimed(Path("run"), "fit"):
        assert run("fit", "--ckpt_path=run", "--trainer.max_steps=2") == 1
    assert Path("run/metrics.csv").read_text() == before
