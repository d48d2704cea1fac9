"""Accuracy against coverage, when answers below a confidence are withheld."""

import argparse
import sys
from pathlib import Path

from lightning_calc.errors import exit_status
from lightning_calc.reading import decode, numbered_lines, parse_json

THRESHOLDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predictions", type=Path, help="the predictions.jsonl of a test")
    path = parser.parse_args().predictions
    lines = numbered_lines(decode(path.read_bytes(), path))
    rows = [parse_json(line, f"{path}, line {number}") for number, line in lines]
    print("| Confidence of at least | Answered | Right, of those |\n|---|---|---|")
    for threshold in THRESHOLDS:
        kept = [row["correct"] for row in rows if row["answer"] and row["confidence"] >= threshold]
        if kept:
            print(f"| {threshold} | {len(kept) / len(rows):.1%} | {sum(kept) / len(kept):.1%} |")


if __name__ == "__main__":
    sys.exit(exit_status(main))
