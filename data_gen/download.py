"""Fetches the pinned public files, or takes them from the folder that DATA_SOURCE names."""

import hashlib
import os
from pathlib import Path
from typing import Any

from lightning_calc.errors import InputError
from lightning_calc.reading import decode, parse_json, read_json

SOURCES = read_json(Path(__file__).with_name("sources.json"))  # a URL and a SHA-256 for each file

_DOWNLOADS = Path("data", "downloads")


def fetch_json(name: str) -> Any:
    return parse_json(fetch_text(name), name)


def fetch_text(name: str) -> str:
    source = os.environ.get("DATA_SOURCE")
    path = Path(source or _DOWNLOADS, name).expanduser()
    if source and not path.is_file():
        raise InputError(f"DATA_SOURCE has no {name}; save {SOURCES[name]['url']} as {path}")
    if not path.is_file():
        _download(name, path)
    if hashlib.sha256(data := path.read_bytes()).hexdigest() != SOURCES[name]["sha256"]:
        raise InputError(f"{path}: the checksum is wrong, so this is not the pinned {name}")
    return decode(data, path)


def _download(name: str, path: Path) -> None:
    import pooch  # slow to import
    from requests.exceptions import ChunkedEncodingError

    try:
        pooch.retrieve(
            SOURCES[name]["url"], SOURCES[name]["sha256"], path.name, path.parent, progressbar=True
        )
        return
    except ChunkedEncodingError:
        cause = "the download was cut short"
    except OSError as error:
        cause = str(error).rpartition("] ")[2].strip("'\")")  # The system's own words stand last.
    except ValueError:
        cause = "the checksum is wrong, so the file was cut short or changed on the way"
    folder = name.partition("/")[0]
    files = (f"  {_DOWNLOADS / n}  from  {s['url']}" for n, s in SOURCES.items() if n.startswith(folder))
    raise InputError(
        f"cannot download {name} ({cause}). Try again, save these files yourself, "
        f"or set DATA_SOURCE to a folder that holds {folder}/:\n" + "\n".join(files)
    )
