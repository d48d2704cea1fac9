"""What the word problem sets share: their record, and the report on their quality."""

from dataclasses import dataclass, field
from pathlib import Path

from lightning_calc.formats.equations.alignment import align, answering_unknowns
from lightning_calc.text.problem import Problem

_TITLES = {
    "with_text": "with text",
    "consistent": "gold equations give the answer",
    "aligned": "align",
    "sound": "steps pass the calculator's check",
}


@dataclass
class WordProblems:
    splits: dict[str, list[Problem]]
    # Test problems by group, with those that lack text.
    published: dict[str, int] = field(default_factory=dict)

    def write(self, name: str, folder: Path) -> None:
        from lightning_calc.data import stored  # slow to import

        report = {split: _quality(problems) for split, problems in self.splits.items()}
        origin = {"generator": name, "published": self.published, "quality": report}
        stored.write(
            folder, {split: [[p.to_row() for p in rows]] for split, rows in self.splits.items()}, origin
        )
        print(f"Wrote {folder}")
        keys = list(next(iter(report.values())))
        print(f"{'split':<12}" + "".join(f"  {_TITLES[key]}" for key in keys))
        for split, counts in report.items():
            print(f"{split:<12}" + "".join(f"  {counts[key]:>{len(_TITLES[key])}}" for key in keys))
        if self.published:
            have = sum(len(problems) for split, problems in self.splits.items() if split.startswith("fold"))
            print(f"{have:,} of the {sum(self.published.values()):,} published test problems have text.")


def printed(value: float) -> str:
    """A floating-point answer as its data set's authors meant it: 30.0 is the integer 30."""
    return f"{value:.12g}"


def _quality(problems: list[Problem]) -> dict[str, int]:
    if not any(problem.steps or problem.equations for problem in problems):
        return {"with_text": len(problems)}
    if any(problem.steps for problem in problems):
        return {"with_text": len(problems), "sound": sum(bool(problem.steps) for problem in problems)}
    return {
        "with_text": len(problems),
        "consistent": sum(answering_unknowns(problem) is not None for problem in problems),
        "aligned": sum(align(problem) is not None for problem in problems),
    }
