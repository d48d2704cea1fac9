"""What users stored with a release opens in this one, and what they wrote against it still works."""

import shutil
from importlib import import_module
from pathlib import Path

import pytest
import torch
import yaml
from conftest import QUIET, ROOT, json_lines, run

from lightning_calc import CalcModule, ProblemData, Solver
from lightning_calc.data import stored
from lightning_calc.inference import storage

FIXTURES = ROOT / "tests/fixtures"
VERSION_1 = FIXTURES / "v1"
RECORDED = sorted(
    path.parent.relative_to(FIXTURES).as_posix() for path in FIXTURES.glob("v*/*/solutions.jsonl")
)
RELEASED_NAMES = {
    "": "InputError Solution Solver __version__",
    ".cli": "main",
    ".inference.reasoner": "Decoding",
    ".inference.solver": "Solution Solver",
    ".model.architecture": "Architecture",
    ".text.problem": "Problem Step",
    ".training.checkpoints": "LastAndBest",
    ".training.datamodule": "ProblemData",
    ".training.loggers": "Wandb",
    ".training.media": "WandbMedia",
    ".training.module": "CalcModule",
    ".training.optimization": "Optimization",
    ".training.reinforce": "Reinforce Reinforcement",
    ".training.reporting": "Predictions Progress Throughput",
}
RELEASED_FLAGS = {
    "solve": "--input --column --model --no-scope --top --beam --json",
    "explain": "--output -o --direction --model --no-scope",
    "calc": "--json",
    "report": "--output -o",
    "dashboard": "--entity --project --dry-run",
    "crossval": "--config -c --run_dir --folds",
}


def prepare(name):
    if name.endswith(("pretrained", "language-model")):
        pytest.importorskip("transformers")
    if name.endswith("language-model"):
        shutil.copytree((FIXTURES / name).with_name("base"), "base")


@pytest.mark.parametrize("name", ["model", "last.ckpt"])
def test_probability_models_of_version_1_give_their_solutions(name):
    expected = json_lines((VERSION_1 / "solutions.jsonl").read_text())
    found = Solver.load(VERSION_1 / name).solve(row["question"] for row in expected)
    assert [(s.steps, s.answer) for s in found] == [(row["steps"], row["answer"]) for row in expected]


def test_a_run_of_version_1_resumes_on_its_data():
    assert {name: len(rows) for name, rows in stored.read(VERSION_1 / "data").items()} == {
        "train": 8,
        "validation": 2,
        "interpolation": 2,
        "extrapolation": 2,
    }
    start = ["--ckpt_path", VERSION_1 / "last.ckpt", "--data.path", VERSION_1 / "data", *QUIET]
    assert run("fit", *start, "--trainer.max_steps=302", "--run_dir=run") == run("test", *start) == 0
    assert Path("run/checkpoints/last.ckpt").exists()


@pytest.mark.parametrize("name", RECORDED)
def test_exported_models_give_their_solutions(name):
    prepare(name)
    expected = json_lines((FIXTURES / name / "solutions.jsonl").read_text())
    found = Solver.load(FIXTURES / name / "model", "32").solve([row["question"] for row in expected], top=3)
    for solution, row in zip(found, expected, strict=True):
        for key in "steps", "answer", "status", "calculated":
            assert getattr(solution, key) == row[key]
        assert solution.confidence == pytest.approx(row["confidence"], abs=1e-3)
        assert [other["score"] for other in solution.top] == pytest.approx(
            [o["score"] for o in row["top"]], abs=1e-3
        )


@pytest.mark.parametrize("name", RECORDED)
def test_killed_runs_resume_to_the_weights_that_their_release_reached(name):
    prepare(name)
    shutil.copytree(FIXTURES / name / "run", "run")
    for table in (FIXTURES / name).parent.glob("*.jsonl"):
        shutil.copy(table, ".")
    before = CalcModule.load_from_checkpoint("run/checkpoints/last.ckpt").network.state_dict()
    assert run("fit", "--ckpt_path=run") == run("report", "run") == 0
    after, expected = (
        storage.read(path)[1] for path in ("run/checkpoints/last.ckpt", FIXTURES / name / "model")
    )

    def distance(weights):
        return torch.cat([(weights[key] - expected[key]).flatten() for key in expected]).norm()

    # Rounding differs between processors, and an older torch may draw other dropout masks from a seed.
    # The language model ends 0.13 to 0.25 of the way off, depending on the instructions that BLAS may use.
    tolerance = 0.5 if name.endswith("language-model") else 0.1
    assert distance(after) < (tolerance if torch.__version__ >= "2.13" else 2) * distance(before)


@pytest.mark.parametrize("module", RELEASED_NAMES)
def test_released_names_can_be_imported(module):
    assert all(
        hasattr(import_module(f"lightning_calc{module}"), name) for name in RELEASED_NAMES[module].split()
    )


@pytest.mark.parametrize("command", RELEASED_FLAGS)
def test_released_flags_exist(command, capsys):
    with pytest.raises(SystemExit):
        run(command, "--help")
    assert set(RELEASED_FLAGS[command].split()) <= set(capsys.readouterr().out.replace(",", " ").split())


def test_released_config_keys_parse_and_keep_their_defaults(capsys):
    def flat(config, prefix=""):
        for key, value in config.items():
            yield from flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]

    released = dict(flat(yaml.safe_load((VERSION_1 / "config.yaml").read_text())))
    for options in [], [f"--config={VERSION_1 / 'config.yaml'}"]:
        with pytest.raises(SystemExit) as stop:
            run("fit", *options, "--print_config")
        now = dict(flat(yaml.safe_load(capsys.readouterr().out)))
        assert stop.value.code == 0 and {key: now[key] for key in released} == released


def test_data_without_a_module_yields_lists_of_problems_with_their_templates():
    data = ProblemData(str(VERSION_1 / "equations.jsonl"), batch_size=4)
    data.setup("fit")
    batch = next(iter(data.train_dataloader()))
    assert isinstance(batch, list) and {problem.steps[0].text for problem in batch} <= {"x=N1+N2", "x=N2-N1"}
