import pytest

from lightning_calc import TASKS, Task
from lightning_calc.data.entries import read_deepmind, read_questions
from lightning_calc.errors import InputError
from lightning_calc.text.problem import Problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_saved_files_read_like_clean_ones(tmp_path, encoding, newline):
    path = tmp_path / "set.txt"
    path.write_bytes(newline.join(["2 × 3?", "6", "Half?", "1/2"]).encode(encoding))
    assert read_deepmind(path) == [Problem("2 × 3?", "6"), Problem("Half?", "1/2")]
    rows = newline.join(['{"question": "2 × 3?"}', '{"Question": "Half?"}']).encode(encoding)
    assert read_questions(rows, "input") == ["2 × 3?", "Half?"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["48 ÷ 6", "30°", "×", "€5 – €3", "15² + ½", "é,1\n×,1\n" * 200 + "é"])
def test_text_with_few_letters_keeps_its_signs(text, encoding):
    assert read_questions(text.encode(encoding), "a.txt") == text.split("\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"One?\n1\nTwo?\n", "line 3: the question has no answer"),
        (b"One?\nTwo?\n2\n", "line 2: expected a number"),
        (b"PK\3\4\0\0\0", "not a text file"),
    ],
)
def test_a_bad_test_file_names_the_place(tmp_path, content, message):
    (tmp_path / "set.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_deepmind(tmp_path / "set.txt", Task())


def test_a_task_that_judges_text_takes_text_as_answers(tmp_path):
    (path := tmp_path / "set.txt").write_text("Is 7 prime?\nTrue\n")
    assert read_deepmind(path, TASKS["exact"]()) == [Problem("Is 7 prime?", "True")]
