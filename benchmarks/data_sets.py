"""The data sets that benchmarks need are made when they are missing."""

import subprocess
import sys
from pathlib import Path


def made(name: str) -> Path:
    if not (folder := Path("data", name)).exists():
        making = subprocess.run([sys.executable, "-m", "data_gen", name], stdout=sys.stderr)
        if making.returncode:
            sys.exit(making.returncode)
    return folder
