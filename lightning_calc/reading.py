"""Reads text and JSON as people save them."""

import json
import math
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from lightning_calc.errors import InputError

MAX_BYTES = 200_000_000  # of a file that is read whole

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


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


def check_size(size: int, place: object, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{place}: too large: the limit is {limit // 10**6} MB, also once unpacked")


def decode(data: bytes, place: object) -> str:
    """The text in the first of the encodings that fits, with any line ending turned into a newline."""
    # The library's own ranking is for prose: it takes the UTF-8 of "48 ÷ 6" for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError(f"{place}: not a text file; save it as UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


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
