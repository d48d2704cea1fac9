"""Fetches the pinned public files, or takes them from the folder that DATA_SOURCE names."""

import hashlib
import os
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from tqdm import tqdm

from lightning_calc.errors import InputError
from lightning_calc.files import replacing
from lightning_calc.reading import decode, parse_json, read_json

SOURCES = read_json(Path(__file__).with_name("sources.json"))  # a URL and a SHA-256 for each file

_DOWNLOADS = Path("data", "downloads")
_MAX_BYTES = 50_000_000


def fetch_json(name: str) -> Any:
    return parse_json(fetch_text(name), name)


def fetch_text(name: str) -> str:
    source = os.environ.get("DATA_SOURCE")
    path = Path(source or _DOWNLOADS, name).expanduser()
    if source and not path.is_file():
        raise InputError(f"DATA_SOURCE has no {name}; save {SOURCES[name]['url']} as {path}")
    if not path.is_file():
        _download(name, path)
    return decode(_checked(name, path.read_bytes(), path), path)


def _download(name: str, path: Path) -> None:
    url, data = SOURCES[name]["url"], bytearray()
    try:
        with (
            urlopen(url, timeout=30) as response,
            tqdm(desc=name, total=response.length, unit="B", unit_scale=True) as progress,
        ):
            while len(data) < _MAX_BYTES and (block := response.read(1 << 16)):
                data += block
                progress.update(len(block))
    except (OSError, HTTPException) as error:
        folder = name.partition("/")[0]
        files = (f"  {_DOWNLOADS / n}  from  {s['url']}" for n, s in SOURCES.items() if n.startswith(folder))
        raise InputError(
            f"cannot download {name} ({getattr(error, 'reason', error)}). Save these files yourself, "
            f"or set DATA_SOURCE to a folder that holds {folder}/:\n" + "\n".join(files)
        ) from None
    with replacing(path) as draft:
        draft.write_bytes(_checked(name, bytes(data), url))


def _checked(name: str, data: bytes, place: object) -> bytes:
    if hashlib.sha256(data).hexdigest() != SOURCES[name]["sha256"]:
        raise InputError(f"{place}: the checksum is wrong, so this is not the pinned {name}")
    return data
