"""What rounding costs `tutor` on validation problems that people wrote. The first precision is the baseline.

python benchmarks/precisions.py 32 8 Q4_0 --keep runs/bench

Q8_0 and Q4_0 run in llama.cpp's server, from the files that `make bench ARGS="tutor-one --keep FOLDER"` made.
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

from contenders.llama_cpp import KINDS, serving

from data_gen.people import people
from lightning_calc.files import write_text

_CALC = sys.executable, "-m", "lightning_calc"
_OPTIONS = {"32": ["--trainer.precision=32"], "8": []}
_SLOTS, _ROOM = 8, 1024


def write_problems(path: Path, each: int) -> None:
    groups = groupby(people().splits["validation"], lambda problem: problem.group)
    problems = (problem for _, own in groups for problem in list(own)[:each])
    rows = ({"question": p.question, "answer": p.answer, "group": p.group} for p in problems)
    write_text(path, "".join(json.dumps(row) + "\n" for row in rows))


def score(precision: str, problems: Path, run: Path, kept: Path) -> None:
    with ExitStack() as stack:
        if (options := _OPTIONS.get(precision)) is None:
            url = stack.enter_context(serving(kept / "tutor" / f"{precision}.gguf", _SLOTS, _ROOM))
            options = [f"--model.server={url}"]
        given = "--ckpt_path=tutor", f"--data.test_files={problems}", f"--run_dir={run}"
        subprocess.run([*_CALC, "test", *given, "--wandb.mode=disabled", *options], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("precisions", nargs="+", choices=[*_OPTIONS, *KINDS])
    parser.add_argument("--each", type=int, default=35, help="problems from the top of each of the six sets")
    parser.add_argument("--keep", type=Path, default=Path("runs/bench"), help="finished runs are kept here")
    args = parser.parse_args()
    write_problems(problems := args.keep / f"people-{args.each}.jsonl", args.each)
    runs = [args.keep / f"people-{args.each}" / precision for precision in args.precisions]
    for precision, run in zip(args.precisions, runs, strict=True):
        if not (run / "results.json").exists():
            score(precision, problems, run, args.keep)
    for run in runs[1:]:
        subprocess.run([*_CALC, "compare", runs[0], run], check=True)


if __name__ == "__main__":
    main()
