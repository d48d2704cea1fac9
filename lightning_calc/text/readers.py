"""Reads users' files of questions, and DeepMind's files of questions and answers."""

from pathlib import Path

from lightning_calc.errors import InputError
from lightning_calc.files import decode, numbered_lines, parse_json
from lightning_calc.symbolic.answers import parse_value
from lightning_calc.text.problem import Problem, question_fault


def read_deepmind(path: Path) -> list[Problem]:
    """Questions and answers on alternate lines."""
    lines = numbered_lines(decode(path.read_bytes(), path))
    if not lines:
        raise InputError(f"{path}: the file is empty")
    problems = []
    for (asked, question), (answered, answer) in zip(lines[::2], lines[1::2], strict=False):
        if fault := question_fault(question):
            raise InputError(f"{path}, line {asked}: {fault}")
        if parse_value(answer) is None:
            raise InputError(
                f"{path}, line {answered}: expected a number as the answer, found {answer[:40]!r}"
            )
        problems.append(Problem(question, answer))
    if len(lines) % 2:
        raise InputError(f"{path}, line {lines[-1][0]}: the question has no answer")
    return problems


def read_questions(data: bytes, name: str) -> list[str | InputError]:
    """JSON Lines with a `question` key, or a question a line. A bad row is returned as its error."""
    lines = numbered_lines(decode(data, name))
    if not lines:
        raise InputError(f"{name}: holds no questions")
    if name.lower().endswith((".jsonl", ".ndjson")) or lines[0][1].replace(" ", "").startswith('{"'):
        return [_question_of(line, f"{name}, line {number}") for number, line in lines]
    return [line for _, line in lines]


def _question_of(line: str, place: str) -> str | InputError:
    try:
        row = parse_json(line, place)
    except InputError as error:
        return error
    fields = {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    question = fields.get("question")
    return question if isinstance(question, str) else InputError(f'{place}: no text under the key "question"')
