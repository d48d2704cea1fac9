"""What the word problem sets share: their record, and the report on their quality."""

from dataclasses import dataclass, field
from pathlib import Path

from lightning_calc.text.alignment import align, answering_unknowns
from lightning_calc.text.problem import Problem


@dataclass
class WordProblems:
    splits: dict[str, list[Problem]]
    published: dict[str, int] = field(
        default_factory=dict
    )  # test problems by group, with those that lack text

    def write(self, name: str, folder: Path) -> None:
        from lightning_calc.text import stored  # slow to import

        report = {split: _quality(problems) for split, problems in self.splits.items()}
        origin = {"generator": name, "published": self.published, "quality": report}
        stored.write(
            folder, {split: [[p.to_row() for p in rows]] for split, rows in self.splits.items()}, origin
        )
        print(f"Wrote {folder}")
        print(f"{'split':<12}{'with text':>10}{'gold equations give the answer':>32}{'align':>8}")
        for split, counts in report.items():
            print(f"{split:<12}{counts['with_text']:>10}{counts['consistent']:>32}{counts['aligned']:>8}")
        if self.published:
            have = sum(len(problems) for split, problems in self.splits.items() if split.startswith("fold"))
            print(f"{have:,} of the {sum(self.published.values()):,} published test problems have text.")


def printed(value: float) -> str:
    """A floating-point answer as its data set's authors meant it: 30.0 is the integer 30."""
    return f"{value:.12g}"


def _quality(problems: list[Problem]) -> dict[str, int]:
    return {
        "with_text": len(problems),
        "consistent": sum(answering_unknowns(problem) is not None for problem in problems),
        "aligned": sum(align(problem) is not None for problem in problems),
    }
