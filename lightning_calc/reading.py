"""Reads text and JSON as people save them."""

import codecs
import json
from pathlib import Path
from typing import Any, BinaryIO

from lightning_calc.errors import InputError

MAX_BYTES = 200_000_000  # of a file that is read whole

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size, path)
    with path.open("rb") as file:
        return read_stream(file, path)


def read_stream(stream: BinaryIO, place: object) -> bytes:
    blocks: list[bytes] = []
    while block := stream.read(1 << 20):
        blocks.append(block)
        check_size(sum(map(len, blocks)), place)
    return b"".join(blocks)


def check_size(size: int, place: object) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{place}: too large: the limit is {MAX_BYTES // 10**6} MB")


def decode(data: bytes, place: object) -> str:
    """UTF-8, UTF-16 or UTF-32, or else Windows-1252, with any line ending turned into a newline."""
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)]
    if not marked and b"\0" in data[:2]:
        marked = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{place}: not a text file")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers."""
    stripped = (line.lstrip("\ufeff").strip() for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def parse_json(text: str, place: object) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"{place}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{place}: not valid JSON ({error})") from None


def read_json(path: Path) -> dict[str, Any]:
    value = parse_json(decode(read_bytes(path), path), path)
    if not isinstance(value, dict):
        raise InputError(f"{path}: expected a JSON object")
    return value
