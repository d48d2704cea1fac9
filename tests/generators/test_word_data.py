import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from random import Random

import pytest
from conftest import shared

from data_gen import dolphin, download
from data_gen.__main__ import main as data_gen
from data_gen.stories import story
from lightning_calc.data import stored
from lightning_calc.data.repeats import text_key
from lightning_calc.errors import InputError
from lightning_calc.formats.equations.alignment import align
from lightning_calc.formats.equations.slots import SLOT


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "served").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    source = {
        "url": f"http://127.0.0.1:{server.server_port}/a.txt",
        "sha256": hashlib.sha256(b"right").hexdigest(),
    }
    monkeypatch.setattr(download, "SOURCES", {"set/a.txt": source})
    monkeypatch.delenv("DATA_SOURCE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "served/a.txt"
    server.shutdown()
    server.server_close()


@pytest.fixture
def public_data(monkeypatch):
    monkeypatch.setenv("DATA_SOURCE", str(shared("data")))


def test_a_download_is_checked_and_kept(server):
    with pytest.raises(InputError, match=r"data/downloads/set/a\.txt  from  http"):
        download.fetch_text("set/a.txt")
    server.write_text("wrong")
    with pytest.raises(InputError, match="checksum"):
        download.fetch_text("set/a.txt")
    assert not list(Path("data/downloads/set").iterdir())
    server.write_text("right")
    assert download.fetch_text("set/a.txt") == "right"
    server.unlink()
    assert download.fetch_text("set/a.txt") == "right"


def test_data_source_replaces_downloading(server, monkeypatch):
    server.write_text("right")
    monkeypatch.setenv("DATA_SOURCE", "own")
    with pytest.raises(InputError, match=r"as own/set/a\.txt"):
        download.fetch_text("set/a.txt")


def test_t6_has_five_folds_that_share_no_text_with_anything(public_data):
    data = dolphin.dolphin()
    folds = [data.splits[f"fold{index}"] for index in range(5)]
    groups = [problem.group for fold in folds for problem in fold]
    assert (groups.count("manual"), groups.count("auto"), sum(data.published.values())) == (1173, 3043, 6404)
    texts = [{text_key(problem.question) for problem in split} for split in data.splits.values()]
    assert sum(map(len, texts)) == len(set().union(*texts))


def test_the_join_agrees_with_the_dev_texts_that_have_ids(public_data):
    dev, evaluation, mirror, known = (
        download.fetch_json(f"dolphin18k/{name}.json")
        for name in ("dev_urls", "eval_urls", "texts", "dev_cleaned")
    )
    joined = dolphin.join_texts([*dev, *evaluation], mirror)
    agreeing = [
        row for row in known if joined.get(row["id"].lower(), "").split() == row["text"].split() != []
    ]
    assert len(agreeing) == sum(row["id"].lower() in joined for row in dev) == 959


@pytest.mark.parametrize(
    "equations", [{"equations": "unkn: x\r\nequ: x=1"}, {"unkn": "x", "equations": ["x=1"]}]
)
def test_own_texts_in_either_format_join_the_folds(public_data, equations):
    ids = download.fetch_text("dolphin18k/eval_linear_auto_t6.txt").split()
    rows = [{"id": name.upper(), "text": f"Own problem {name}", **equations} for name in ids]
    Path("own.json").write_text(json.dumps(rows), encoding="utf-8-sig")
    splits = dolphin.dolphin(Path("own.json")).splits
    assert sum(len(splits[f"fold{index}"]) for index in range(5)) == 4826 + 1173


@pytest.mark.parametrize(
    ("content", "message"), [("{}", "list"), ('[{"id": "a"}]', "problem 1"), ("[]", "none of")]
)
def test_a_bad_file_of_texts_names_the_cause(content, message):
    Path("own.json").write_text(content)
    with pytest.raises(InputError, match=message):
        dolphin.read_texts(Path("own.json"), {"a"})


@pytest.mark.parametrize(("name", "problems"), [("draw", 999), ("alg514", 514), ("svamp", 4138)])
def test_other_sets_are_whole_and_consistent(public_data, name, problems):
    assert data_gen([name]) == 0
    manifest = stored.manifest(Path("data", name))
    assert sum(manifest["counts"].values()) == problems
    assert sum(split["aligned"] for split in manifest["quality"].values()) > 0.97 * problems


def test_generated_problems_are_filled_in_and_align():
    rng = Random(0)
    problems = [story(rng, "train", index) for index in range(600)]
    assert not any(set("[]{}|~") & set(problem.question) for problem in problems)
    assert len({SLOT.sub("N", align(problem)) for problem in problems}) > 100
