"""What users stored with a release opens in this one, and what they wrote against it still works."""

import json
import shutil
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest
import torch
import yaml
from conftest import QUIET, ROOT, json_lines, run

import lightning_calc
from data_gen.__main__ import main as data_gen
from lightning_calc import CalcModule, Solver
from lightning_calc.data import stored
from lightning_calc.inference import storage
from lightning_calc.training import recipes

FIXTURES = ROOT / "tests/fixtures"
VERSION_1, VERSION_2 = FIXTURES / "v1", FIXTURES / "v2"
RECORDED = sorted(
    path.parent.relative_to(FIXTURES).as_posix() for path in FIXTURES.glob("v*/*/solutions.jsonl")
)
KILLED = [name for name in RECORDED if not name.endswith(("calibrated", "combination"))]

# What the docs of version 0.2.0 show: README.md, docs/ and docs/examples.
RELEASED_NAMES = {
    "lightning_calc": """BACKBONES FORMATS FUNCTIONS RANKERS TASKS TOOLS Backbone Batch CalcModule
        CalculatorError InputError Problem ProblemData Ranker Reinforce Reinforcement Solution SolutionFormat
        Solver Step Task Tool
        Solver.load Solver.solve Solver.stream Solution.to_dict
        CalcModule.from_recipe CalcModule.load_from_checkpoint CalcModule.collate CalcModule.solve
        CalcModule.lr ProblemData.from_problems ProblemData.from_dataset
        Task.read_answer Task.is_correct Task.reward Task.gold_fault Task.refusal Tool.call
        Ranker.choose Ranker.confidence SolutionFormat.read SolutionFormat.targets SolutionFormat.call
        SolutionFormat.finish SolutionFormat.lines SolutionFormat.constraint
        Backbone.decode Backbone.encode Backbone.start Backbone.directions Backbone.create Backbone.describe
        Backbone.restore Backbone.for_solving Backbone.searching Backbone.attention""",
    "lightning_calc.model.batch": "Questions",
    "lightning_calc.model.loss": "masked_cross_entropy",
    "lightning_calc.symbolic.calculator": "calculate",
    "lightning_calc.symbolic.calls": "call call_all",
    "lightning_calc.symbolic.equations": "exact_text solve_system",
    "lightning_calc.symbolic.functions": "FUNCTIONS functions_in",
    "lightning_calc.text.problem": "Problem Step",
    "lightning_calc.text.targets": "Direction",
    "lightning_calc.text.tokenizer": "PAD Tokenizer",
    "lightning_calc.training.sharding": "Sharded",
    "data_gen.sets": "Generated",
}
RELEASED_ENTRIES = {
    "TASKS": "numeric exact probability arithmetic",
    "FORMATS": "steps prose templates equations spans gold_templates",
    "TOOLS": "calculator symbolic",
    "BACKBONES": "dual_decoder span_pointer language_model retrieval combination",
    "RANKERS": "score answer share",
}
RUN_FLAGS = "--config --plugin --run_dir --ckpt_path --seeds --seed_everything --checkpoint_every"
RELEASED_FLAGS = {
    "solve": "--input --column --model --no-scope --top --beam --min-confidence --precision --json --plugin",
    "explain": "-o --direction --model --no-scope --precision",
    "calc": "--json",
    "demo": "--model --host --port",
    "export": "--half --calibrate --precision",
    "compare": "--by --show --json",
    "report": "-o",
    "label": "--samples",
    "dashboard": "--entity --dry-run",
    "crossval": "--config --run_dir --folds --seeds",
    **dict.fromkeys(["fit", "validate", "test", "predict"], RUN_FLAGS),
    "data_gen check": "--question --steps --format",
    "data_gen stats": "--plot",
    "data_gen probability": "--out --seed --workers --train --validation --test --reworded --wide",
    "data_gen mathematics": "--train --test --exclude",
    "data_gen school": "--train --validation --seed",
}
RELEASED_RECIPES = """quickstart probability probability-reworded arithmetic mathematics table-ours
    table-article general-base general gpu/larger-lm gpu/sharded-lm own-steps own-equations own-lm gsm8k
    dolphin-one-decoder dolphin-two-decoders dolphin-reinforce word-base dolphin draw alg514 svamp word-model
    retrieval combination paper/probability paper/dolphin combined/alone combined/dual-base combined/dual
    combined/language combined/nearest combined/product combined/verified""".split()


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


@pytest.mark.parametrize("name", KILLED)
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


def test_a_calibrated_model_keeps_its_curve_and_threshold():
    assert run("export", VERSION_2 / "calibrated/model", "again") == 0
    decoding = storage.read("again")[0]["decoding"]
    assert (decoding["calibration"], decoding["min_confidence"]) == ([3.5845, 4.7839], 0.8865)


def test_a_combinations_run_validates_as_it_did_without_its_members_runs():
    shutil.copy(VERSION_2 / "split.jsonl", ".")
    source = VERSION_2 / "combination/run"
    assert run("validate", "--ckpt_path", source, "--run_dir=now", "--trainer.precision=32", *QUIET) == 0
    assert run("export", source, "out") == 0
    now, then = (json_lines(Path(path, "predictions.jsonl").read_text()) for path in ("now", source))
    for found, expected in zip(now, then, strict=True):
        assert expected.keys() <= found.keys() and found["answer"] == expected["answer"]
        # The release rounded the language model to 8 bits in another way.
        assert found["confidence"] == pytest.approx(expected["confidence"], abs=0.02)


def test_a_run_of_several_seeds_is_compared_takes_another_and_is_tested_again(capsys):
    def accuracies():
        return [seed["accuracy"] for seed in json.loads(Path("runs/summary.json").read_text())["each"]]

    shutil.copytree(VERSION_2 / "seeds", ".", dirs_exist_ok=True)
    shutil.copy(VERSION_2 / "split.jsonl", ".")
    then = accuracies()
    assert run("compare", "runs") == run("report", "runs") == 0
    assert run("fit", "--config=config.yaml", "--run_dir=runs", "--seeds", 1, 2) == 0
    assert "Seed 1 is done" in capsys.readouterr().out
    assert run("test", "--ckpt_path=runs", *QUIET) == 0
    assert len(accuracies()) == 3 and accuracies()[:2] == then


@pytest.mark.parametrize("module", RELEASED_NAMES)
def test_released_names_can_be_imported(module):
    assert attrgetter(*RELEASED_NAMES[module].split())(import_module(module))


@pytest.mark.parametrize("registry", RELEASED_ENTRIES)
def test_released_entries_resolve(registry):
    assert all(getattr(lightning_calc, registry)[name] for name in RELEASED_ENTRIES[registry].split())


@pytest.mark.parametrize("command", RELEASED_FLAGS)
def test_released_flags_exist(command, capsys):
    with pytest.raises(SystemExit):
        data_gen([*command.split()[1:], "--help"]) if " " in command else run(command, "--help")
    assert set(RELEASED_FLAGS[command].split()) <= set(capsys.readouterr().out.replace(",", " ").split())


def test_released_recipes_are_found_by_their_names():
    assert all(path.is_file() for name in RELEASED_RECIPES for path in recipes.chain(name))


@pytest.mark.parametrize(
    ("given", "released"),
    [(False, "v1/config.yaml"), (True, "v1/config.yaml"), (True, "v2/spans/run/config.yaml")],
)
def test_released_config_keys_parse_and_keep_their_defaults(given, released, capsys):
    """A run's config holds every key. That of version 1 holds the defaults."""

    def flat(config, prefix=""):
        for key, value in config.items():
            yield from flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]

    then = dict(flat(yaml.safe_load((FIXTURES / released).read_text())))
    with pytest.raises(SystemExit) as stop:
        run("fit", *[f"--config={FIXTURES / released}"] * given, "--print_config")
    now = dict(flat(yaml.safe_load(capsys.readouterr().out)))
    assert stop.value.code == 0 and {key: now[key] for key in then} == then


def test_a_stored_config_may_name_a_callback_that_has_moved(capsys):
    config = yaml.safe_load((VERSION_1 / "config.yaml").read_text())
    config["trainer"]["callbacks"] = [{"class_path": "lightning_calc.training.reporting.Throughput"}]
    Path("config.yaml").write_text(yaml.safe_dump(config))
    with pytest.raises(SystemExit) as stop:
        run("fit", "--config=config.yaml", "--print_config")
    assert stop.value.code == 0 and "tracking.callbacks.Throughput" in capsys.readouterr().out
