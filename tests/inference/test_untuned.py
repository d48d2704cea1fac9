"""An untuned model in the search, and any model behind a stand-in for a completions server."""

import json
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from conftest import QUIET, json_lines, run
from tiny_models import save_language_model

from lightning_calc import InputError, Solver
from lightning_calc.inference import completions
from lightning_calc.inference.served import Served
from lightning_calc.inference.untuned import few_shot_prompt, untuned
from lightning_calc.model.backbone import Backbone
from lightning_calc.text.tokenizer import END
from lightning_calc.tracking.inheriting import inherited

transformers = pytest.importorskip("transformers")

QUESTION = "What do 37 boxes of 17 hold?"
KEY = "sk-not-a-real-key"


def says(text):
    """A model that gets its sum wrong, and then repeats whatever result stands there."""
    result = text.partition("= ")[2][:3]
    return f" 37 * 17 = {result if len(result) == 3 else 659} eggs.\nSo {result or 659}.\nQuestion: 1"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(save_language_model("llama", tmp_path_factory.mktemp("base"), subwords="gpt2"))


@pytest.fixture
def problems():
    rows = [
        {"question": QUESTION, "answer": "Multiply.\n#### 629"},
        {"question": "Add  1\nand 2.", "answer": 3},
    ]
    Path("own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "own.jsonl"


class Reciting(Backbone):
    device = torch.device("cpu")

    def decode(self, direction, ids, memory):
        logits = torch.zeros(*ids.shape, len(self.tokenizer.tokens))
        for row, own in zip(logits, ids.tolist(), strict=True):
            text = self.tokenizer.decode_line(own)
            row[-1, (self.tokenizer.encode_line(says(text)[len(text) :][:1]) or [END])[0]] = 50
        return logits


@pytest.mark.parametrize(
    ("calculator", "beam", "answer"), [(True, 1, "629"), (True, 2, "629"), (False, 1, "659")]
)
def test_the_calculator_writes_into_the_models_own_prose(base, calculator, beam, answer):
    model = untuned(base)
    model = replace(model, decoding=replace(model.decoding, calculator=calculator, beam=beam))
    winner = replace(model, network=Reciting(model.tokenizer)).solve([QUESTION])[0].winner
    assert (winner.answer, winner.status, winner.steps[-1].text) == (answer, "ok", f"So {answer}.")
    filled = [token for token, own in zip(winner.target.ids, winner.target.loss_mask, strict=True) if not own]
    assert model.tokenizer.decode_line(filled) == "629" * calculator


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_an_untuned_model_writes_what_transformers_generates(family, problems):
    base = save_language_model(family, Path("base"), subwords="gpt2")
    flags = ["--config=few-shot", f"--model.backbone.base={base}", f"--data.test_files={problems}", *QUIET]
    flags += ["--model.decoding.max_tokens=8", "--trainer.precision=32", "--model.prompt=Q {question}\nA"]
    flags += [f"--model.examples={problems}"] * (family == "llama")
    assert run("test", *flags, "--run_dir=run") == 0
    shown = f"Q {QUESTION}\nA Multiply.\n#### 629\n\n" * (family == "llama")
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    ids = tokenizer(f"{shown}Q Add  1\nand 2.\nA", return_tensors="pt").input_ids
    written = transformers.AutoModelForCausalLM.from_pretrained(base).generate(ids, max_new_tokens=8)
    expected = tokenizer.decode(written[0, ids.size(1) :], skip_special_tokens=True)
    steps = json_lines(Path("run/predictions.jsonl").read_text())[1]["steps"]
    assert steps and steps == [line for line in expected.split("\n") if line.strip()]


@pytest.mark.parametrize("option", ["test_files", "path"])
def test_equations_that_the_model_does_not_write_are_no_fault(base, capsys, option):
    row = {"question": "Flip 7 coins. How likely are 3 tails?", "equations": "x=C(7,3)/2^7", "split": "test"}
    rows = [row | {"answer": "35/128"}, row | {"question": "And 4 tails?", "answer": ""}]
    Path("own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = ["--config=few-shot", f"--model.backbone.base={base}", "--model.decoding.max_tokens=2", *QUIET]
    assert run("test", *flags, f"--data.{option}=own.jsonl") == 0
    assert "1 of 2 rows have a fault" in capsys.readouterr().err


def test_examples_are_earlier_turns_of_a_chat(base):
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    tokenizer.chat_template = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}[go]"
    tokenizer.save_pretrained("chat")
    prompt = few_shot_prompt(Path("chat"), "chat: Solve {question}", [("1+1", "2")])
    assert prompt == "[user]Solve 1+1[assistant]2[user]Solve {question}[go]"
    assert few_shot_prompt(Path(base), None, []) == "Question: {question}\nAnswer: Let's think step by step."


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        if self.server.failure:
            return self.reply(self.server.failure, {"error": self.headers["Authorization"]})
        text = self.server.writes(request["prompt"])
        for stop in request["stop"] or ():
            text = text.partition(stop)[0]
        scores = {"tokens": list(text), "token_logprobs": [-0.01] * len(text)}
        self.reply(200, {"choices": [{"text": text, "finish_reason": "stop", "logprobs": scores}]})

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # A client that has timed out has hung up.
        server.models, server.requests, server.failure = ["tiny"], [], None
        server.writes = lambda prompt: says(text := prompt.rpartition("by step.")[2])[len(text) :]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_served_model_solves_with_the_calculator(server, capsys):
    assert run("solve", "--model", server.url, "--samples=2", "--temperature=0.5", QUESTION) == 0
    assert "37 * 17 = <<37*17=[629]>>629 eggs.\n  So 629.\nAnswer: 629" in capsys.readouterr().out
    assert {(r["model"], r["temperature"], r["key"]) for r in server.requests} == {
        ("tiny", 0.5, f"Bearer {KEY}")
    }
    assert len({request["seed"] for request in server.requests}) == len(server.requests) == 4


def test_compare_shows_what_the_calculator_is_worth_and_no_file_holds_the_key(server, problems, capsys):
    flags = [f"--ckpt_path={server.url}", f"--data.test_files={problems}"]
    assert run("test", *flags, "--model.decoding.calculator=false", "--run_dir=off", *QUIET) == 0
    assert run("test", *flags, "--run_dir=on", *QUIET) == 0
    capsys.readouterr()
    assert run("compare", "off", "on", "--json") == 0
    assert [own["accuracy"] for own in json.loads(capsys.readouterr().out)["accuracies"]] == [0, 0.5]
    assert not any(KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_a_served_tuned_model_gets_its_own_tokens_and_its_calls_answered(server, base):
    decode = transformers.AutoTokenizer.from_pretrained(base).decode
    server.writes = lambda ids: "Answer: n = 629\n" if "=>" in decode(ids) else "Multiply.\nSo: 37 * 17=>659"
    description = {"task": "typed", "format": "worked", "tool": "worded", "functions": [], "decoding": {}}
    description |= {"backbone": "language_model", "base": {"base": base, "revision": None}}
    [solution] = Solver(Served.tuned(server.url, description)).solve(QUESTION)
    assert (solution.answer, solution.calculated) == ("629", [None, "629", None])
    assert decode(server.requests[1]["prompt"]) == f"<end>{QUESTION}\nMultiply.\nSo: 37 * 17=>629\n"


@pytest.mark.parametrize(("status", "tries"), [(401, 1), (503, 3)])
def test_a_failing_server_is_retried_within_bounds_and_its_words_hold_no_key(server, capsys, status, tries):
    server.failure = status
    assert run("solve", "--model", server.url, QUESTION) == 1
    said = capsys.readouterr().err
    assert f"Error code: {status}" in said and KEY not in said and len(server.requests) == tries


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(completions, "_SECONDS", 0.05)
    monkeypatch.setattr(completions, "_RETRIES", 0)
    server.writes = lambda _: threading.Event().wait(0.5) or ""
    with pytest.raises(InputError, match="timed out"):
        Solver.load(server.url).solve(QUESTION)


def test_bad_servers_are_refused_in_a_line(server, monkeypatch):
    server.models = ["a", "b"]
    with pytest.raises(InputError, match="serves a, b; name one"):
        Solver.load(server.url)
    assert Solver.load(f"{server.url}/v1#b").solve(QUESTION)[0].answer == "629"
    with pytest.raises(InputError, match=r"^a server's address cannot hold a password"):
        Solver.load(server.url.replace("//", "//me:secret@"))
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match="the `remote` extra"):
        Solver.load(server.url)


def test_a_checkpoint_cannot_name_a_server():
    config = {"lightning_calc_config": {"model": {"server": "http://127.0.0.1:1", "shots": 2}}}
    assert inherited("test", config) == {"model": {"shots": 2}}
