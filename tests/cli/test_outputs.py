"""A command replaces its own earlier output, and no other file."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, run

from data_gen.__main__ import main as data_gen
from lightning_calc.plots import new_figure

VERSION_1 = ROOT / "tests/fixtures/v1"
SMALL = ["probability", "--out=set", "--train=10", "--validation=2", "--test=2", "--workers=1"]
COMMANDS = {
    "report.html": lambda path: run("report", VERSION_1 / "prose/run", "-o", path),
    "map.html": lambda path: run("explain", "What is 1 + 2?", "--model=arithmetic", "-o", path),
    "map.png": lambda path: run("explain", "What is 1 + 2?", "--model=arithmetic", "-o", path),
    "answers.png": lambda path: data_gen(["stats", str(VERSION_1 / "data"), "--plot", str(path)]),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_page_or_picture_replaces_only_its_like(name, capsys):
    path, command = Path(name), COMMANDS[name]
    if path.suffix == ".png":
        new_figure(1, 1).savefig(path)
    else:
        path.write_text("<title>Attention</title><title>lightning-calc runs</title>")
    own = path.read_bytes()
    assert command(path) == 1 and f"{name} exists" in capsys.readouterr().err and path.read_bytes() == own
    path.unlink()
    os.mkfifo(path)
    assert command(path) == 1 and path.is_fifo()
    path.unlink()
    path.touch()
    assert command(path) == command(path) == 0 and path.stat().st_size > 1000


@pytest.mark.parametrize(
    "files",
    [
        {"model.safetensors": "weights"},
        {"model.json": '{"format": "layers-model"}', "model.safetensors": "weights"},
        {"model.json/notes.txt": "mine"},
        {"README.md": "mine"},
    ],
)
def test_export_keeps_files_that_only_have_its_names(files):
    for name, text in files.items():
        Path("model", name).parent.mkdir(parents=True, exist_ok=True)
        Path("model", name).write_text(text)
    assert run("export", VERSION_1 / "model", "model") == 1
    assert {name: Path("model", name).read_text() for name in files} == files


def test_export_replaces_the_model_of_a_release():
    shutil.copytree(VERSION_1 / "model", "model")
    assert run("export", "arithmetic", "model") == run("export", "arithmetic", "model") == 0


@pytest.mark.parametrize(
    "name", ["notes.txt", "train/notes.txt", "train/mine.arrow", "train/more/state.json"]
)
def test_a_data_set_with_another_file_is_not_replaced(name, capsys):
    shutil.copytree(VERSION_1 / "data", "set")
    Path("set", name).parent.mkdir(exist_ok=True)
    Path("set", name).write_text("mine")
    assert data_gen(SMALL) == 1 and name in capsys.readouterr().err
    assert Path("set", name).read_text() == "mine"


def test_only_our_manifest_marks_a_data_set():
    Path("set").mkdir()
    Path("set/manifest.json").write_text('{"counts": {"train": 1}}')
    assert data_gen(SMALL) == 1
    shutil.copytree(VERSION_1 / "data", "set", dirs_exist_ok=True)
    assert data_gen(SMALL) == 0
