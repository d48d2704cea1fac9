"""Reads users' files of questions, and DeepMind's files of questions and answers."""

from pathlib import Path

from lightning_calc.data.layouts import whole_question
from lightning_calc.data.rows import Row, column_key
from lightning_calc.data.tables import parse_table
from lightning_calc.errors import InputError
from lightning_calc.reading import decode, numbered_lines, read_bytes
from lightning_calc.symbolic.answers import parse_value
from lightning_calc.tasks import Task
from lightning_calc.text.problem import Problem, question_fault


def read_deepmind(path: Path, task: Task | None = None) -> list[Problem]:
    """Questions and answers on alternate lines. An answer is a number, unless the `task` judges others."""
    lines = numbered_lines(decode(read_bytes(path), path))
    if not lines:
        raise InputError(f"{path}: the file is empty")
    problems = []
    for (asked, question), (answered, answer) in zip(lines[::2], lines[1::2], strict=False):
        if fault := question_fault(question):
            raise InputError(f"{path}, line {asked}: {fault}")
        if parse_value(answer) is None and (task is None or task.gold_fault(answer)):
            raise InputError(
                f"{path}, line {answered}: expected a number as the answer, found {answer[:40]!r}"
            )
        problems.append(Problem(question, answer))
    if len(lines) % 2:
        raise InputError(f"{path}, line {lines[-1][0]}: the question has no answer")
    return problems


def read_questions(data: bytes, name: str, column: str = "question") -> list[str | InputError]:
    """A table's column, or else a question a line. A bad row is returned as its error."""
    rows = parse_table(data, name, column)
    if rows is None:
        return [line for _, line in numbered_lines(decode(data, name))]
    return [_question_of(row, column) for row in rows]


def _question_of(row: Row, column: str) -> str | InputError:
    question = whole_question(row.cells, column_key(column))
    if isinstance(question, str) and not row.fault:
        return question.strip() if row.delimiter else question
    fault = row.fault or f'no text under "{column}"'
    return InputError(f"{row.place}: {fault}")
