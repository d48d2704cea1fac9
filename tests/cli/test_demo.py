"""The demo's server, visited over HTTP and in a browser. A tiny model stands in for `general`."""

import csv
import io
import json
import os
import re
import runpy
import secrets
import shutil
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import escape
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from conftest import ROOT, json_lines, run
from playwright.sync_api import expect, sync_playwright

from lightning_calc import InputError, Solver
from lightning_calc.apps import demo
from lightning_calc.apps.demo import limits
from lightning_calc.apps.demo.models import Models
from lightning_calc.inference import solver, storage

pytest.importorskip("gradio", reason="needs the demo extra")
pytestmark = pytest.mark.filterwarnings("ignore:::gradio")

TINY = str(ROOT / "tests/fixtures/v1/equations/model")
MARKUP = '<img src=x onerror="document.title=1"><b>${7*7} {{7}} **x** $x$'
DRAW = "Two letters picked without replacement from aab. What is prob of sequence ab?"


@pytest.fixture(scope="module", autouse=True)
def _only_loopback():
    """Python may reach no other host while these tests run."""
    outside = []

    def guarded(function, host_of):
        def call(*arguments, **options):
            if (host := host_of(arguments)) != "127.0.0.1":
                outside.append(host)
                raise OSError("blocked by the test")
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded(socket.getaddrinfo, lambda given: given[0]))
        patch.setattr(socket.socket, "connect", guarded(socket.socket.connect, lambda given: given[1][0]))
        yield
    assert not outside


@pytest.fixture(scope="module")
def site():
    from lightning_calc.apps.demo.server import serving

    load, tiny = storage.load, storage.load(TINY)
    unsure = replace(tiny, decoding=replace(tiny.decoding, min_confidence=1.0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", "")  # `serving` sets it, and this has it put back.
        patch.setattr(solver, "_AUTO_ORDER", ("probability", "arithmetic", "general"))
        patch.setattr(storage, "load", lambda name, *how: unsure if name == "general" else load(name, *how))
        models = Models()
        with (
            serving(models, *demo._free_address("127.0.0.1", 0)) as url,
            httpx.Client(base_url=url, timeout=120) as http,
        ):
            names = [event["api_name"] for event in http.get("config").json()["dependencies"]]
            yield SimpleNamespace(url=url, http=http, models=models, events=names)


def events(response):
    return [json.loads(line[5:]) for line in response.text.splitlines() if line.startswith("data:")]


def call(http, **fields):
    event = http.post("gradio_api/call/v2/solve", json=fields).json()["event_id"]
    last = events(http.get(f"gradio_api/call/solve/{event}"))[-1]
    return last[0] if isinstance(last, list) else last


def press(site, visitor, button, *data):
    """Sends what the page sends for a button, and returns all that comes back as one text."""
    body = {"data": data, "fn_index": site.events.index(button), "session_hash": visitor}
    site.http.post("gradio_api/queue/join", json=body).raise_for_status()
    messages = events(site.http.get("gradio_api/queue/data", params={"session_hash": visitor}))
    assert all(message.get("success", True) for message in messages), messages
    return json.dumps([message.get("output") for message in messages], ensure_ascii=False)


def upload(site, name, data, column="question"):
    [path] = site.http.post("gradio_api/upload", files={"files": (name, data)}).json()
    file = {"path": path, "meta": {"_type": "gradio.FileData"}}
    return press(site, secrets.token_hex(), "table", file, column, "auto", None)


def download(site, shown):
    return site.http.get(re.findall(r'"url": "([^"]+)"', shown)[-1]).content.decode("utf-8-sig")


def test_eight_visitors_at_once_get_their_own_answers_and_corrections(site, monkeypatch):
    monkeypatch.setattr(site.models, "picture", lambda reasoner, ranking: b"")  # Drawing is slow.
    together = threading.Barrier(8)

    def visit(n):
        visitor = f"visitor{n}"
        together.wait(60)
        shown = press(site, visitor, "ask", f"What is {n} + 40?", "auto")
        together.wait(60)
        kept = download(site, press(site, visitor, "keep", f"{n}*40=0", None, None))
        return set(re.findall(r'answer\\">(\d+)<', shown)), json_lines(kept)

    with ThreadPoolExecutor(8) as pool:
        for n, (answers, kept) in enumerate(pool.map(visit, range(2, 10)), 2):
            assert answers == {str(n + 40)}
            assert kept == [
                {"question": f"What is {n} + 40?", "answer": str(n * 40), "steps": f"{n}*40={n * 40}"}
            ]


def test_the_api_answers_as_solve_does(site):
    assert call(site.http, question=DRAW, top=2) == Solver.load().solve(DRAW, top=2)[0].to_dict()
    assert call(site.http, question=DRAW, model="arithmetic")["status"] == "refused"
    unsure = call(site.http, question="Ann has 31 eggs and finds 12. How many has she?")
    assert (unsure["model"], unsure["status"], unsure["answer"]) == ("general", "unsure", None)
    for question, reason in [("1" * 1001, "too long"), (" ", "empty"), (7, "not text")]:
        assert reason in call(site.http, question=question)["reason"]
    assert "choose from auto, " in call(site.http, question=DRAW, model=TINY)["error"]
    assert "top must be" in call(site.http, question=DRAW, top=1000)["error"]
    misnamed = site.http.post("gradio_api/call/v2/solve", json={"text": DRAW})
    assert misnamed.status_code == 400 and "question" in misnamed.json()["detail"]


def test_the_manuals_program_works(site, capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/demo.md").read_text(), re.DOTALL)
    Path("program.py").write_text(code.replace("http://127.0.0.1:7860/", site.url))
    runpy.run_path("program.py")
    assert capsys.readouterr().out == "8 arithmetic\n"


def test_a_table_keeps_its_columns_and_its_bad_rows(site):
    rows = "".join(f"{n};What is {n} - 9?\r\n" for n in range(1, 10))
    shown = upload(site, "quiz.csv", f"Quiz\r\nID;Task\r\n{rows}=A1;\r\n11;a;b\r\n".encode("utf-16"), "task")
    assert "8 of 11 rows are done" in shown and "9 of 11 rows got an answer" in shown
    *good, empty, broken = csv.DictReader(io.StringIO(download(site, shown)))
    assert [(row["id"], row["answer"]) for row in good] == [(str(n), str(n - 9)) for n in range(1, 10)]
    assert (empty["id"], empty["status"]) == ("'=A1", "refused")
    assert broken["reason"].startswith("quiz.csv, line 13: 3 cells under 2 headings")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("blank.csv", b" \n"),
        ("other.csv", b"<b>id,text\n1,2\n"),
        ("book.xlsx", b"PK\3\4..."),
        ("cut.parquet", b"PAR1....PAR1"),
        ("open.csv", b'id,question\n1,"What\n2,Who\n'),
        ("picture.png", b"\x89PNG\r\n\x1a\n\0\0"),
    ],
)
def test_a_bad_file_gets_the_command_lines_message(site, capsys, name, data):
    Path(name).write_bytes(data)
    assert run("solve", "--input", name) == 1
    shown = upload(site, name, data)
    assert escape(capsys.readouterr().err.strip().removeprefix("error: ")) in shown and '"url"' not in shown


def test_the_server_fetches_nothing_and_serves_only_its_own_files(site):
    address = f"{site.url}config"
    file = {"path": address, "meta": {"_type": "gradio.FileData"}}
    refusal = site.http.post("gradio_api/call/solve", json={"data": [file, "", 0]})
    assert refusal.status_code == 400 and "must be uploaded" in refusal.text
    for path in f"gradio_api/file={address}", f"gradio_api/proxy={address}", "monitoring/summary":
        assert site.http.get(path).json() == {"detail": "there is no such page"}
    Path("notes.txt").write_text("mine")
    assert site.http.get(f"gradio_api/file={Path('notes.txt').resolve()}").status_code == 403
    assert "default-src 'self'" in site.http.get("").headers["content-security-policy"]


def test_requests_and_the_queue_have_limits(site, monkeypatch):
    post, solve = site.http.post, "gradio_api/call/v2/solve"
    assert post("gradio_api/upload", files={"files": b"1" * (limits.MAX_UPLOAD_BYTES + 1)}).status_code == 413
    assert post(solve, json={"question": "1" * limits.MAX_REQUEST_BYTES}).status_code == 413
    assert post(solve, content=iter([b"{}"])).status_code == 411
    assert post(solve, content=b"[" * 50_000).status_code == 400
    started, released = threading.Event(), threading.Event()

    def busy(*arguments):
        started.set()
        released.wait(120)
        raise InputError("released")

    monkeypatch.setattr(site.models, "solve", busy)
    replies = [post(solve, json={"question": "?"})]
    started.wait(60)
    replies += [post(solve, json={"question": "?"}) for _ in range(limits.MAX_WAITING + 1)]
    released.set()
    assert [reply.status_code for reply in replies] == [200] * (limits.MAX_WAITING + 1) + [503]
    assert "released" in site.http.get(f"gradio_api/call/solve/{replies[-2].json()['event_id']}").text


def test_the_command_serves_a_named_model_and_cleans_up(monkeypatch, capsys):
    seen = {}

    def visit(seconds):
        [url] = re.findall(r"http://127\.0\.0\.1:\d+/", capsys.readouterr().out)
        with httpx.Client(base_url=url, timeout=120) as http:
            seen.update(
                own=call(http, question="Add 31 and 12."), other=call(http, question="?", model="auto")
            )
        raise KeyboardInterrupt

    monkeypatch.setattr(demo, "time", SimpleNamespace(sleep=visit))
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    assert run("demo", "--model", TINY, "--port", 0) == 130
    assert seen["own"]["answer"] == "43" and "there is no model 'auto'" in seen["other"]["error"]
    assert not Path(os.environ["GRADIO_TEMP_DIR"]).exists()


def test_the_command_says_what_stops_it(monkeypatch, capsys):
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in taken.getsockname()[1], 70000:
            assert run("demo", "--port", port) == 1
            assert f"cannot listen on 127.0.0.1, port {port}: " in capsys.readouterr().err
    assert run("demo", "--port", 0, "--model", "missing") == 1
    assert "missing: not a checkpoint" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert run("demo") == 1 and "needs the `demo` extra" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_in_a_browser_at_desktop_and_phone_widths(site, monkeypatch):
    def click(label):
        page.get_by_role("button", name=label, exact=True).click()

    def ask(question):
        page.locator("#question textarea").fill(question)
        click("Solve")

    def saved(link):
        with page.expect_download() as waiting:
            link.click()
        return waiting.value.path().read_text("utf-8-sig")

    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with sync_playwright() as playwright:
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[no_names])
        page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
        expect.set_options(timeout=60_000)
        page.set_default_timeout(60_000)
        faults = []
        page.route(
            re.compile(f"^(?!{site.url})"), lambda route: (faults.append(route.request.url), route.abort())
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.goto(site.url)
        result = page.locator("#result")

        click("Drawing letters")
        expect(result.locator(".answer")).to_have_text("1/3 (≈ 0.333333)")
        expect(result.locator("li mark").last).to_have_text("1/3")
        expect(result.locator("dd").first).to_have_text("probability")
        expect(page.locator("#candidates tbody tr").first).to_contain_text(re.compile("left to|right to"))
        expect(page.locator("#attention img")).not_to_have_js_property("naturalWidth", 0)
        page.locator("#steps textarea").fill("2+1=7\n2/#1=7")
        click("Recalculate")
        expect(page.locator("#steps textarea")).to_have_value("2+1=3\n2/#1=2/3")
        click("Keep as a correction")
        assert json.loads(saved(page.locator("#kept a")))["answer"] == "2/3" and fits()

        page.set_viewport_size({"width": 360, "height": 740})
        ask(f"{MARKUP} Ann has 31 eggs and finds 12.")
        expect(result).to_contain_text("The model is unsure")
        expect(result.locator(".reason")).to_contain_text("an answer needs 1.00")
        expect(result.locator(".question")).to_contain_text(MARKUP)
        expect(page.locator("#attention img")).to_be_visible()
        assert fits()
        ask("1" * 1001)
        expect(result).to_contain_text("the limit is 1000 characters")
        expect(page.locator("#steps")).to_be_hidden()
        assert fits()

        page.get_by_role("tab", name="Answer a table").click()
        Path("mine.txt").write_text(f"What is 2 + 3?\n={MARKUP}\n" + "What is 1 + 1?\n" * 7)
        page.locator("#upload input[type=file]").set_input_files("mine.txt")
        expect(page.locator("#upload a")).to_be_visible()
        released, solve = threading.Event(), site.models.solve
        monkeypatch.setattr(site.models, "solve", lambda *given: released.wait(120) and solve(*given))
        click("Answer them")
        expect(page.locator("#report progress")).to_have_attribute("max", "9")
        click("Stop")
        expect(page.get_by_text("Stopping after").first).to_be_visible()
        released.set()
        expect(page.locator("#report")).to_contain_text(
            "Stopped after 8 of 9 rows. 7 of 8 rows got an answer"
        )
        click("Answer them")
        expect(page.locator("#report")).to_contain_text("8 of 9 rows got an answer")
        expect(page.locator("#report td").nth(3)).to_have_text(f"={MARKUP}")
        first, second, *_ = csv.DictReader(io.StringIO(saved(page.get_by_text("Download answers.csv"))))
        assert (first["answer"], second["question"]) == ("5", f"'={MARKUP}") and fits()
        assert page.title() == "lightning-calc" and not faults
