"""Does a model that has learnt 500 worked solutions gain from answers alone?

python benchmarks/own_answers.py group least --minutes 30   # chooses the method, on validation problems
python benchmarks/own_answers.py group longer --minutes 62 --test

A fit that has had fewer minutes goes on from where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from speed_rows import PEERS, row
from timing import Contender, compare

from data_gen.gsm8k import gsm8k
from data_gen.svamp import svamp
from data_gen.worked.records import SOLUTIONS, read_solutions
from lightning_calc import Problem
from lightning_calc.data.repeats import unseen

FURTHER = {
    "group": ["--config=own-answers", "--reinforce.baseline=group"],
    "least": ["--config=own-answers", "--reinforce.baseline=least", "--reinforce.lr=0.0003"],
    "longer": ["--config={start}/config.yaml", "--model.optimization.schedule=constant"],
}
_SOLVED, _VALIDATION_EVERY = 500, 8


def write_data(folder: Path) -> None:
    """The problems with only an answer are those of SVAMP's training set that are not held out."""
    stories, harder = svamp().splits, gsm8k().splits
    known = [*stories["validation"], *stories["test"], *harder["validation"], *harder["test"]]
    worked = [p for source in ("gsm8k", "mawps") for p in read_solutions(SOLUTIONS / f"{source}.jsonl")]
    solved = Random(0).sample(unseen(worked, known), _SOLVED)
    fresh = [Problem(p.question, p.answer) for p in unseen(stories["train"], known + solved)]
    validation = [*stories["validation"], *fresh[::_VALIDATION_EVERY]]
    held = {"stories-validation": validation, "svamp-test": stories["test"]}
    folder.mkdir(parents=True, exist_ok=True)
    for name, problems in held.items():
        _write(folder / f"{name}.jsonl", [{"question": p.question, "answer": p.answer} for p in problems])
    for name, problems in ("solved", solved), ("answers", unseen(fresh, validation)):
        # The reader would otherwise hold out a tenth each for validation and test.
        rows = [_row(p) | {"split": "train" if n % 50 else "validation"} for n, p in enumerate(problems)]
        _write(folder / f"{name}.jsonl", [*rows, rows[0] | {"split": "test"}])


def _row(problem: Problem) -> dict[str, object]:
    steps = [step.text if step.result is None else f"{step.text} =>" for step in problem.steps]
    return {"question": problem.question, "answer": problem.answer, "steps": steps}


def _write(path: Path, rows: list[dict[str, object]]) -> None:
    path.write_text("".join(json.dumps(cells) + "\n" for cells in rows), encoding="utf-8")


def command(*arguments: object) -> None:
    process = subprocess.Popen([sys.executable, "-m", "lightning_calc", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    print(f"{arguments[0]}: peak memory {usage.ru_maxrss / 1e6:.1f} GB", flush=True)


def fit_and_test(run: Path, result: Path, files: list[str], *arguments: str) -> None:
    if not (result / "results.json").exists():
        command("fit", *arguments, f"--run_dir={run}", "--ckpt_path=last", "--trainer.limit_val_batches=0")
        command("test", f"--ckpt_path={run}", f"--data.test_files={json.dumps(files)}", f"--run_dir={result}")


def print_cost(start: Path, problems: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command("export", start, adapter := f"{scratch}/adapter", "--format=peft")
        ours = Contender("grpo.ours", {"run": str(start), "problems": str(problems)})
        peer = Contender("grpo.trl", {"adapter": adapter, "problems": str(problems)})
        ours, peer = compare(ours, peer, least=1)
    name = f"TRL's `GRPOTrainer`, {peer.notes['tokens']:.0f} tokens"
    print(PEERS, row(f"A sample of {ours.notes['tokens']:.0f} tokens", ours, (name, peer)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", nargs="*", help=f"of {', '.join(FURTHER)}")
    parser.add_argument("--minutes", type=int, required=True, help="that each of those fits has in all")
    parser.add_argument("--test", action="store_true", help="score SVAMP's test set, not validation problems")
    parser.add_argument("--cost", action="store_true", help="time a sample beside TRL, on an idle machine")
    parser.add_argument("--folder", type=Path, default=Path("runs/own-answers"))
    args = parser.parse_args()
    write_data(data := args.folder / "data")
    start, split = args.folder / "start", "test" if args.test else "validation"
    files = sorted(map(str, data.glob(f"*-{split}.jsonl")))
    greedy = [f"--model.decoding.{setting}" for setting in ("beam=1", "max_tokens=300", "grammar=false")]
    tuning = ["--config=own-lm", f"--data.path={data}/solved.jsonl", "--trainer.max_epochs=2", *greedy]
    fit_and_test(start, start / split, files, *tuning)
    if args.cost:
        print_cost(start, data / "answers.jsonl")
    length = ["--trainer.max_epochs=-1", f"--trainer.max_time=00:00:{args.minutes}:00"]
    for name in args.runs:
        own = [argument.format(start=start) for argument in FURTHER[name]]
        problems = f"--data.path={data}/{'solved' if name == 'longer' else 'answers'}.jsonl"
        result = args.folder / name / f"{split}-{args.minutes}"
        fit_and_test(args.folder / name, result, files, *own, f"--model.init_from={start}", problems, *length)
        command("compare", start / split, result)


if __name__ == "__main__":
    main()
