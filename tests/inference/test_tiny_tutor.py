"""The panel's members and `frozen_layers`, on language models that are small enough to train here."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import scripted
import torch
from conftest import QUIET, run, weights
from tiny_models import save_language_model

from lightning_calc import InputError, Solver
from lightning_calc.inference import storage
from lightning_calc.inference.panel import opinions
from lightning_calc.inference.panel.opinions import Case
from lightning_calc.model.language_model.network import LanguageModel

pytest.importorskip("peft")

ROWS = [
    {"question": "Join 1, 8.", "answer": 9, "steps": "Join.\nSo: 1 + 8 => 9\nAnswer: n = 9"},
    {"question": "Is 3 over 2?", "answer": "yes", "steps": "So: compare 3, 2 => 3 > 2\nAnswer: yes"},
]
QUESTION = ROWS[0]["question"]


def fit(folder, steps, layers=1, **backbone):
    folder.mkdir(exist_ok=True)
    rows = [row | {"split": split} for split in ("train", "validation", "test") for row in ROWS]
    (data := folder / "problems.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    backbone |= {"name": "language_model", "base": str(save_language_model("llama", folder / "base", layers))}
    short = [
        f"--model.backbone={json.dumps(backbone)}",
        "--model.optimization.pretrained_lr=0.02",
        '--model.decoding={"beam": 1, "max_tokens": 50, "grammar": false, "vote": "surprise"}',
        "--trainer.max_epochs=-1",
        "--trainer.limit_val_batches=0",
        f"--trainer.max_steps={steps}",
        "--checkpoint_every=1000",
    ]
    assert (
        run("fit", "--config=own-lm", f"--data.path={data}", f"--run_dir={folder}/run", *short, *QUIET) == 0
    )
    return folder / "run"


@pytest.fixture(scope="module")
def tutor(tmp_path_factory):
    return storage.load(fit(tmp_path_factory.mktemp("tutor"), 40, rank=0), "32")


@pytest.fixture
def auto(tutor, monkeypatch):
    """The real search writes, and a scripted `general` contradicts it."""
    scripted.install(monkeypatch, general="x=5")
    load = storage.load
    monkeypatch.setattr(storage, "load", lambda name, *how: tutor if name == "tutor" else load(name, *how))


def test_samples_depend_on_their_question_alone(tutor):
    def sampled(*questions):
        cases = [Case(question, None, None) for question in questions]
        return [[c.steps for c, _ in opinion.votes] for opinion in opinions.samples(tutor, cases)]

    strange = "What of 47 and 345?"  # It is unsure of this one, so that its samples differ.
    [alone] = sampled(strange)
    torch.manual_seed(1)
    assert sampled(strange, QUESTION, strange)[::2] == [alone, alone]
    assert len(alone) == opinions.SAMPLES and len({tuple(steps) for steps in alone}) > 1


@pytest.mark.parametrize("options", [{}, {"beam": 3}, {"top": 2}])
def test_every_member_is_heard(auto, options):
    number, yes = Solver.load().solve([row["question"] for row in ROWS], min_confidence=0, **options)
    assert (number.answer, yes.answer, len(number.top)) == ("9", "True", options.get("top", 0))
    assert [(check["by"], check["agrees"]) for check in yes.checks] == [("samples", True)]
    assert {"general": False, "samples": True}.items() <= {
        c["by"]: c["agrees"] for c in number.checks
    }.items()


def test_the_search_shows_each_step_once_and_a_terminal_gets_the_same_text(auto, monkeypatch, capsys):
    seen = []
    Solver.load().attempts([QUESTION], watch=lambda *step: seen.append(step))
    assert seen == [("Join.", None), ("So: 1 + 8 = 9", "9")]
    assert run("solve", QUESTION) == 0
    piped = capsys.readouterr().out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("solve", QUESTION) == 0 and capsys.readouterr().out == piped


def test_explain_shows_what_the_panel_decided(auto, monkeypatch, capsys):
    monkeypatch.setattr(scripted.Panel, "load", lambda: replace(scripted.PANEL, min_confidence=1))
    assert run("explain", QUESTION, "-o", "page.html") == 0
    for shown in capsys.readouterr().out, Path("page.html").read_text(encoding="utf-8"):
        assert "No answer (unsure)" in shown and "equations differ" in shown and "Answer: n" not in shown


def test_frozen_layers_do_not_learn_and_the_export_solves():
    folder = fit(Path("fit"), 3, layers=2, rank=2, frozen_layers=1)
    ups = {name: up for name, up in weights(folder / "checkpoints/last.ckpt").items() if "lora_B" in name}
    learnt = {(name.split("layers.")[1][0], bool(up.any())) for name, up in ups.items()}  # They start at 0.
    assert learnt == {("0", False), ("1", True)}
    assert run("export", folder, "model") == 0
    [exported], [plain] = (m.solve([QUESTION]) for m in (storage.load("model", "32"), storage.load(folder)))
    assert exported.winner.steps == plain.winner.steps != []
    for rank, count in (2, 2), (2, -1), (0, 1):
        with pytest.raises(InputError, match="frozen_layers"):
            LanguageModel("fit/base", rank=rank, frozen_layers=count)
