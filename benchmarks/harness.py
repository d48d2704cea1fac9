"""Checks `test --config few-shot` against lm-evaluation-harness, with the same prompts for GSM8K.

The harness is no dependency. It is installed into a folder of its own:

pip install --no-deps --target .venv/lm-eval lm-eval==0.4.13 evaluate sacrebleu sqlitedict more_itertools \\
    portalocker colorama tabulate lxml pytablewriter dataproperty mbstrdecoder pathvalidate tabledata \\
    tcolorpy typepy chardet pytz
python benchmarks/harness.py
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from data_gen.download import fetch_text
from lightning_calc.formats.free.answers import FINAL_LINE
from lightning_calc.formats.prompt import PLAIN, QUESTION, with_examples
from lightning_calc.model.hugging_face import locate

_SHOTS, _MAX_TOKENS, _TARGET = 5, 256, 0.98  # The first two are the harness's own.
_FILTERS = ("strict-match", "flexible-extract")

Row = dict[str, Any]


def rows_of(path: Path) -> list[Row]:
    return list(map(json.loads, path.read_text(encoding="utf-8").rstrip("\n").split("\n")))


def write_problems(args: argparse.Namespace) -> None:
    train = fetch_text("gsm8k/train.jsonl").split("\n")
    asked = train[_SHOTS:] if args.split == "train" else fetch_text("gsm8k/test.jsonl").split("\n")
    for name, lines in ("examples", train[:_SHOTS]), ("problems", asked[: args.problems]):
        (args.out / f"{name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def theirs(args: argparse.Namespace) -> dict[str, list[Row]]:
    """Its own task `gsm8k`, on local files and with the first examples in place of random ones."""
    files = {"train": str(args.out / "examples.jsonl"), "test": str(args.out / "problems.jsonl")}
    task = {
        "include": str(args.harness / "lm_eval/tasks/gsm8k/gsm8k.yaml"),
        "task": "gsm8k_local",
        "dataset_path": "json",
        "dataset_name": None,
        "dataset_kwargs": {"data_files": files},
        "fewshot_config": {"sampler": "first_n"},
    }
    (args.out / "task.yaml").write_text(yaml.safe_dump(task))
    options = ["--model=hf", f"--model_args=pretrained={locate(args.base, None)[0]},dtype=float32"]
    options += [f"--tasks={args.out / 'task.yaml'}", "--device=cpu", f"--batch_size={args.batch}"]
    options += ["--log_samples", f"--output_path={args.out / 'theirs'}"]
    environment = os.environ | {"PYTHONPATH": str(args.harness), "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-m", "lm_eval", *options], env=environment, check=True)
    rows = rows_of(max((args.out / "theirs").rglob("samples_*.jsonl"), key=lambda path: path.name))
    rows.sort(key=lambda row: row["doc_id"])
    return {name: [row for row in rows if row["filter"] == name] for name in _FILTERS}


def ours(args: argparse.Namespace) -> list[Row]:
    decoding = {"calculator": False, "max_tokens": _MAX_TOKENS, "stop": ["Question:"]}
    model = {"prompt": PLAIN, "examples": str(args.out / "examples.jsonl"), "decoding": decoding}
    options = [
        "--config=few-shot",
        f"--config={args.out / 'ours.yaml'}",
        f"--model.backbone.base={args.base}",
    ]
    options += [f"--data.test_files={args.out / 'problems.jsonl'}", f"--data.eval_batch_size={args.batch}"]
    options += ["--trainer.precision=32", "--wandb.mode=disabled", f"--run_dir={args.out / 'ours'}"]
    (args.out / "ours.yaml").write_text(yaml.safe_dump({"model": model}))
    subprocess.run([sys.executable, "-m", "lightning_calc", "test", *options], check=True)
    return rows_of(args.out / "ours/predictions.jsonl")


def lines_of(sample: Row) -> list[str]:
    """As ours are: without blank ones, and without what follows the answer."""
    text = sample["resps"][0][0]
    text = text[: final.end()] if (final := FINAL_LINE.search(text)) else text
    return [line for line in text.split("\n") if line.strip()]


def report(own: list[Row], other: dict[str, list[Row]], examples: list[Row]) -> bool:
    template = with_examples(PLAIN, [(row["question"], row["answer"]) for row in examples])
    pairs, count = list(zip(own, other[_FILTERS[0]], strict=True)), len(own)
    prompts = [
        template.replace(QUESTION, a["question"]) == b["arguments"]["gen_args_0"]["arg_0"] for a, b in pairs
    ]
    texts = [row["steps"] == lines_of(sample) for row, sample in pairs]
    print(f"\nOf {count} problems, {sum(prompts)} have the same prompt and {sum(texts)} the same solution.")
    print(f"Right here: {sum(row['correct'] for row in own)}")
    agreement = []
    for name, samples in other.items():
        differing = [i for i in range(count) if own[i]["correct"] != bool(samples[i]["exact_match"])]
        agreement.append(1 - len(differing) / count)
        right = sum(bool(sample["exact_match"]) for sample in samples)
        print(f"Right by {name}: {right}. The verdict is the same for {agreement[-1]:.1%}.")
        for i in differing:
            cause = "the same text is read differently" if texts[i] else "the texts differ"
            read = f"{own[i]['answer'] or own[i]['status']} here, {samples[i]['filtered_resps'][0]} there"
            print(f"  Problem {i + 1}: {cause}: {read}, and the answer is {own[i]['gold_answer']}")
    return max(agreement) >= _TARGET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--problems", type=int, default=200, help="so many from the top")
    parser.add_argument("--split", choices=("test", "train"), default="test")
    parser.add_argument("--batch", type=int, default=8, help="problems at once, on both sides")
    parser.add_argument("--harness", type=Path, default=Path(".venv/lm-eval"), help="where it is installed")
    parser.add_argument("--out", type=Path, default=Path("runs/harness"))
    args = parser.parse_args()
    args.harness, args.out = args.harness.resolve(), args.out.resolve()
    if not (args.harness / "lm_eval").is_dir():
        parser.error(f"{args.harness} does not hold the harness; --help says how to install it")
    args.out.mkdir(parents=True, exist_ok=True)
    write_problems(args)
    other = theirs(args)
    if not report(ours(args), other, rows_of(args.out / "examples.jsonl")):
        sys.exit(f"The verdicts agree for less than {_TARGET:.0%} of the problems")


if __name__ == "__main__":
    main()
