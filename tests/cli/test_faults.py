"""A fault ends in a short message, with earlier files intact and the next run working."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import run

from data_gen.__main__ import main as data_gen

QUIET = "--wandb.mode=disabled"
SMALL = ["probability", "--out=set", "--train=10", "--validation=2", "--test=2", "--workers=1"]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def on_a_full_disk(*arguments):
    """Writing past 20 kB of any file fails."""
    process = subprocess.run(
        [sys.executable, "-B", "-m", *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1 and "Traceback" not in process.stderr
    return process.stderr.splitlines()[-1]


def test_a_full_disk_during_generation():
    assert data_gen(SMALL) == 0
    before = contents(".")
    assert on_a_full_disk("data_gen", *SMALL, "--train=2000") == "error: set: File too large"
    assert contents(".") == before and data_gen(SMALL) == 0


def test_a_full_disk_during_a_checkpoint(tiny_run):
    shutil.copytree(tiny_run, "run", symlinks=True)
    before = contents("run/checkpoints")
    resume = ["fit", "--ckpt_path=run", "--trainer.max_steps=32", QUIET]
    assert on_a_full_disk("lightning_calc", *resume).endswith("best.ckpt: File too large")
    assert contents("run/checkpoints") == before and run(*resume) == 0


def test_ctrl_c_during_generation():
    assert data_gen(SMALL) == 0
    before = contents(".")
    command = [sys.executable, "-m", "data_gen", *SMALL, "--train=1000000"]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while sum(path.stat().st_size for path in Path().glob(".set-*/new/train/*.arrow")) < 100_000:
        assert process.poll() is None
        time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130 and errors.endswith("interrupted\n") and "Traceback" not in errors
    assert contents(".") == before


@pytest.mark.parametrize("command", ["fit", "export"])
def test_ctrl_c_during_saving(tiny_run, monkeypatch, capsys, command):
    def half_written(path, data):
        with path.open("wb") as file:
            file.write(data[:100])
        raise KeyboardInterrupt

    shutil.copytree(tiny_run, "run", symlinks=True)
    assert run("export", "run", "model") == 0
    before = contents("run/checkpoints") | contents("model")
    arguments = ["--ckpt_path=run", "--trainer.max_steps=32", QUIET] if command == "fit" else ["run", "model"]
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half_written)
        assert run(command, *arguments) == 130
    assert capsys.readouterr().err.endswith("interrupted\n")
    assert contents("run/checkpoints") | contents("model") == before and run(command, *arguments) == 0


def test_a_mistyped_key_in_a_config_is_named(tiny_config):
    Path("own.yaml").write_text(f"extends: {tiny_config}\nmodel: {{optimisation: {{lr: 0.1}}}}")
    with pytest.raises(SystemExit, match="optimisation") as stop:
        run("fit", "--config", "own.yaml")
    assert len(str(stop.value).splitlines()) <= 3
