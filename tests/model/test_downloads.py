"""Fetching a base model, from a stand-in for the Hub on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lightning_calc import InputError, Solver
from lightning_calc.model.hugging_face import locate

hub = pytest.importorskip("huggingface_hub")

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": bytes(2_000_000), "own.py": b"", "pytorch_model.bin": b""}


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
        self.send_response(200 if "own/base" in self.path else 404)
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
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        download, where = (
            hub.snapshot_download,
            {"endpoint": f"http://127.0.0.1:{server.server_port}", "cache_dir": tmp_path},
        )
        monkeypatch.setattr(hub, "snapshot_download", lambda *a, **k: download(*a, **k, **where))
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


def test_the_small_models_answer_while_general_cannot_be_fetched(server):
    hard, easy = Solver.load().solve(["What is 15% of 80?", "What is 1 + 2?"])
    assert (hard.status, hard.model, easy.answer) == ("refused", "general", "3")
    assert "Try again with a network" in hard.reason
