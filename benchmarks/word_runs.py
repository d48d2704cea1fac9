"""Trains, combines and tests the word problem models. Run it again to carry on where it stopped."""

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lightning_calc.errors import InputError, exit_status
from lightning_calc.training import recipes

FOLDER = Path("runs", "combined")
MEMBERS = ("dual", "language", "nearest")
SETS = {  # each one's folds, the dual decoder's epochs and the language model's steps
    "dolphin": (range(5), 2, 20),
    "draw": ([None], 4, 20),
    "alg514": (range(5), 4, 10),
    "svamp": ([None], 1, 20),
}
_VERIFIER_PROBLEMS = {"dolphin": 200, "draw": 50, "svamp": 50}
_LABELLED = FOLDER / "first" / "labelled"
_WITHOUT = ("dolphin-dev", "school-small", "math23k-en", "gsm8k-programs")
_REINFORCE = {
    "paper": {},
    "group": {"reinforce.baseline": "group"},
    "group-kl": {"reinforce.baseline": "group", "reinforce.kl": 0.04},
}


class Stage(NamedTuple):
    done: Path  # This file exists once the command has succeeded.
    arguments: list[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["first", *SETS, "gsm8k", "ablations"]
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; default: all but the last"
    )
    parser.add_argument("--dry-run", action="store_true", help="only print the commands that are left")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        raise InputError(f"no part is called {unknown.pop()}; choose from {', '.join(parts)}")
    for done, arguments in dict(stages(args.parts or parts[:-1])).items():
        if not done.exists():
            print(shlex.join(["lightning-calc", *arguments]), flush=True)
            if not args.dry_run:
                if status := subprocess.run([sys.executable, "-m", "lightning_calc", *arguments]).returncode:
                    sys.exit(status)
                done.touch()


def stages(parts: list[str]) -> Iterator[Stage]:
    """Each part's stages, after those that it needs. A stage may come up more than once."""
    yield from _first()
    for part in parts:
        if part in SETS:
            yield from _benchmark(part)
        elif part == "gsm8k":
            yield _fit("gsm8k", FOLDER / part)
            yield _score("test", FOLDER / part)
        elif part == "ablations":
            yield from _ablations()


def _first() -> Iterator[Stage]:
    for member in MEMBERS:
        yield _fit(f"{member}-base", FOLDER / "first" / member)
    yield Stage(
        _LABELLED / "manifest.json", ["label", f"{FOLDER}/first/dual", "data/dolphin-dev", str(_LABELLED)]
    )
    for name, problems in _VERIFIER_PROBLEMS.items():
        data = _data(name, SETS[name][0][0]) | {"data.eval_limit": problems}
        yield _fit("product", FOLDER / "first" / f"on-{name}", data)


def _benchmark(name: str) -> Iterator[Stage]:
    """The members are not tested alone, since the combination's predictions hold each one's answer."""
    folds, run = SETS[name][0], FOLDER / name / "verified"
    yield from (_tuned(member, name, fold) for fold in folds for member in MEMBERS)
    places = {member: str(_place(member, name, "{fold}" if len(folds) > 1 else None)) for member in MEMBERS}
    recipe = recipes.read(recipes.find("combined/verified"))["model"]["backbone"]
    settings = _data(name, folds[0]) | {"model.backbone": recipe | {"members": places}}
    if len(folds) > 1:
        yield Stage(run / "summary.json", ["crossval", *_options("verified", run, settings)])
    else:
        yield from (_fit("verified", run, settings), _score("test", run))


def _ablations() -> Iterator[Stage]:
    """All but the one on SVAMP change fold 0 of T6, and are scored on its validation problems."""
    folder, sources = FOLDER / "ablations", recipes.read(recipes.find("combined/dual-base"))["data"]["extra"]

    def anew(variant: str, data: str, left_out: list[str], settings: dict[str, Any]) -> Iterator[Stage]:
        first, run = folder / f"{variant}-first", folder / variant
        extra = [source for source in sources if Path(source).name not in left_out]
        yield _fit("dual-base", first, settings | {"data.extra": extra})
        settings = settings | {"model.init_from": str(first), "data.extra": []}
        yield _tuned("dual", data, SETS[data][0][0], run, settings)
        yield _score("validate" if data == "dolphin" else "test", run)

    yield from anew("svamp-without-generated", "svamp", ["stories", "school-small"], {})
    yield _tuned("dual", "dolphin", 0, folder / "dual-unlabelled", {"data.extra": []})
    yield _score("validate", folder / "dual-unlabelled")
    for source in _WITHOUT:
        yield from anew(f"dual-unlabelled-without-{source}", "dolphin", [source], {})
    yield from anew("dual-unlabelled-gold-templates", "dolphin", [], {"model.format": "gold_templates"})
    for member, steps, batch in ("dual", 200, 16), ("language", 100, 4):
        start = _place(member, "dolphin", 0)
        yield from (_tuned(member, "dolphin", 0), _score("validate", start, folder / member))
        phase = {"model.init_from": str(start), "model.optimization.optimizer": "adam"}
        phase |= {"reinforce.after_steps": 0, "reinforce.lr": 5e-5, "trainer.max_steps": steps}
        for variant, options in _REINFORCE.items():
            run = folder / f"{member}-reinforce-{variant}"
            yield _fit(member, run, phase | {"data.batch_size": batch} | options)
            yield _score("validate", run)


def _tuned(
    member: str, name: str, fold: int | None, run: Path | None = None, changes: dict[str, Any] | None = None
) -> Stage:
    _, epochs, steps = SETS[name]
    own: dict[str, dict[str, Any]] = {
        "dual": {"trainer.max_epochs": epochs, "data.extra": [str(_LABELLED)] * (name == "dolphin")},
        "language": {"trainer.max_steps": steps},
    }
    settings = _data(name, fold) | own.get(member, {}) | (changes or {})
    return _fit(member, run or _place(member, name, fold), settings)


def _place(member: str, name: str, fold: object) -> Path:
    return FOLDER / name / member / ("" if fold is None else f"fold{fold}")


def _data(name: str, fold: int | None) -> dict[str, Any]:
    return {"data.path": f"data/{name}", "data.fold": fold}


def _fit(recipe: str, run: Path, settings: dict[str, Any] | None = None) -> Stage:
    return Stage(run / "finished", ["fit", *_options(recipe, run, settings or {}), "--ckpt_path=last"])


def _score(command: str, fit: Path, parent: Path | None = None) -> Stage:
    run = (parent or fit) / command
    return Stage(run / "results.json", [command, f"--ckpt_path={fit}", f"--run_dir={run}"])


def _options(recipe: str, run: Path, settings: dict[str, Any]) -> list[str]:
    flags = [f"--{key}={v if isinstance(v, str) else json.dumps(v)}" for key, v in settings.items()]
    return [f"--config=combined/{recipe}", f"--run_dir={run}", *flags]


if __name__ == "__main__":
    sys.exit(exit_status(main))
