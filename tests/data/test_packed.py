"""Workbooks, Parquet files and saved data sets."""

import csv
import datetime
import zipfile
from pathlib import Path

import datasets
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from conftest import ROOT

from lightning_calc.data.entries import Columns, read_entries, read_questions
from lightning_calc.data.tables import parse_table
from lightning_calc.errors import InputError

LIMIT = 2_000_000
CELL = "1" * 30_000


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return Path("a.xlsx")


def assert_too_large(path):
    with pytest.raises(InputError, match="too large"):
        parse_table(Path(path).read_bytes(), str(path), "question", LIMIT)


def test_a_workbook_reads_like_its_csv():
    path = ROOT / "tests/cases/reports/tables/quiz.csv"
    rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    typed = [[float(c) if c.strip("-").replace(".", "").isdigit() else c or None for c in r] for r in rows]
    found = read_entries(workbook(Quiz=typed), Columns())
    assert [e.problem for e in found] == [e.problem for e in read_entries(path, Columns())]
    assert found[4].place == "a.xlsx, Quiz, row 10"


def test_sheets_of_notes_or_answers_and_hidden_ones_are_passed_over():
    head = ["Question", "Answer"]
    path = workbook(
        ["old"],
        notes=[["Made in May"]],
        train=[head, ["0.1+0.2", 0.1 + 0.2], ["Section B"]],
        old=[head, ["1+1", 2]],
        test=[["6 × 7 =", 42]],
        key=[head, [1, 42]],
    )
    found = [(e.problem.question, e.problem.answer, e.split) for e in read_entries(path, Columns())]
    assert found == [("0.1+0.2", "0.3", "train"), ("6 × 7 =", "42", "test")]


def test_a_folder_counts_neither_a_workbook_beside_its_csv_nor_excels_lock_file():
    Path("set").mkdir()
    for name in "train", "test":
        workbook(a=[["1+1", 2]]).rename(f"set/{name}.xlsx")
    Path("set/train.csv").write_text("question,answer\n1+1,2")
    Path("set/~$test.xlsx").write_bytes(b"\4Anna\0")
    assert [entry.split for entry in read_entries(Path("set"), Columns())] == ["test", "train"]


def test_a_cell_that_became_a_date_is_a_fault():
    day = datetime.datetime(2026, 7, 12)
    path = workbook(a=[["Question", "Answer"], [day, -5], ["7/12", day]])
    assert all("is a date" in entry.fault for entry in read_entries(path, Columns()))


def test_a_damaged_or_empty_workbook_is_named():
    with pytest.raises(InputError, match="holds no rows"):
        read_entries(workbook(a=[["Question", "Answer"]]), Columns())
    with pytest.raises(InputError, match=r"not an \.xlsx workbook, or damaged"):
        read_questions(workbook(a=[["1+1"]]).read_bytes()[:-30], "a.xlsx")


def test_a_workbook_is_measured_as_it_unpacks():
    assert_too_large(workbook(a=[["question"], *[[CELL]] * 100]))
    assert_too_large(workbook(a=[{"XFD": 1}] * 100))
    with zipfile.ZipFile(workbook(a=[["1+1"]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", " " * LIMIT)
    assert_too_large("a.xlsx")


PACKINGS = {
    "dictionary": (lambda cells: cells, {}),
    "plain": (lambda cells: cells, {"use_dictionary": False}),
    "prefixes": (lambda cells: cells, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    "lengths": (lambda cells: cells, {"use_dictionary": False, "column_encoding": "DELTA_LENGTH_BYTE_ARRAY"}),
    "groups": (lambda cells: cells, {"row_group_size": 50}),
    "chat": (lambda cells: [[{"role": "user", "content": cell} for cell in cells]], {}),
    "map": (lambda cells: pyarrow.array([[("a", c) for c in cells]], pyarrow.map_("string", "string")), {}),
    "fixed": (lambda cells: pyarrow.array(cells, pyarrow.binary(len(cells[0]))), {}),
    "json": (lambda cells: pyarrow.array(cells, pyarrow.json_()), {}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_parquet_is_measured_before_it_is_written_out(packing):
    column, options = PACKINGS[packing]
    small = pyarrow.table({"question": column(["12", "34"] * 60)})
    pyarrow.parquet.write_table(small, "a.parquet", **options)
    rows = parse_table(Path("a.parquet").read_bytes(), "a.parquet", "question", LIMIT)
    assert [row.cells for row in rows] == small.to_pylist()
    pyarrow.parquet.write_table(pyarrow.table({"question": column([CELL] * 500)}), "a.parquet", **options)
    assert_too_large("a.parquet")


def test_a_compressed_arrow_file_is_refused_before_it_is_opened(monkeypatch):
    Path("set").mkdir()
    table = pyarrow.table({"question": [CELL] * 100})
    options = pyarrow.ipc.IpcWriteOptions(compression="zstd")
    with pyarrow.ipc.new_stream("set/data-00000-of-00001.arrow", table.schema, options=options) as stream:
        for _ in range(70):
            stream.write_table(table)
    monkeypatch.delattr(datasets, "load_from_disk")
    with pytest.raises(InputError, match="too large"):
        read_entries(Path("set"), Columns())


@pytest.mark.parametrize("name", ["set", "a.parquet"])
def test_a_class_label_gives_its_name(name):
    data = datasets.Dataset.from_dict(
        {"question": ["6*7", "3+4", "1"], "answer": [1, 0, -1], "group": [0] * 3}
    )
    data = data.cast_column("answer", datasets.ClassLabel(names=["7", "42"]))
    data = data.cast_column("group", datasets.ClassLabel(names=["easy"]))
    data.save_to_disk("set"), data.to_parquet("a.parquet")
    found = [(e.problem.answer, e.problem.group) for e in read_entries(Path(name), Columns())]
    assert found == [("42", "easy"), ("7", "easy"), ("", "easy")]
