"""What would give a wrong result or none, without a word, is refused, mended or named."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from conftest import QUIET, ROOT, json_lines, run
from tiny_models import save_language_model

from data_gen.__main__ import main as data_gen
from lightning_calc import InputError, Problem, Solver
from lightning_calc.data import stored
from lightning_calc.data.repeats import repeated
from lightning_calc.inference import storage

FIXTURES = ROOT / "tests/fixtures"
SHAPE = {"width": 8, "heads": 2, "feedforward": 8, "encoder_layers": 1, "decoder_layers": 1}
BRIEF = ["--trainer.max_steps=1", "--trainer.limit_val_batches=0", "--run_dir=run", *QUIET]
SUMS = ["fit", "--config=own-equations", f"--model.architecture={json.dumps(SHAPE)}", *BRIEF]


def row(a, b, split="train", **cells):
    solved = {"question": f"Add {a} and {b}.", "answer": a + b, "equations": f"x={a}+{b}"}
    return solved | {"split": split} | cells


def table(*rows):
    rows = [*rows, row(71, 72, "validation"), row(81, 82, "test")]
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "--data.path=own.jsonl"


def zero_the_middle(path):
    data = bytearray(path.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 64] = bytes(64)
    assert data != path.read_bytes()
    path.write_bytes(data)


def test_zeroed_bytes_are_found_in_an_export_a_checkpoint_and_a_data_set(tiny_run, tiny_data):
    assert run("export", tiny_run, "model") == 0
    shutil.copy(tiny_run / "checkpoints/best.ckpt", ".")
    shutil.copytree(tiny_data, "data")
    for path in "model/model.safetensors", "best.ckpt", *Path("data/train").glob("data*.arrow"):
        zero_the_middle(Path(path))
    for opening, path in (Solver.load, "model"), (Solver.load, "best.ckpt"), (stored.read, "data"):
        with pytest.raises(InputError, match="damaged"):
            opening(Path(path))


@pytest.mark.parametrize("name", storage.bundled())
def test_the_bundled_weights_match_their_checksum(name):
    shutil.copytree(ROOT / "lightning_calc/bundled" / name, "model")
    assert storage.read("model")[1]
    zero_the_middle(Path("model/model.safetensors"))
    with pytest.raises(InputError, match="damaged"):
        storage.read("model")


def test_an_export_holds_no_absolute_path(tiny_run, tiny_data):
    pytest.importorskip("transformers")
    shutil.copytree(FIXTURES / "v1/pretrained/model", "encoder")
    found = json.loads(Path("encoder/model.json").read_text())
    found["architecture"]["pretrained"] = found["encoder"]["_name_or_path"] = str(Path.cwd() / "bert")
    Path("encoder/model.json").write_text(json.dumps(found))
    backbone = json.dumps({"name": "combination", "members": {"one": str(Path.cwd() / "encoder")}})
    assert run("fit", "--config=combination", f"--model.backbone={backbone}", table(row(3, 4)), *BRIEF) == 0
    for source in tiny_run, "encoder", "run":
        assert run("export", source, "model") == 0 and Solver.load("model").solve("Add 1 and 2.")
        text = Path("model/README.md").read_text() + Path("model/model.json").read_text()
        assert str(Path.cwd()) not in text and str(tiny_data.parent) not in text


def test_a_card_names_a_local_base_without_its_path_and_the_base_cannot_be_swapped(capsys):
    pytest.importorskip("peft")
    base = Path(save_language_model("llama", "base")).absolute()
    assert run("fit", "--config=own-lm", f"--model.backbone.base={base}", table(row(3, 4)), *BRIEF) == 0
    assert "no effect" not in capsys.readouterr().err
    assert run("export", "run", "model") == 0 and str(base) not in Path("model/README.md").read_text()
    assert run("fit", "--ckpt_path=run", "--trainer.max_steps=2", "--model.architecture.width=64") == 0
    assert "model.architecture.width will have no effect" in capsys.readouterr().err
    assert run("test", "--ckpt_path=run", "--model.backbone.base=owner/other", *QUIET) == 1
    assert "not owner/other" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("question", "answer", "found"),
    [
        ("what is 12 + 4", "16", ({0}, set())),
        ("What is １２+4?", "17", ({0}, set())),
        ("So what is 4+12?", "16", (set(), {0})),
        ("What is 12*4?", "48", (set(), set())),
        ("What is 12-4?", "8", (set(), set())),
        ("What is 1.2+4?", "5.2", (set(), set())),
    ],
)
def test_what_counts_as_a_repeat(question, answer, found):
    assert repeated([Problem(question, answer)], [Problem("What is 12+4?", "16")]) == found


def test_check_lists_repeats_and_a_fit_leaves_them_out(capsys):
    rows = [row(3, 4), row(5, 6), row(81, 82, question="add 81 and 82"), row(72, 71)]
    data = table(*rows)
    assert data_gen(["check", "own.jsonl"]) == 1
    out = capsys.readouterr().out
    assert "line 6: this test row repeats" in out and "line 5: note: this validation row nearly" in out
    assert run(*SUMS, data) == 0
    errors = capsys.readouterr().err
    assert "1 of 4 training problems are left out" in errors and "1 of 4 training problems repeat" in errors
    assert "Training on the 3 of 3" in errors
    assert run("test", "--ckpt_path=run", "--run_dir=out", *QUIET) == 0
    assert len(json_lines(Path("out/predictions.jsonl").read_text())) == 1
    assert run(*SUMS, data, "--data.test_files=own.jsonl", "--run_dir=other") == 0
    assert "4 of 4 training problems repeat" in capsys.readouterr().err


def test_repeats_are_left_out_of_a_stored_set_of_steps(tiny_config, tiny_data, capsys):
    rows = stored.read(tiny_data)["train"].take(9).to_list()
    stored.write(Path("set"), {"train": [rows], "test": [rows[:2]]}, {})
    assert run("fit", "--config", tiny_config, "--data.path=set", *BRIEF) == 0
    assert "2 of 9 training problems are left out" in capsys.readouterr().err


@pytest.mark.parametrize("own", [[], [row(7, 8)]])
def test_labels_take_the_place_of_rows_without_a_solution(own):
    data = table(row(3, 4, equations=""), row(5, 6, equations="x=5*6"), *own)
    labels = [Problem(f"Add {a} and {b}.", str(a + b), equations=f"x={b}+{a}") for a, b in [(3, 4), (5, 6)]]
    labels += [Problem("Add 7 and 8.", "15", equations="x-8=7") for _ in own]
    stored.write(Path("labels"), {"extra": [[problem.to_row() for problem in labels]]}, {})
    fit = ["fit", "--config=retrieval", "--data.fold=null", "--data.canonical=false", "--data.extra=[labels]"]
    assert run(*fit, data, *BRIEF) == 0
    examples = dict(storage.read("run")[0]["examples"])
    assert len(examples) == 2 + len(own) and all(line.startswith("x=") for line in examples.values())


@pytest.mark.parametrize(
    "limit", ["max_steps=0", "max_epochs=0", "limit_train_batches=0", "max_time=00:00:00:00"]
)
def test_a_fit_that_would_write_nothing_fails(limit, capsys):
    assert run(*SUMS, table(row(3, 4)), f"--trainer.{limit}") == 1
    assert limit.partition("=")[0] in capsys.readouterr().err.splitlines()[-1]


def test_a_finished_fit_says_so_and_makes_no_empty_copy(tiny_run, capsys):
    shutil.copytree(tiny_run, "run", symlinks=True)
    assert run("fit", "--ckpt_path=run", *QUIET) == 0 and "took no step" in capsys.readouterr().err
    assert run("fit", "--ckpt_path=run", "--run_dir=copy", *QUIET) == 1
    assert run("test", "--ckpt_path=run", "--trainer.limit_test_batches=0", *QUIET) == 1


def test_the_calculator_cannot_be_taken_from_equations(capsys):
    off, data = "--model.decoding.calculator=false", table(row(3, 4))
    assert run(*SUMS, data, off) == 1 and run(*SUMS, data) == 0 and run("test", "--ckpt_path=run", off) == 1
    assert capsys.readouterr().err.count("calculator cannot be false") == 2


def test_settings_without_an_effect_are_named(capsys):
    data = table(row(3, 4))
    assert run(*SUMS, data, "--run_dir=plain") == 0 and "warning" not in capsys.readouterr().err
    unused = {
        "model.architecture.frozen_layers": 1,
        "model.optimization.pretrained_lr": 0.1,
        "model.optimization.final_share": 0.5,
        "model.decoding.plausibility": 2,
        "model.tool": "symbolic",
        "data.held_out": "[own.jsonl]",
        "data.folds": 3,
        "reinforce.kl": 0.1,
        "wandb.log_model": "true",
    }
    others = ["--model.optimization.schedule=constant", "--model.decoding.vote=score"]
    assert run(*SUMS, data, *others, *(f"--{key}={value}" for key, value in unused.items())) == 0
    errors = capsys.readouterr().err
    assert [key for key in unused if f"{key} will have no effect" not in errors] == []
    assert run(*SUMS, data, "--reinforce.after_steps=5", "--run_dir=short") == 0
    assert "without REINFORCE" in capsys.readouterr().err
    assert run("validate", "--ckpt_path=run", "--data.test_files=own.jsonl", *QUIET) == 0
    assert "data.test_files will have no effect" in capsys.readouterr().err
    assert run("export", "run", "model", "--precision=0.5") == 1


def test_flags_win_over_a_resumed_optimizer(tiny_run, capsys):
    shutil.copytree(tiny_run, "run", symlinks=True)
    resume = ["fit", "--ckpt_path=run", "--trainer.max_steps=31", "--trainer.limit_val_batches=0", *QUIET]
    assert run(*resume, "--model.optimization.optimizer=adam") == 1
    assert "keeps its optimizer" in capsys.readouterr().err
    assert run(*resume, "--model.optimization.weight_decay=0.25", "--model.optimization.betas=[0.5,0.6]") == 0
    group = torch.load("run/checkpoints/last.ckpt")["optimizer_states"][0]["param_groups"][0]
    assert (group["weight_decay"], tuple(group["betas"])) == (0.25, (0.5, 0.6))
