"""Fetching a base model, from a stand-in for the Hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tiny_models import save_language_model

from lightning_calc import InputError, Solver
from lightning_calc.model.hugging_face import locate

hub = pytest.importorskip("huggingface_hub")

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": bytes(2_000_000), "own.py": b"", "pytorch_model.bin": b""}
REFUSALS = {"own/gated": "GatedRepo", "own/bsae": "RepoNotFound", "nowhere": "RevisionNotFound"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.partition("?")[0].rpartition("/")[2]
        self.server.asked.append(self.path)
        if "/tree/" in self.path:
            listed = [{"type": "file", "path": n, "size": len(d), "oid": digest(d)} for n, d in FILES.items()]
            body = json.dumps(listed).encode()
        elif self.path.startswith("/api/"):
            body = json.dumps(
                {"id": "own/base", "sha": COMMIT, "siblings": [{"rfilename": n} for n in FILES]}
            ).encode()
        else:
            body = FILES.get(name, b"")
        refusal = next((code for part, code in REFUSALS.items() if part in self.path), None)
        self.send_response(401 if refusal else 200 if "own/base" in self.path and self.server.is_up else 503)
        self.send_header("X-Error-Code", refusal or "")
        for header in ("X-Repo-Commit", COMMIT), ("ETag", digest(body)), ("Content-Length", len(body)):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def digest(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.is_up = [], True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        download, where = (
            hub.snapshot_download,
            {"endpoint": f"http://127.0.0.1:{server.server_port}", "cache_dir": tmp_path},
        )
        monkeypatch.setattr(hub, "snapshot_download", lambda *a, **k: download(*a, **k, **where))
        monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
        yield server
        server.shutdown()


def test_the_first_use_says_what_it_downloads_and_the_second_needs_no_network(server, capsys):
    folder, name, revision = locate("own/base", None)
    assert "Downloading own/base, about 2 MB" in capsys.readouterr().err
    assert (name, revision) == ("own/base", COMMIT)
    assert sorted(path.name for path in folder.iterdir()) == ["config.json", "model.safetensors"]
    server.asked.clear()
    assert locate("own/base", COMMIT)[0] == folder and not server.asked


def test_a_base_that_cannot_be_fetched_says_what_to_do(server):
    with pytest.raises(InputError, match="hf download other/base"):
        locate("other/base", None)


@pytest.mark.parametrize(
    ("name", "revision", "message"),
    [
        ("own/gated", None, "is gated: accept its terms"),
        ("own/bsae", None, "check its spelling"),
        ("own/base", "nowhere", "has no revision nowhere"),
        ("./own/base", None, "there is no folder"),
    ],
)
def test_a_refusal_names_its_cause(server, name, revision, message):
    with pytest.raises(InputError, match=message):
        locate(name, revision)


def test_a_base_that_was_fetched_by_commit_serves_without_a_network(server):
    found = locate("own/base", COMMIT)
    server.is_up = False
    assert locate("own/base", None) == found


def test_a_pickle_is_fetched_only_where_it_is_allowed_and_there_is_nothing_else(server, monkeypatch):
    monkeypatch.delitem(FILES, "model.safetensors")
    with pytest.raises(InputError, match="has no weights named"):
        locate("own/base", None)
    assert (locate("own/base", None, ("*.safetensors", "*.bin"))[0] / "pytorch_model.bin").exists()


def test_loading_from_a_folder_asks_the_hub_for_nothing(server):
    """Importing GPT-Neo looks for a kernel, so this needs a new process."""
    transformers = pytest.importorskip("transformers")
    base = save_language_model("gpt2", "base")
    shape = {"hidden_size": 8, "num_layers": 1, "num_heads": 1, "attention_types": [[["global"], 1]]}
    transformers.GPTNeoConfig(**shape).save_pretrained(base)
    script = "from lightning_calc.model.language_model.network import LanguageModel; LanguageModel('base')"
    hub_at = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_OFFLINE": "0"}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | hub_at, capture_output=True)
    assert b"of its weights are missing" in done.stderr and not server.asked


def test_the_small_models_answer_while_general_cannot_be_fetched(server):
    hard, easy = Solver.load().solve(["What is 15% of 80?", "What is 1 + 2?"])
    assert (hard.status, hard.model, easy.answer) == ("refused", "general", "3")
    assert "Try again with a network" in hard.reason
