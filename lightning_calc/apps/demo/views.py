"""The parts of the page as HTML. Every text from a visitor, a file or a model goes through `_text`."""

import base64
import math
from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import starmap

from lightning_calc.apps.demo.corrections import Correction
from lightning_calc.decoding.ranking import Candidate
from lightning_calc.formats import SolutionFormat
from lightning_calc.inference import display
from lightning_calc.inference.display import RESULT_IN_PROSE, with_decimals, with_rounding
from lightning_calc.inference.drawing import DIRECTION_NAMES
from lightning_calc.inference.solution import Solution
from lightning_calc.inference.solver import Attempt
from lightning_calc.symbolic.rounding import approximately
from lightning_calc.text.problem import MAX_QUESTION_LENGTH, NO_ANSWER

_SLOW = "A large model loads on its first question. Its very first use also downloads up to 4.2 GB."
_PREVIEW_ROWS = 10
_HEADINGS = {"refused": "This question was refused", "unsure": "The model is unsure, so it gives no answer"}
_REASONS = {
    "unfinished": "the solution had not ended when the model ran out of room",
    "no_answer": "the solution ends in no number",
    "syntax": "the calculator cannot read what the model wrote",
    "division_by_zero": "the solution divides by zero",
    "too_large": "the solution is too large for the calculator",
    "domain": "the solution uses a function on a value for which it is not defined",
    "no_solution": "the equations have no solution",
    "underdetermined": "the equations do not fix every unknown",
    "unsolved": "the calculator cannot solve the equations",
    "timeout": "the calculator ran out of time",
}


def note(text: str) -> str:
    return f'<p class="note" role="status">{_text(text)}</p>'


def error(cause: object) -> str:
    return f'<p class="card fault" role="alert">{_text(str(cause))}</p>'


def working(may_be_slow: bool) -> str:
    return f'<div class="card"><progress></progress>{note("Working. " + _SLOW * may_be_slow)}</div>'


def result(attempt: Attempt) -> str:
    solution = attempt.solution
    parts = [f'<p class="question">{_text(solution.question[:MAX_QUESTION_LENGTH])}</p>']
    if attempt.model:
        parts.append(_steps(attempt.model.format, solution.steps, solution.calculated))
    if solution.answer is None or not attempt.model:
        heading = _HEADINGS.get(solution.status, "There is no answer")
        parts.append(f'<p class="verdict">{heading}</p><p class="reason">Why: {_text(_why(solution))}.</p>')
    else:
        stated = display.stated_answer(solution.steps, solution.calculated)
        parts.append(_answer(attempt.model.format, stated or with_decimals(solution.answer, solution.exact)))
    facts = {"Model": _text(solution.model or "")}
    if attempt.ranking:
        winner = attempt.ranking.winner
        meter = f'<meter value="{solution.confidence}" aria-hidden="true"></meter>'
        facts |= {
            "Decoder": DIRECTION_NAMES[winner.direction],
            "Confidence": f"{solution.confidence:.2f} {meter}",
        }
    facts |= {"Checked": _text(display.what_agreed(solution))} if solution.checks else {}
    listed = "".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in facts.items())
    kind = "ok" if solution.answer is not None else "withheld"
    return f'<div class="card {kind}" role="status">{"".join(parts)}<dl>{listed}</dl></div>'


def candidates(format: SolutionFormat, winner: Candidate, others: Sequence[Candidate]) -> str:
    if not others:
        return note("The search found no other solution.")
    rows = []
    for other in others:
        answer = other.answer if other.answer != NO_ANSWER else None
        outcome = _short_answer(answer, format.is_exact(other.steps, answer)) or "no answer"
        outcome += " <small>(the same)</small>" * other.agrees_with(winner)
        steps = "<br>".join(starmap(_marked, with_rounding(*format.lines(other.steps))))
        chance = f"{math.exp(other.score):.2f}".replace("0.00", "&lt; 0.01")
        rows.append([f'<span class="math">{steps}</span>', outcome, DIRECTION_NAMES[other.direction], chance])
    return _table(["Steps", "Answer", "Decoder", "Probability"], rows)


def attention(png: bytes) -> str:
    about = (
        "The darker a cell, the more the model looked at that part of the question as it wrote that token."
    )
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    image = f'<img src="{source}" alt="Attention from each written token to the question">'
    return f'{note(about)}<div class="wide" tabindex="0">{image}</div>'


def recalculated(correction: Correction, remark: str = "") -> str:
    lines, calculated = correction.format.lines(correction.steps)
    steps = _steps(correction.format, lines, calculated, author="You")
    exact = correction.format.is_exact(correction.steps, correction.answer)
    stated = display.stated_answer(lines, calculated)
    answer = _answer(correction.format, stated or with_decimals(correction.answer, exact))
    return f'<div class="card">{steps}{answer}{remark and note(remark)}</div>'


def progress(done: int, total: int, may_be_slow: bool) -> str:
    about = f"{done:,} of {total:,} rows are done. " + _SLOW * may_be_slow
    return f'<div class="card"><progress value="{done}" max="{total}"></progress>{note(about)}</div>'


def summary(solutions: Sequence[Solution], total: int) -> str:
    counts = Counter(solution.status for solution in solutions)
    about = f"Stopped after {len(solutions):,} of {total:,} rows. " * (len(solutions) < total)
    about += f"{counts.pop('ok', 0):,} of {len(solutions):,} rows got an answer."
    if counts:
        about += f" The others: {', '.join(f'{count:,} {status}' for status, count in counts.items())}."
    if unread := [solution.reason for solution in solutions if solution.model is None]:
        about += f" {len(unread):,} could not be read; the first is {unread[0]}."
    about += f" The first {_PREVIEW_ROWS} rows follow." * (len(solutions) > _PREVIEW_ROWS)
    rows = [
        [
            _text(s.question[:200]),
            _text(display.stated_answer(s.steps, s.calculated))
            or _short_answer(s.answer, s.exact)
            or _text(f"No answer: {_why(s)}"),
            _text(s.model or ""),
        ]
        for s in solutions[:_PREVIEW_ROWS]
    ]
    return note(about) + _table(["Question", "Answer", "Model"], rows)


def _why(solution: Solution) -> str:
    return solution.reason or _REASONS.get(solution.status, solution.status)


def _steps(
    format: SolutionFormat, lines: list[str], calculated: list[str | None], author: str = "The model"
) -> str:
    lines, calculated = display.working(lines, calculated)
    if not lines:
        return ""
    listed = "".join(f"<li>{line}</li>" for line in starmap(_marked, with_rounding(lines, calculated)))
    legend = f"{author} wrote the steps" + ", and <mark>the calculator</mark> the results" * any(calculated)
    if format.column == "equations":
        legend = f"{author} wrote the equations, for <mark>the calculator</mark> to solve"
    return f'<ol class="{"worked" if format.explains else "math"}">{listed}</ol><p class="note">{legend}.</p>'


def _marked(line: str, calculated: str | None) -> str:
    if not calculated:
        return _text(line)
    if len(parts := RESULT_IN_PROSE.split(line)) == 1:
        return f"{_text(display.before_result(line, calculated))}<mark>{_text(calculated)}</mark>"
    # The results stand at the odd places.
    return "".join(f"=<mark>{_text(p)}</mark>&gt;&gt;" if i % 2 else _text(p) for i, p in enumerate(parts))


def _answer(format: SolutionFormat, answer: str) -> str:
    """The calculator's part of a solution by equations is the answer itself."""
    tag = "mark" if format.column == "equations" else "strong"
    return f'<p class="verdict">Answer: <{tag} class="answer">{_text(answer)}</{tag}></p>'


def _short_answer(answer: str | None, exact: bool) -> str:
    return _text(approximately(answer) if answer and not exact else answer)


def _table(headings: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _text(text: str | None) -> str:
    return escape("".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text or ""))
