"""Downloads from a server on loopback, and Hub ids with a stand-in for the Hub."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest.mock import Mock

import datasets
import pytest

from data_gen import download
from lightning_calc.data.entries import Columns
from lightning_calc.errors import InputError
from lightning_calc.formats import default_formats
from lightning_calc.training.sources import open_source


@pytest.mark.parametrize("states_length", [True, False])
def test_a_download_that_is_cut_short_says_so_and_leaves_nothing(monkeypatch, states_length):
    class Half(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            if states_length:
                self.send_header("Content-Length", "10")
            self.end_headers()
            self.wfile.write(b"01234")

    monkeypatch.delenv("DATA_SOURCE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Half) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url, digest = f"http://127.0.0.1:{server.server_port}/a", hashlib.sha256(b"0123456789").hexdigest()
        monkeypatch.setattr(download, "SOURCES", {"set/a.txt": {"url": url, "sha256": digest}})
        with pytest.raises(InputError, match=r"cannot download set/a\.txt \(.*cut short"):
            download.fetch_text("set/a.txt")
    assert not list(Path("data/downloads/set").iterdir())


@pytest.fixture
def hub(monkeypatch):
    rows = [{"question": f"Double {n}.", "answer": f"<<2*{n}={2 * n}>>\n#### {2 * n}"} for n in range(12)]
    splits = {"train": datasets.Dataset.from_list(rows[:10]), "test": datasets.Dataset.from_list(rows[10:])}
    monkeypatch.setattr(datasets, "load_dataset", Mock(return_value=datasets.DatasetDict(splits)))
    return datasets.load_dataset


def opened(path):
    return open_source(Path(path), Columns(), None, default_formats()).splits


@pytest.mark.parametrize(("path", "config"), [("owner/sums-1.0", None), ("owner/sums-1.0:main", "main")])
def test_a_hub_id_is_read_like_a_table_with_splits(hub, path, config):
    splits = opened(path)
    hub.assert_called_once_with("owner/sums-1.0", config)
    assert list(splits["test"]["answer"]) == ["20", "22"]
    assert len(splits["train"]) + len(splits["validation"]) == 10


@pytest.mark.parametrize("path", ["data/probabilty", "mine/sums", "other/a.CSV", "sums", "a/b/c", "../sums"])
def test_a_mistyped_local_path_never_reaches_the_hub(hub, path):
    Path("mine").mkdir()
    with pytest.raises((InputError, FileNotFoundError), match=r"no data set at|No such file"):
        opened(path)
    hub.assert_not_called()


def test_an_unreachable_hub_is_named(hub):
    hub.side_effect = ConnectionError("Couldn't reach 'owner/sums' on the Hub")
    with pytest.raises(InputError, match=r"owner/sums is not a local path.*Couldn't reach.*network"):
        opened("owner/sums")
