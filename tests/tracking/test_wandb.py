"""W&B's login and its online path, against a stand-in for the service on loopback."""

import gzip
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import wandb
from conftest import run
from wandb.sdk.lib import wbauth

from lightning_calc.errors import InputError
from lightning_calc.tracking.loggers import Wandb, finish_wandb, make_wandb_logger, wandb_mode

KEY = "0" * 40
PROJECT = {"id": "1", "name": "lightning-calc", "entity": {"id": "1", "name": "me"}}
UPLOADS = ["createRunFiles", "createArtifact"]  # which the stand-in refuses
ANSWERS = {  # by a word of the query
    "upsertBucket": {"upsertBucket": {"bucket": {"id": "1", "name": "run", "project": PROJECT}}},
    "upsertView": {"upsertView": {"view": {"id": "1", "name": "nw-one-v", "updatedAt": None}}},
    "viewer": {"viewer": {"id": "1", "entity": "me", "username": "me", "flags": "{}"}},
}


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        text = (gzip.decompress(body) if body[:2] == b"\x1f\x8b" else body).decode(errors="replace")
        self.server.received.append(text)
        refused = any(word in text for word in [*UPLOADS, *self.server.refuses])
        data = next((answer for word, answer in ANSWERS.items() if word in text), {})
        reply = json.dumps({"errors": [{"message": "not allowed"}]} if refused else {"data": data}).encode()
        self.send_response(403 if refused else 200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _new_user(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("WANDB_") and "__" not in name]:
        monkeypatch.delenv(name)
    for name in "NETRC", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR":
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    wandb.teardown()
    wbauth.unauthenticate_session(update_settings=False)
    yield
    wandb.teardown()
    wbauth.unauthenticate_session(update_settings=False)


@pytest.fixture
def service():
    """The user has logged in to it, so that its address is in W&B's settings and in no variable."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.received, server.refuses = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ["WANDB_BASE_URL"] = address = f"http://127.0.0.1:{server.server_port}"
        wandb.login(KEY, host=address, verify=False)
        wandb.teardown()
        wbauth.unauthenticate_session(update_settings=False)
        del os.environ["WANDB_BASE_URL"]
        assert address in Path("wandb_config_dir/settings").read_text()
        yield server
        wandb.teardown()
        server.shutdown()


@pytest.fixture
def fit(tiny_config):
    return ["fit", "--config", tiny_config, "--run_dir=run", "--trainer.max_steps=5"]


def test_it_is_online_only_when_logged_in(monkeypatch):
    assert wandb_mode("auto") == "offline"
    with pytest.raises(InputError, match="wandb login"):
        wandb_mode("online")
    wbauth.write_netrc_auth(host=wandb.Settings().base_url, api_key=KEY)  # as `wandb login` does
    assert [wandb_mode(mode) for mode in ("auto", "online", "offline")] == [None, "online", "offline"]
    monkeypatch.setenv("WANDB_MODE", "disabled")
    assert wandb_mode("auto") == "disabled"


def test_a_run_is_stored_after_a_change_of_directory(monkeypatch):
    for name in "first", "second":
        Path(name, "run").mkdir(parents=True)
        monkeypatch.chdir(name)
        make_wandb_logger(Path("run"), Wandb(mode="offline")).log_metrics({"score": 1})
        finish_wandb()
    assert list(Path("run").glob("wandb/offline-run-*/*.wandb"))


def test_a_logged_in_users_fit_goes_online_and_survives_failed_uploads(service, fit, capsys):
    assert run(*fit) == 0 and not list(Path("run/wandb").glob("offline-*"))
    assert "warning: W&B did not get the table" in capsys.readouterr().err
    assert any("wandb-history.jsonl" in text and "val/loss" in text for text in service.received)
    assert not Path("run/model").exists() and not any("model-run" in text for text in service.received)


def test_a_refused_fit_stays_offline_unless_online_was_asked_for(service, fit, capsys):
    service.refuses = [""]
    assert run(*fit, "--wandb.mode=online") == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("error: W&B did not start: ")
    assert run(*fit) == 0 and list(Path("run/wandb").glob("offline-*"))
    assert "warning: W&B logs offline" in capsys.readouterr().err


@pytest.mark.parametrize(
    "wrong", [{"WANDB_MODE": "sideways"}, {"WANDB_MODE": "offline", "WANDB_PROJECT": "a/b"}]
)
def test_a_wrong_setting_gets_one_line(fit, capsys, wrong):
    os.environ.update(wrong)
    assert run(*fit) == 1 and capsys.readouterr().err.splitlines()[-1].startswith("error: W&B did not start")


def test_a_dashboard_is_saved_or_refused_in_one_line(service, capsys):
    assert run("dashboard") == 0 and "/me/lightning-calc?nw=" in capsys.readouterr().out
    assert any("upsertView" in text and "val/loss" in text for text in service.received)
    for service.refuses in ["upsertView"], [""]:
        assert run("dashboard") == 1
        assert capsys.readouterr().err.splitlines()[-1].startswith("error: W&B did not save the dashboard")


def test_a_dashboard_needs_an_account_and_the_extra(monkeypatch, capsys):
    assert run("dashboard") == 1 and "wandb login" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "wandb_workspaces", None)
    assert run("dashboard") == 1 and "needs the `dashboard` extra" in capsys.readouterr().err
    assert run("dashboard", "--dry-run") == 0 and "rl/reward" in capsys.readouterr().out
