import csv
import io
import json
from pathlib import Path

import datasets
import pytest
from conftest import shared, solution_format
from hypothesis import given
from hypothesis import strategies as st

from data_gen.__main__ import main as data_gen
from lightning_calc import reading
from lightning_calc.data.entries import Columns, Entry, entries, read_entries, read_questions
from lightning_calc.data.splitting import split
from lightning_calc.data.tables import parse_table
from lightning_calc.errors import InputError
from lightning_calc.text.problem import Problem, Step

ROWS = [
    {"question": 'Zoë paid €5, then halved "it"; how much?', "answer": 2.5, "equations": "x=5/2"},
    {"question": "Two numbers add to 9 and differ by 1.", "answer": "5; 4", "equations": "x+y=9;x-y=1"},
    {"question": "What is 2 times 1.5?", "answer": 3, "equations": "x=2*1.5"},
]
CLEAN = [Problem(row["question"], str(row["answer"]), equations=row["equations"]) for row in ROWS]


def table(delimiter=",", header=tuple(ROWS[0])):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [header, *(r.values() for r in ROWS)]
    )
    return text.getvalue()


def read(name, content, columns=None):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_entries(Path(name), columns or Columns())


LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)
SAVED = {
    "a.jsonl": LINES,
    "utf16.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "lines.json": LINES,
    "floats.jsonl": LINES.replace('"answer": 3', '"answer": 3.0'),
    "lists.jsonl": LINES.replace('"5; 4"', "[5, 4]").replace('"x+y=9;x-y=1"', '["x+y=9", "x-y=1"]'),
    "list.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}),
    "columns.json": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "a.csv": table(),
    "a.tsv": table("\t"),
    "unicode.txt": table("\t").replace("\n", "\r\n").encode("utf-16"),
    "marked.csv": table().encode("utf-8-sig"),
    "windows.csv": table().replace("\n", "\r\n").encode("cp1252"),
    "titled.csv": "sep=;\nOur questions, term 2\n\n"
    + table(";", [" Question", "ANSWER ", "Equation"])
    + ";;\n\n",
    "fenced.csv": f"```csv\n{table().replace(',3,', ',３,')}```\n",
    "twice.csv": table() + table().splitlines()[0],
    "commas.csv": table(";").replace("2.5", "2,5").replace("1.5", "1,5").replace(";3;", ";3,00;"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name):
    assert [entry.problem for entry in read(name, SAVED[name])] == CLEAN
    if name != "commas.csv":
        assert read_questions(Path(name).read_bytes(), "standard input") == [p.question for p in CLEAN]


def test_parquet_and_saved_data_sets():
    saved = datasets.Dataset.from_list([row | {"answer": str(row["answer"])} for row in ROWS])
    saved.to_parquet("a.parquet")
    saved.save_to_disk("one")
    datasets.DatasetDict(train=saved.select([0, 1]), dev=saved.select([2])).save_to_disk("two")
    for name in ("a.parquet", "one", "two"):
        assert [entry.problem for entry in read_entries(Path(name), Columns())] == CLEAN
    assert [entry.split for entry in read_entries(Path("two"), Columns())] == ["train", "train", "dev"]
    with pytest.raises(InputError, match="cut short"):
        read("cut.parquet", Path("a.parquet").read_bytes()[:-20])


def test_columns_can_be_mapped_and_a_folder_names_its_splits():
    Path("set").mkdir()
    columns = Columns(question="Text", answer="y", equations="work")
    assert [e.problem for e in read("set/test.csv", table(header=["text", "Y", "work"]), columns)] == CLEAN
    assert {entry.split for entry in read_entries(Path("set"), columns)} == {"test"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "question,answer\n", "no rows"),
        ("a.csv", "text,answer\nOne?,1", 'no column "question"; its columns are text, answer. Name'),
        ("a.csv", "question,result\nOne?,1", 'no column "answer"; its columns are question, result'),
        ("a.csv", "question,answer,Answer\nOne?,1,2", "two columns"),
        ("a.csv", "question,answer\nOne?,1\nTwo, three?,2", "line 3: 3 cells under 2"),
        ("a.csv", 'question,answer\n"One?,1\nTwo?,2', "line 2: a quotation mark is not closed"),
        ("a.csv", "question;answer\nOne?;1,250", "line 2: the comma in 1,250"),
        ("a.csv", "question;answer\nOne?;1,5\nTwo?;1.250", "use points throughout"),
        ("a.csv", b"PK\3\4", "save it as CSV"),
        ("a.jsonl", LINES[:-5], "line 3: not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "[1, 2]", "row 1: expected an object"),
    ],
)
def test_an_unclear_file_names_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize("answer", ["1250", '"1,250"', "1\u00a0250", "1.25e3", "$1250.00"])
def test_spellings_of_an_answer(answer):
    assert read("a.csv", f"question,answer,steps\nAdd.,{answer},1200+50=1250")[0].fault is None


def test_a_large_file_is_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(reading.MAX_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_entries(Path("big.csv"), Columns())


@given(st.text('question,answer;\t\n"{}[]:1.<>=+', max_size=60), st.sampled_from(["a.csv", "a.json", "-"]))
def test_any_text_gives_rows_or_a_message(text, name):
    for start in ("", "question,answer,steps\n", '{"question": "a", "answer": 1, "steps": "'):
        try:
            rows = parse_table((start + text).encode(), name, "question") or []
            found = entries(rows, Columns(), name)
        except InputError as error:
            assert name in str(error)
        else:
            assert all(bool(e.fault) != bool(e.problem.steps) for e in found)


@given(
    st.lists(st.text('ab ,;\t\n"é', min_size=1).map(lambda text: f"a{text}?"), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_saves_comes_back(questions, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "question"), *enumerate(questions)])
    assert read_questions(text.getvalue().encode(), "a.csv") == questions


def test_steps_as_lines_and_as_prose():
    def parse_steps(text, answer):
        return solution_format("prose").read(Problem("?", answer), text).steps

    assert parse_steps("Add them\n2 + 3 = 5\n#1/2=2.5", "2.5") == [
        Step("Add them"),
        Step("2 + 3", "5"),
        Step("#1/2", "5/2"),
    ]
    assert parse_steps("Half is <<5/2=2.50>>2.50, so <<2.5*4=10>>10 eggs.", "$10") == [
        Step("Half is <<5/2", "2.5"),
        Step(">>2.50, so <<2.5*4", "10"),
        Step(">>10 eggs."),
        Step("10"),
    ]


def test_check_lists_every_fault_by_row(capsys):
    rows = {
        "One?,5,2+3=5": None,
        "Two?,6,2+3=6": "step 1: 2+3 is 5, not 6",
        "Three?,6,2+3=5": "the steps end in 5, and the answer is 6",
        "Four?,1,1/0=1": "step 1: division by zero",
        "Five?,1,So <<1+=1": "not of the form",
        "Six?,many,1=1": "not a number",
        "Seven?,1-Jul,1/7=1/7": "is a date",
        "Eight?,1,": "no steps",
        ",1,1=1": "empty",
        "One?,4,2+2=4": "the same question has the answer 5 in a.csv, line 2",
        "Nine, ten?,1,1=1": "4 cells",
    }
    Path("a.csv").write_text("\n".join(["question,answer,work", *rows]))
    assert data_gen(["check", "a.csv", "--steps", "work"]) == 1
    *listed, summary = capsys.readouterr().out.splitlines()
    for number, (line, fault) in enumerate(zip(listed, list(rows.values())[1:], strict=True), 3):
        assert line.startswith(f"a.csv, line {number}: ") and fault in line
    assert summary == "1 of 11 rows are sound."
    Path("b.csv").write_text(table())
    assert data_gen(["check", "b.csv"]) == 0


@pytest.mark.parametrize(
    ("equations", "fault"),
    [("x=2+4", "give x=6"), ("x=2+", "character"), ("x=1234-1229", "cannot be learnt")],
)
def test_faults_of_equations(equations, fault):
    [entry] = read("a.csv", f"question,answer,equations\nAdd 2 and 3.,5,{equations}")
    assert fault in entry.fault and entry.problem == Problem("Add 2 and 3.", "5")


@pytest.mark.parametrize("size", [8, 400])
@pytest.mark.parametrize("folds", [None, 5])
def test_made_splits_keep_every_row_and_equal_texts_together(size, folds):
    problems = [Problem(f"{start} {n}?", "1") for n in range(size) for start in ("Is", "IS")]
    splits = split([Entry("", problem) for problem in problems], folds, "file")
    assert set(splits) == {"validation", *([f"fold{n}" for n in range(5)] if folds else ["train", "test"])}
    assert sum(map(len, splits.values())) == len(problems)
    assert sum(len({p.question.lower() for p in own}) for own in splits.values()) == size
    assert 0 < len(splits["validation"]) < 0.4 * len(problems)


def test_given_splits_are_kept():
    given = [Entry("row", Problem(f"{n}?", "1"), name) for n, name in enumerate(["Train", "dev", "hard"])]
    assert {k: v[0].question for k, v in split(given, None, "").items()} == {
        "train": "0?",
        "validation": "1?",
        "hard": "2?",
    }
    with pytest.raises(InputError, match="row 4: has no split"):
        split([*given, Entry("row 4", Problem("?", "1"))], None, "")


def test_gsm8k_reads_as_it_is():
    found = read_entries(shared("data/gsm8k/test.jsonl"), Columns())
    assert len(found) == 1319 and sum(not entry.fault for entry in found) > 1290
    assert all(entry.problem.answer.replace(",", "").lstrip("-").isdigit() for entry in found)
