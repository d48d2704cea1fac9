"""The layout of the page, and what its buttons do."""

import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from lightning_calc.apps.demo import corrections, limits, tables, views
from lightning_calc.apps.demo.corrections import Correction
from lightning_calc.apps.demo.models import Models
from lightning_calc.errors import InputError
from lightning_calc.inference.solution import Solution
from lightning_calc.inference.solver import AUTO, Attempt
from lightning_calc.text.problem import MAX_QUESTION_LENGTH, normalize

Updates = dict[Any, Any]  # for each component that changes, its new value or its update

EXAMPLES = {
    "Drawing letters": "Two letters picked without replacement from aab. What is prob of sequence ab?",
    "Four draws": "Calculate prob of picking 2 b and 2 d when four letters picked without replacement "
    "from dbbbjbbd.",
    "Brackets": "What is 7 - (2 + -3)?",
    "Per cent": "What is 15% of 80?",
    "Two unknowns": "Two numbers add to 30 and differ by 4. Find them.",
    "Shopping": "Mia buys 3 notebooks at $4 each and pays with $20. How much change does she get?",
}
_INTRODUCTION = """# lightning-calc
A small transformer writes the steps of a math problem, and an exact calculator does the arithmetic.
The steps can be wrong, so read them."""
_ABOUT_TABLES = f"""Upload an Excel, CSV, TSV, JSON or Parquet table, or a text file with a question on
each line. It may have {limits.MAX_ROWS:,} rows and {limits.MAX_UPLOAD_BYTES // 10**6} MB."""
_MAX_TOP = 10

_PRIVATE = {"api_visibility": "private", "show_progress": "hidden"}
# Questions take turns, so a slow answer cannot land on top of the answer to a later question.
_IN_TURN = {"concurrency_id": "questions", "concurrency_limit": 1}


def build(models: Models, folder: Path) -> gr.Blocks:
    """Downloads are written under `folder`."""
    cleaning = 3600, limits.FILE_SECONDS
    with gr.Blocks(title="lightning-calc", analytics_enabled=False, delete_cache=cleaning) as page:
        gr.Markdown(_INTRODUCTION)
        about = "auto picks a model for each question." if AUTO in models.names else None
        model = gr.Radio(models.names, value=models.names[0], label="Model", info=about, elem_id="model")
        with gr.Tab("Ask a question"):
            _question_tab(models, model, folder)
        with gr.Tab("Answer a table"):
            _table_tab(models, model, folder)
        _api(models)
    return page.queue(max_size=limits.MAX_WAITING, api_open=False)


def _question_tab(models: Models, model: gr.Radio, folder: Path) -> None:
    question = gr.Textbox(
        label="Question",
        placeholder=f"Type a math question of up to {MAX_QUESTION_LENGTH:,} characters, or pick an example.",
        max_lines=8,
        elem_id="question",
    )
    with gr.Row(elem_id="examples"):
        examples = {gr.Button(label, size="sm"): text for label, text in _examples(models).items()}
    solve = gr.Button("Solve", variant="primary")
    result, last = _view("result"), gr.State()
    with gr.Column(visible=False) as details:
        with gr.Accordion("Edit the steps"):
            steps, edited = _editor(last, folder)
        with gr.Accordion("Other candidates"):
            others = _view("candidates")
        with gr.Accordion("Where the model looked"):
            picture = _view("attention")

    def ask(text: str | None, name: str) -> Iterator[Updates]:
        yield {result: views.working(models.may_be_slow(name)), details: gr.update(visible=False)}
        try:
            attempt = models.attempt(text or "", name)
        except InputError as error:
            yield {result: views.error(error)}
            return
        if not (attempt.model and attempt.ranking):
            yield {result: views.result(attempt)}
            return
        format, winner = attempt.model.format, attempt.ranking.winner
        is_withheld = format.explains and attempt.solution.status == "unsure"
        text = corrections.editable(format, winner.steps[:-1] if is_withheld else winner.steps)
        yield {
            result: views.result(attempt),
            details: gr.update(visible=True),
            last: attempt,
            steps: gr.update(value=text, info=corrections.hint(format)),
            edited: "",
            others: views.candidates(format, winner, models.others(attempt.model, attempt.ranking)),
            picture: views.note("Drawing the picture."),
        }
        try:
            yield {picture: views.attention(models.picture(attempt.model, attempt.ranking))}
        except InputError as error:
            yield {picture: views.note(f"There is no picture: {error}.")}

    def try_example(text: str, name: str) -> Iterator[Updates]:
        yield {question: text}
        yield from ask(text, name)

    outputs = [result, details, last, steps, edited, others, picture]
    options = _IN_TURN | _waiting_on(result)
    gr.on([solve.click, question.submit], ask, [question, model], outputs, api_name="ask", **options)
    for button, text in examples.items():
        button.click(partial(try_example, text), model, [question, *outputs], **options)


def _examples(models: Models) -> dict[str, str]:
    """Asking `auto` whether it accepts them would load its large model."""
    first = models.names[0]
    return {label: text for label, text in EXAMPLES.items() if first == AUTO or models.accepts(text, first)}


def _editor(last: gr.State, folder: Path) -> tuple[gr.Textbox, gr.HTML]:
    steps = gr.Textbox(label="Steps", lines=3, elem_id="steps")
    with gr.Row():
        again, keep = gr.Button("Recalculate"), gr.Button("Keep as a correction")
    edited, kept = _view("edited"), gr.State({})
    about = "Your corrections, as data for lightning-calc fit"
    download = gr.File(label=about, file_count="multiple", interactive=False, visible=False, elem_id="kept")

    def correct(text: str | None, attempt: Attempt | None) -> Correction:
        if not (attempt and attempt.model and attempt.ranking):
            raise InputError("ask a question first")
        question, format = attempt.ranking.question, attempt.model.format
        return corrections.recalculate(question, format, text or "", attempt.ranking.winner.steps)

    def recalculate(text: str | None, attempt: Attempt | None) -> Updates:
        correction = correct(text, attempt)
        return {
            edited: views.recalculated(correction),
            steps: corrections.editable(correction.format, correction.steps),
        }

    def save(text: str | None, attempt: Attempt | None, earlier: dict[str, Correction]) -> Updates:
        correction = correct(text, attempt)
        if fault := correction.fault:
            raise InputError(f"not kept, since a model could not be trained on it: {fault}")
        now = earlier | {normalize(correction.question): correction}
        if len(now) > limits.MAX_CORRECTIONS:
            raise InputError(f"{len(earlier)} corrections are the limit; download them, and reload the page")
        paths = [_download(folder, name, data) for name, data in corrections.files(now.values()).items()]
        remark = f"Corrections kept: {len(now)}. Download them before you leave or reload the page."
        return {
            edited: views.recalculated(correction, remark),
            steps: corrections.editable(correction.format, correction.steps),
            kept: now,
            download: gr.update(value=paths, visible=True),
        }

    outputs = [edited, steps, kept, download]
    again.click(_reporting(recalculate, edited), [steps, last], outputs, api_name="recalculate", **_PRIVATE)
    keep.click(_reporting(save, edited), [steps, last, kept], outputs, api_name="keep", **_PRIVATE)
    return steps, edited


def _table_tab(models: Models, model: gr.Radio, folder: Path) -> None:
    gr.Markdown(_ABOUT_TABLES)
    upload = gr.File(label="Questions", height=170, elem_id="upload")
    column = gr.Textbox("question", label="The column that holds the questions", max_lines=1)
    with gr.Row():
        start, stop = gr.Button("Answer them", variant="primary"), gr.Button("Stop", visible=False)
    download = gr.DownloadButton("Download answers.csv", variant="primary", visible=False)
    report = _view("report")
    # Each visitor gets a copy. Gradio's own way to cancel would lose the rows that are done.
    flags = gr.State({"stop": False})

    def answer(path: str | None, heading: str | None, name: str, own: dict[str, bool]) -> Iterator[Updates]:
        own["stop"] = False
        yield {
            report: views.note("Reading."),
            stop: gr.update(visible=True),
            download: gr.update(visible=False),
        }
        try:
            if not path:
                raise InputError("choose a file first")
            table = tables.read(Path(path).read_bytes(), Path(path).name, heading or "question")
            done: list[Solution] = []
            total = len(table.questions)
            yield {report: views.progress(0, total, models.may_be_slow(name))}
            for solutions in tables.answered(table, models, name):
                done += solutions
                yield {report: views.progress(len(done), total, models.may_be_slow(name))}
                if own["stop"]:
                    break
        except InputError as error:
            yield {report: views.error(error), stop: gr.update(visible=False)}
            return
        answers = gr.update(value=_download(folder, "answers.csv", tables.as_csv(table, done)), visible=True)
        yield {report: views.summary(done, total), stop: gr.update(visible=False), download: answers}

    def halt(own: dict[str, bool]) -> None:
        own["stop"] = True
        gr.Info("Stopping after the rows that are under way.")

    options = {"api_name": "table", "concurrency_limit": limits.MAX_TABLES} | _waiting_on(report)
    start.click(answer, [upload, column, model, flags], [report, stop, download], **options)
    stop.click(halt, flags, **_PRIVATE)


def _api(models: Models) -> None:
    def solve(question: str, model: str = "", top: int = 0) -> dict:
        """Answers a question with the keys of `lightning-calc solve --json`."""
        try:
            if type(top) is not int or not 0 <= top <= _MAX_TOP:
                raise InputError(f"top must be a whole number from 0 to {_MAX_TOP}")
            [solution] = models.solve([question], str(model or models.names[0]), top)
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from None
        return solution.to_dict()

    gr.api(solve, api_name="solve", **_IN_TURN)


def _view(name: str) -> gr.HTML:
    return gr.HTML(elem_id=name, elem_classes="view", apply_default_css=False, js_on_load=None)


def _waiting_on(view: gr.HTML) -> dict[str, Any]:
    """These options show a visitor's place in the queue on `view`."""
    return _PRIVATE | {"show_progress": "minimal", "show_progress_on": view}


def _reporting(action: Callable[..., Updates], view: gr.HTML) -> Callable[..., Updates]:
    def reported(*inputs: Any) -> Updates:
        try:
            return action(*inputs)
        except InputError as error:
            return {view: views.error(error)}

    return reported


def _download(folder: Path, name: str, data: bytes) -> str:
    """Gradio serves all that is under `folder`, so the path must be one that others cannot guess."""
    path = folder / secrets.token_hex() / name
    path.parent.mkdir()
    path.write_bytes(data)
    return str(path)
