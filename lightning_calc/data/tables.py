"""Reads JSON Lines, JSON, CSV, TSV, Parquet and Hugging Face data sets, as people save them."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lightning_calc.errors import InputError
from lightning_calc.reading import check_size, decode, numbered_lines, parse_json, read_bytes
from lightning_calc.text.problem import normalize


@dataclass(frozen=True)
class Row:
    place: str
    cells: Mapping[str, Any]  # by `column_key`
    fault: str | None = None  # why it could not be read
    delimiter: str = ""


def column_key(name: object) -> str:
    return normalize(str(name)).casefold()


def as_row(place: str, record: object, **more: str) -> Row:
    if not isinstance(record, dict):
        return Row(place, {}, "expected an object with named fields")
    cells = {column_key(key): value for key, value in record.items()}
    return Row(place, more | cells, "two fields have the same name" if len(cells) < len(record) else None)


def records_as_rows(records: list[Any], name: str, **more: str) -> list[Row]:
    return [as_row(f"{name}, row {number}", record, **more) for number, record in enumerate(records, 1)]


SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet")

_DELIMITERS = ",;\t"
_FENCE = re.compile(r"\A\s*?```\w*$|^```\s*\Z", re.MULTILINE)  # around a table that was copied from Markdown
_TITLE_LINES = 20  # that may stand above the header
_JSON_START = re.compile(r'\s*(?:\{|\[\s*\{?)\s*"')
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.+-]+)?", re.ASCII)
_HUB_ADVICE = "check the name and the network, or save the data as a file"


def is_hub_id(path: Path) -> bool:
    """Whether it is `owner/name` or `owner/name:config`, and cannot be a mistyped local path."""
    return (
        bool(_HUB_ID.fullmatch(path.as_posix()))
        and path.suffix.lower() not in (*SUFFIXES, ".txt", ".xls", ".xlsx", ".gz", ".zip")
        and path.parts[0] != "data"
        and not os.path.lexists(path.parts[0])
    )


def read_table(path: Path, column: str) -> list[Row]:
    """`column` is one that the table must have; it tells a header from a title."""
    if is_hub_id(path):
        return _having(_hub_data_set(path.as_posix()), column, path)
    rows = _saved_data_set(path) if path.is_dir() else parse_table(read_bytes(path), str(path), column)
    if rows is None:
        raise InputError(f'{path}: found no header with the column "{column}", and no JSON')
    return _having(rows, column, path)


def parse_table(data: bytes, name: str, column: str) -> list[Row] | None:
    """None if the data is text but no table."""
    if data.startswith(b"PAR1") or name.lower().endswith(".parquet"):
        return _having(_parquet(data, name), column, name)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(f"{name}: a workbook or an archive; save it as CSV, or unpack it")
    text = _FENCE.sub("", decode(data, name))
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    if name.lower().endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(text):
        return _having(json_rows(text, name, column), column, name)
    is_table = name.lower().endswith((".csv", ".tsv"))
    rows = _delimited(text, name, column, is_table)
    if rows is None and is_table:
        first = numbered_lines(text)[0][1]
        raise InputError(f'{name}: no header has the column "{column}"; the file starts with {first[:60]!r}')
    return rows if rows is None else _having(rows, column, name)


def _having(rows: list[Row], column: str, name: object) -> list[Row]:
    if not rows:
        raise InputError(f"{name}: holds no rows")
    names = dict.fromkeys(key for row in rows for key in row.cells)
    if names and column_key(column) not in names:
        raise InputError(f'{name}: has no column "{column}"; its columns are {", ".join(names)[:200]}')
    return rows


def _delimited(text: str, name: str, column: str, is_table: bool) -> list[Row] | None:
    lines = io.StringIO(text, newline="\n").readlines()
    for index, line in enumerate(lines[:_TITLE_LINES]):
        headers = {
            d: next(csv.reader([line[:10_000]], delimiter=d, skipinitialspace=True)) for d in _DELIMITERS
        }
        headers = {d: [column_key(cell) for cell in header] for d, header in headers.items()}
        if fitting := [d for d, header in headers.items() if column_key(column) in header]:
            delimiter = max(fitting, key=lambda d: len(headers[d]))
            if _is_header(headers[delimiter], "".join(lines[:index]), is_table):
                return list(_below(headers[delimiter], lines[index + 1 :], index + 1, delimiter, name))
    return None


def _is_header(cells: list[str], above: str, is_table: bool) -> bool:
    """A list of questions may hold the word "question" too, and what stands above it is then no title."""
    if len(list(filter(None, cells))) == 1:
        return not re.search(r"\?|\d ?[+*] ?\d" if is_table else r"\S", above)
    return is_table or not any(re.search(r"\d.*[?.]$", cell) for cell in cells)


def _below(header: list[str], lines: list[str], above: int, delimiter: str, name: str) -> Iterator[Row]:
    if repeated := [key for key in header if key and header.count(key) > 1]:
        raise InputError(f'{name}, line {above}: two columns are called "{repeated[0]}"')
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        start = reader.line_num
        place = f"{name}, line {above + start + 1}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if reader.line_num > start + 1:  # it has swallowed the rows below
                raise InputError(f"{place}: a quotation mark is not closed") from None
            if delimiter != "\t" and len(header) > 1:
                yield Row(place, {}, f"the quotation marks are out of place, or a cell is too long ({error})")
                continue
            cells = lines[start].rstrip("\n").split(delimiter)  # such files are often saved without quoting
        if cells is None:
            return
        if len(header) == 1 and any(cells[1:]):
            cells = [lines[start].strip()]  # a lone column needs no quotes around its commas
        if any(cell.strip() for cell in cells[len(header) :]):
            fault = (
                f"{len(cells)} cells under {len(header)} headings; put quotes around text with {delimiter!r}"
            )
            yield Row(place, {}, fault)
        elif any(cell.strip() for cell in cells) and list(map(column_key, cells)) != header:
            yield Row(place, dict(zip(header, cells, strict=False)), delimiter=delimiter)


def _parquet(data: bytes, name: str) -> list[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        check_size(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)), name)
        return records_as_rows(file.read().to_pylist(), name)
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"{name}: not a Parquet file, or cut short") from None


def _saved_data_set(folder: Path) -> list[Row]:
    import datasets  # slow to import

    check_size(sum(file.stat().st_size for file in folder.rglob("data-*.arrow")), folder)
    try:
        saved = datasets.load_from_disk(folder.absolute())
    except (OSError, KeyError, ValueError):
        raise InputError(f"{folder}: not a saved Hugging Face data set, or damaged") from None
    return data_set_rows(saved, str(folder))


def _hub_data_set(name: str) -> list[Row]:
    import datasets

    repository, _, config = name.partition(":")
    try:
        data = datasets.load_dataset(repository, config or None)
    except Exception as error:  # The Hub's client raises the errors of several network libraries.
        cause = " ".join(str(error).split("\nExample of usage")[0].split())[:300]
        advice = f"name a config as in {repository}:CONFIG" if "config" in cause.lower() else _HUB_ADVICE
        raise InputError(
            f"{name} is not a local path, and cannot be loaded from the Hugging Face Hub ({cause}); {advice}"
        ) from None
    check_size(sum(split.data.nbytes for split in data.values()), name)
    return data_set_rows(data, name)


def data_set_rows(data: Any, name: str) -> list[Row]:
    """The rows of a Hugging Face `Dataset`, or of a `DatasetDict` with their splits."""
    if not isinstance(data, Mapping):
        return records_as_rows(data.to_list(), name)
    return [
        row
        for key, own in data.items()
        for row in records_as_rows(own.to_list(), f"{name}, {key}", split=key)
    ]


def json_rows(text: str, name: str, column: str) -> list[Row]:
    """`column` is one that the rows have. A bare string stands for a row with that column alone."""
    lines = numbered_lines(text)
    try:
        whole = parse_json(text, name)
    except InputError:
        if lines[0][1].startswith("[") or lines[0][1] == "{":
            raise
        return [_line(line, f"{name}, line {number}", column) for number, line in lines]
    if not isinstance(whole, dict):
        items = whole if isinstance(whole, list) else [whole]
        return records_as_rows([_record(item, column) for item in items], name)
    lists = _lists_of_rows(whole, column)
    if len(lists) > 1:
        return [
            row for key, own in lists.items() for row in records_as_rows(own, f"{name}, {key}", split=key)
        ]
    records = next(iter(lists.values())) if lists else _records(whole, name, column)
    return (
        [as_row(f"{name}, line {lines[0][0]}", whole)] if records is None else records_as_rows(records, name)
    )


def _line(line: str, place: str, column: str) -> Row:
    try:
        return as_row(place, _record(parse_json(line, place), column))
    except InputError as error:
        return Row(place, {}, str(error).removeprefix(f"{place}: "))


def _record(item: object, column: str) -> object:
    return {column: item} if isinstance(item, str) else item


def _has(record: object, column: str) -> bool:
    return isinstance(record, dict) and column_key(column) in map(column_key, record)


def _lists_of_rows(whole: dict[str, Any], column: str) -> dict[str, list[Any]]:
    """As in {"version": 1, "data": [...]}. A single row may hold lists of other objects, such as tags."""
    lists = {key: v for key, v in whole.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    fitting = {key: own for key, own in lists.items() if any(_has(item, column) for item in own)}
    return fitting if fitting or _has(whole, column) else lists


def _records(whole: dict[str, Any], name: str, column: str) -> list[Any] | None:
    """The rows of an object in one of pandas' orientations, or None if the object is itself a row."""
    values = list(whole.values())
    if isinstance(names := whole.get("columns"), list) and isinstance(rows := whole.get("data"), list):
        if any(not isinstance(row, list) or len(row) != len(names) for row in rows):
            raise InputError(f"{name}: its rows and its columns differ in length")
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    if values and all(isinstance(value, dict) for value in values):
        if not _has(whole, column):  # The keys are the rows' ids.
            return values
        index = dict.fromkeys(key for cells in values for key in cells)
        return [{heading: cells.get(key) for heading, cells in whole.items()} for key in index]
    if values and all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError(f"{name}: its columns differ in length")
        if len(values) == 1 and _has(whole, f"{column}s"):
            return [_record(item, column) for item in values[0]]
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*values, strict=True)]
    return None
