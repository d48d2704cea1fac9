"""Accuracy against coverage, when answers below a confidence are withheld.

Usage: python benchmarks/confidence.py PREDICTIONS.jsonl
"""

import json
import sys
from pathlib import Path

THRESHOLDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    print("| Confidence of at least | Answered | Right, of those |\n|---|---|---|")
    for threshold in THRESHOLDS:
        kept = [row["correct"] for row in rows if row["answer"] and row["confidence"] >= threshold]
        if kept:
            print(f"| {threshold} | {len(kept) / len(rows):.1%} | {sum(kept) / len(kept):.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
