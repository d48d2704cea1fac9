"""Trains and tests the runs behind the article's table. Run it again to carry on where it stopped."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from data_sets import made

from lightning_calc.errors import InputError, exit_status

FOLDER = Path("runs", "article")
_SHAPE = "--model.architecture"
RUNS = {  # each one's data set, recipe and further options
    "answers": ("probability-answers", "table-article"),
    "no-calculator": ("probability-article", "table-article --model.decoding.calculator=false"),
    "calculator": ("probability-article", "table-article"),
    "per-letter": ("probability", "table-article"),
    "positions": ("probability", f"table-article {_SHAPE}.word_positions=true"),
    "counting": ("probability", f"table-ours {_SHAPE}.pointer=false"),
    "seed0": ("probability", "table-ours"),
    "ungarbled": ("probability", "table-ours --data.garble=null"),
    "seed1": ("probability", "table-ours --seed_everything=1"),
    "seed2": ("probability", "table-ours --seed_everything=2"),
    "bundled": ("probability-varied", "probability"),
}
TABLE = ("answers", "no-calculator", "calculator", "seed0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = f"of {', '.join(RUNS)}; default: {' '.join(TABLE)}"
    parser.add_argument("names", nargs="*", metavar="RUN", help=names)
    parser.add_argument("--deepmind", type=Path, help="test on this folder's files, not on our generator's")
    args = parser.parse_args()
    if unknown := set(args.names) - set(RUNS):
        raise InputError(f"no run is called {unknown.pop()}; choose from {', '.join(RUNS)}")
    tests = []
    if args.deepmind:
        if not (files := sorted(args.deepmind.glob("*polate/probability__swr_p_*.txt"))):
            raise InputError(f"{args.deepmind} has no interpolate/probability__swr_p_*.txt")
        tests = [f"--data.test_files={json.dumps(list(map(str, files)))}"]
    for name in args.names or TABLE:
        run, (data, recipe) = FOLDER / name, RUNS[name]
        for stage, options in {"test": tests, "longer": ["--data.path=data/probability-longer"]}.items():
            if (run / stage / "results.json").exists():
                continue
            if stage == "test":
                start = [f"--data.path={made(data)}", f"--run_dir={run}", "--ckpt_path=last"]
                _calc("fit", "--config", *recipe.split(), *start)
            made("probability-longer")
            _calc("test", f"--ckpt_path={run}", f"--run_dir={run / stage}", *options)


def _calc(*arguments: str) -> None:
    if status := subprocess.run([sys.executable, "-m", "lightning_calc", *arguments]).returncode:
        sys.exit(status)


if __name__ == "__main__":
    sys.exit(exit_status(main))
