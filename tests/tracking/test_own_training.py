"""From a user's file to a model, a report and a dashboard."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT, json_lines, run, wandb_records
from playwright.sync_api import sync_playwright

from lightning_calc import Solver
from lightning_calc.tracking import dashboard

MARKUP = '</td><script>document.title="ran"</script><img src=x onerror="document.title=1"> $\\x$'
SMALL = [
    *(
        "--model.architecture.width=32",
        "--model.architecture.feedforward=64",
        "--model.architecture.dropout=0",
    ),
    *("--model.architecture.encoder_layers=1", "--model.architecture.decoder_layers=1"),
    *("--model.optimization.warmup_steps=2", "--model.optimization.lr=0.02", "--data.batch_size=8"),
    *("--model.decoding.max_tokens=40", "--wandb.attention_maps=1"),
]


@pytest.fixture(scope="module")
def prose_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    rows = [
        {"Problem": f"Halve {n}.", "answer": f"So <<{n}/2={n / 2}>> it is.\n#### 0", "split": "train"}
        for n in (5, 7, 9) * 8
    ]
    rows += [
        rows[0] | {"split": "dev"},
        {"Problem": MARKUP, "answer": "So <<1+1=3>>\n#### 3", "split": "test"},
    ]
    (folder / "own.json").write_text(json.dumps(rows))
    data = ["--data.path", folder / "own.json", "--data.columns.question", "problem"]
    length = ["--trainer.max_steps=100", "--trainer.val_check_interval=100", "--wandb.log_model=true"]
    assert run("fit", "--config", "own-steps", *data, *SMALL, *length, "--run_dir", folder / "run") == 0
    assert run("test", "--ckpt_path", folder / "run", "--run_dir", folder / "run/test") == 0
    return folder / "run"


@pytest.fixture(scope="module")
def crossval_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("folds")
    rows = [f"Add {a} and {a + 17}.;{2 * a + 17};x={a}+{a + 17}" for a in range(20, 60)]
    (folder / "own.csv").write_text("\n".join(["Question;Answer;Equations", *rows, "Add 1 and 2.;4;x=1+2"]))
    data = ["--data.path", folder / "own.csv", "--data.folds=2", "--run_dir", folder / "run"]
    length = ["--trainer.max_steps=42", "--trainer.val_check_interval=42", "--trainer.log_every_n_steps=2"]
    assert (
        run("crossval", "--config", "own-equations", *data, *SMALL, *length, "--reinforce.after_steps=40")
        == 0
    )
    return folder / "run"


def test_the_calculator_works_inside_prose(prose_run, capsys):
    [solution] = Solver.load(prose_run / "model").solve("Halve 7.")
    assert (solution.steps[0], solution.calculated[0]) == ("So <<7/2=3.5>> it is.", "3.5")
    assert run("solve", "--model", prose_run, "Halve 9.") == 0
    assert "So <<9/2=[4.5]>> it is." in capsys.readouterr().out


def test_a_row_with_a_fault_is_reported_and_still_counts(prose_run, capsys):
    assert run("test", "--ckpt_path", prose_run, "--run_dir", "out", "--wandb.mode=disabled") == 0
    assert re.search(r"row 26: step 1: 1\+1 is 2, not 3", capsys.readouterr().err)
    assert [row["question"] for row in json_lines(Path("out/predictions.jsonl").read_text())] == [MARKUP]
    whole = ["--data.test_files", prose_run.parent / "own.json", "--wandb.mode=disabled"]
    assert run("test", "--ckpt_path", prose_run, "--run_dir", "out", *whole) == 0
    assert len(json_lines(Path("out/predictions.jsonl").read_text())) == 26


def test_folds_are_made_of_a_plain_table(crossval_run):
    summary = json.loads((crossval_run / "summary.json").read_text())["vote"]
    validated = json_lines((crossval_run / "fold0/predictions.jsonl").read_text())
    assert summary["problems"] + len(validated) == 41 and summary["mean"] > 0.8
    [comma, point] = Solver.load(crossval_run / "fold0").solve(["Add 2,5 and 7.", "Add 2.5 and 7."])
    assert "write 2.5" in comma.reason and point.answer == "19/2"


def test_a_cross_validation_carries_on_only_with_its_own_folder_and_problems(crossval_run, capsys):
    def again(folder):
        length = ["--trainer.max_steps=42", "--reinforce.after_steps=40", "--wandb.mode=disabled"]
        data = ["--data.path", crossval_run.parent / "own.csv", "--data.folds=2", "--run_dir", folder]
        return run("crossval", "--config", "own-equations", *data, *SMALL, *length)

    for name in "settings.json", "summary.json", "fold1/config.yaml", "fold0/test/results.json":
        (own := Path(name.replace("/", "-"), name)).parent.mkdir(parents=True)
        own.write_text("{}")
        assert again(own.parts[0]) == 1 and own.read_text() == "{}" and name in capsys.readouterr().err
    shutil.copytree(crossval_run, "run", symlinks=True)
    settings = json.loads(Path("run/settings.json").read_text())
    Path("run/settings.json").write_text(json.dumps(settings | {"problems": "others"}))
    assert again("run") == 1 and "other problems" in capsys.readouterr().err
    del settings["problems"], settings["model"]["decoding"]["calibration"]  # as the first release wrote it
    Path("run/settings.json").write_text(json.dumps(settings))
    for manifest in list(Path("run").rglob("run.json")):
        manifest.unlink()
    assert again("run") == 0
    assert run("test", "--ckpt_path=run/fold0", "--run_dir=run") == 1


def test_the_wrong_recipe_names_the_right_one(crossval_run, capsys):
    assert run("fit", "--config", "own-steps", "--data.path", crossval_run.parent / "own.csv") == 1
    assert "--config own-equations" in capsys.readouterr().err


def test_the_model_is_logged_as_an_artifact_only_when_asked(prose_run, tiny_run):
    def artifacts(folder):
        return [r["artifact"]["type"] for r in wandb_records(folder) if "artifact" in r]

    assert "model" in artifacts(prose_run) and "model" not in artifacts(tiny_run)


def test_every_panel_of_the_dashboard_has_keys_that_runs_log(prose_run, crossval_run):
    folders = [prose_run, prose_run / "test", crossval_run, crossval_run / "fold0"]
    records = [record for folder in folders for record in wandb_records(folder)]
    logged = {key.partition(".")[0] for r in records for key in r.get("history", {}).get("item", {})}
    spec = dashboard.workspace("someone", "project")._to_model().spec.model_dump_json()
    assert "trainer/global_step" in logged
    for panel in (panel for panels in dashboard.SECTIONS.values() for panel in panels):
        if panel.kind == "matching lines":
            assert any(re.search(panel.keys[0], key) for key in logged), panel
        else:
            assert set(panel.keys) <= logged, panel
        assert all(json.dumps(key) in spec for key in panel.keys), panel


def test_the_sweep_sets_real_options_and_watches_a_logged_key(tiny_run, capsys):
    sweep = yaml.safe_load((ROOT / "configs/sweep.yaml").read_text())
    values = {k: v.get("values", [v.get("value", v.get("min"))])[0] for k, v in sweep["parameters"].items()}
    with pytest.raises(SystemExit) as stop:
        run(*sweep["command"][4:-1], *(f"--{key}={value}" for key, value in values.items()), "--print_config")
    assert stop.value.code == 0 and "max_steps: 300" in capsys.readouterr().out
    assert sweep["metric"]["name"] in json.loads((tiny_run / "results.json").read_text())


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_report_in_a_browser(prose_run, tiny_run):
    assert run("report", prose_run, tiny_run, "-o", "report.html") == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.goto(Path("report.html").absolute().as_uri())
        assert events == [page.url] and page.title() == "lightning-calc runs"
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 7
        assert "model.architecture.width\t32\t16" in page.inner_text("#settings")
        shown = page.locator("#mistakes tbody tr:visible")
        assert shown.count() == 11
        page.select_option("select[name=set]", "swr_p_sequence")
        assert shown.count() == 5
        page.select_option("select[name=set]", index=0)
        page.fill("input", "ONERROR")
        assert shown.locator("td").nth(3).text_content() == MARKUP and page.inner_text("output") == "1 shown"


def test_a_report_needs_runs(crossval_run, capsys):
    assert run("report", ".") == 1 and "not a run's folder" in capsys.readouterr().err
    assert run("report", crossval_run) == 0 and "fold1/test" in Path("report.html").read_text()


def test_the_manuals_new_task_is_one_file(tmp_path):
    shutil.copytree(ROOT / "data_gen", "data_gen")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    [code] = [example for example in examples if "SETS" in example]
    Path("data_gen/rectangles.py").write_text(code)
    subprocess.run([sys.executable, "-m", "data_gen", "rectangles", "--train=20", "--workers=1"], check=True)
    assert (
        run("fit", "--config", "own-steps", "--data.path=data/rectangles", *SMALL, "--trainer.max_steps=1")
        == 0
    )
