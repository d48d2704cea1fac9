"""Trains, combines and tests the word problem models. Run it again to carry on where it stopped."""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import datasets
from filelock import FileLock

from lightning_calc.data.repeats import Repeats
from lightning_calc.errors import InputError, exit_status
from lightning_calc.model.cpu import has_bfloat16
from lightning_calc.training import recipes

FOLDER = Path("runs", "combined")
MEMBERS = ("dual", "language", "nearest")
_POOLS, _FIRST = FOLDER / "pools", FOLDER / "first"
_DUAL, _LABELLED, _TUNED = _FIRST / "dual", _FIRST / "labelled", _FIRST / "language"


class Benchmark(NamedTuple):
    folds: list[int] | list[None]
    epochs: int  # of the dual decoder
    language: str | None  # the model that all folds share; without one, each fold tunes its own
    pools: int  # the validation problems that the verifier learns from


SETS = {
    "dolphin": Benchmark([0, 1, 2, 3, 4], 1, "general", 300),
    "draw": Benchmark([None], 4, str(_TUNED), 199),
    "alg514": Benchmark([0, 1, 2, 3, 4], 4, None, 0),
    "svamp": Benchmark([None], 1, "general", 157),
}
_SOURCES = ("dolphin-dev", "school-small", "math23k-en", "gsm8k-programs")
_PHASE = {"reinforce.after_steps": 0, "model.optimization.optimizer": "adam"}
_REINFORCE: dict[str, dict[str, Any]] = {
    "paper": {},
    "group": {"reinforce.baseline": "group"},
    "group-kl": {"reinforce.baseline": "group", "reinforce.kl": 0.04},
}


class Stage(NamedTuple):
    done: Path  # This file exists once the command has succeeded.
    arguments: list[str]  # of `lightning-calc`; the stage that has none gathers the verifier's pools


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names, usual = ", ".join(PARTS), [*SETS, "gsm8k"]
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {names}; default: {' '.join(usual)}")
    parser.add_argument("--dry-run", action="store_true", help="only print the commands that are left")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        raise InputError(f"no part is called {unknown.pop()}; choose from {names}")
    for stage in map(Stage._make, dict(stages(args.parts or usual)).items()):
        if not args.dry_run:
            _run(stage)
        elif stage.arguments and not stage.done.exists():
            print(shlex.join(["lightning-calc", *stage.arguments]))


def _run(stage: Stage) -> None:
    """Processes that take different parts wait for each other at the stages that they share."""
    with FileLock(FOLDER / "locks" / "-".join(stage.done.parts)):
        if stage.done.exists():
            return
        if stage.arguments:
            print(shlex.join(["lightning-calc", *stage.arguments]), flush=True)
            if status := subprocess.run(
                [sys.executable, "-m", "lightning_calc", *stage.arguments]
            ).returncode:
                sys.exit(status)
        else:
            _gather_pools()
        stage.done.touch()


def stages(parts: list[str]) -> Iterator[Stage]:
    """Each part's stages, after those that it needs. A stage may come up more than once."""
    for part in parts:
        yield from PARTS[part](part)


def _first() -> Iterator[Stage]:
    yield _fit("dual-base", _DUAL)
    yield Stage(_LABELLED / "manifest.json", ["label", str(_DUAL), "data/dolphin-dev", str(_LABELLED)])


def _members(name: str, fold: int | None) -> Iterator[Stage]:
    yield from _first()
    yield _dual(name, fold, _place("dual", name, fold))
    yield _fit("nearest", _place("nearest", name, fold), _data(name, fold))
    if SETS[name].language != "general":
        yield _fit("language", _TUNED)
    if not SETS[name].language:
        tuning = _data(name, fold) | {"data.extra": [], "model.init_from": str(_TUNED)}
        yield _fit("language", _place("language", name, fold), tuning)


def _verifier(_: str) -> Iterator[Stage]:
    for name, (folds, _, _, pools) in SETS.items():
        if pools:
            yield from _members(name, folds[0])
            settings = _combination("product", name) | {"data.eval_limit": pools}
            yield _fit("product", FOLDER / name / "product", settings)
    yield Stage(_POOLS / "results.json", [])


def _gather_pools() -> None:
    """One set's validation problems may repeat another's test problems. The verifier must not see those."""
    sets = (datasets.load_from_disk(f"data/{name}") for name in SETS)
    tests = (split for each in sets for name, split in each.items() if name.startswith(("test", "fold")))
    repeats = Repeats(question for split in tests for question in split["question"])
    runs = [FOLDER / name / "product" for name, benchmark in SETS.items() if benchmark.pools]
    lines = [line for run in runs for line in (run / "predictions.jsonl").read_bytes().splitlines(True)]
    _POOLS.mkdir(exist_ok=True)
    kept = (line for line in lines if json.loads(line)["question"] not in repeats)
    (_POOLS / "predictions.jsonl").write_bytes(b"".join(kept))
    shutil.copy(runs[0] / "results.json", _POOLS)  # which marks the folder as a validation


def _benchmark(name: str) -> Iterator[Stage]:
    """The members are not tested alone, since the combination's predictions hold each one's answer."""
    yield from _verifier(name)
    for fold in SETS[name].folds:
        yield from _members(name, fold)
    run, settings = FOLDER / name / "verified", _combination("verified", name)
    if len(SETS[name].folds) > 1:
        yield Stage(run / "summary.json", ["crossval", *_options("verified", run, settings)])
    else:
        yield from (_fit("verified", run, settings), _score("test", run))


def _svamp_tuned(part: str) -> Iterator[Stage]:
    """SVAMP by the product, after the language model has also learnt that set's training problems."""
    tuned, run = _place("language", part, None), FOLDER / part / "product"
    tuning = {"data.extra": ["data/svamp", "data/stories"], "data.train_limit": 3200, "data.batch_size": 16}
    yield _fit("language", tuned, tuning)
    for name, model in ("before", "general"), ("after", str(tuned)):
        yield _alone(model, FOLDER / part / name, _data("svamp", None))
    yield from _members("svamp", None)
    yield from (_fit("product", run, _combination("product", "svamp", str(tuned))), _score("test", run))


def _gsm8k(name: str) -> Iterator[Stage]:
    yield _fit("alone", FOLDER / name, {"trainer.limit_val_batches": 0})
    yield _score("test", FOLDER / name)


def _school(part: str) -> Iterator[Stage]:
    """Whether a product would beat `general` on that model's own validation problems."""
    data, nearest = _data("school-small", None), _place("nearest", part, None)
    yield from (_fit("dual-base", _DUAL), _fit("nearest", nearest, data))
    members = {"dual": str(_DUAL), "language": "general", "nearest": str(nearest)}
    for recipe, own in ("alone", {"language": "general"}), ("product", members):
        settings = data | _with_members(recipe, own) | {"trainer.limit_val_batches": 0}
        yield _fit(recipe, run := FOLDER / part / recipe, settings)
        done, arguments = _score("test", run)
        yield Stage(done, [*arguments, "--data.test_files=data_gen/school/validation.jsonl"])


def _sources(part: str) -> Iterator[Stage]:
    """Fold 0 of T6 after a first stage of at most 4,000 problems from one source, and after none."""
    for source in "none", *_SOURCES:
        first, run = FOLDER / part / f"{source}-first", FOLDER / part / source
        if source != "none":
            yield _fit("dual-base", first, {"data.extra": [f"data/{source}"], "data.train_limit": 4000})
        start = None if source == "none" else str(first)
        yield _dual("dolphin", 0, run, {"model.init_from": start, "data.extra": []})
        yield _score("validate", run)


def _targets(part: str) -> Iterator[Stage]:
    """Fold 0 of T6 without the labelled problems, and then also without chance fits."""
    yield from _first()
    for variant, format in ("unlabelled", "templates"), ("gold-templates", "gold_templates"):
        yield _dual("dolphin", 0, run := FOLDER / part / variant, {"data.extra": [], "model.format": format})
        yield _score("validate", run)


def _public(part: str) -> Iterator[Stage]:
    """The dual decoder on SVAMP without any generated or model-written problem."""
    first, run = FOLDER / part / "first", FOLDER / part / "svamp"
    sources = recipes.read(recipes.find("combined/dual-base"))["data"]["extra"]
    public = [source for source in sources if Path(source).name not in ("stories", "school-small")]
    yield _fit("dual-base", first, {"data.extra": public})
    yield from (_dual("svamp", None, run, {"model.init_from": str(first)}), _score("test", run))


def _reinforce_dual(part: str) -> Iterator[Stage]:
    """A phase of each version on fold 0 of T6, after the benchmark's tuning."""
    yield from _members("dolphin", 0)
    start = _place("dual", "dolphin", 0)
    yield _score("validate", start, FOLDER / part / "none")
    phase = _PHASE | {"model.init_from": str(start), "trainer.max_steps": 100, "reinforce.lr": 5e-5}
    for variant, options in _REINFORCE.items():
        yield _fit("dual", run := FOLDER / part / variant, phase | options)
        yield _score("validate", run)


def _reinforce_language(part: str) -> Iterator[Stage]:
    """The same for `general`, which gets through far fewer problems."""
    data = _data("dolphin", 0)
    phase = _PHASE | data | {"data.extra": [], "data.batch_size": 4, "trainer.max_steps": 25}
    phase |= {"reinforce.lr": 1e-4, "reinforce.samples": 4, "reinforce.beam": 4}
    for variant in "none", "paper", "group-kl":
        run, model = FOLDER / part / variant, "general"
        if variant != "none":
            yield _fit("language", run, phase | _REINFORCE[variant])
            model = str(run)
        yield _alone(model, run / "validate", data | {"data.eval_limit": 200})


PARTS = {
    "verifier": _verifier,
    **dict.fromkeys(SETS, _benchmark),
    "svamp-tuned": _svamp_tuned,
    "gsm8k": _gsm8k,
    "school": _school,
    "sources": _sources,
    "targets": _targets,
    "public": _public,
    "reinforce-dual": _reinforce_dual,
    "reinforce-language": _reinforce_language,
}


def _dual(name: str, fold: int | None, run: Path, changes: dict[str, Any] | None = None) -> Stage:
    own = {"trainer.max_epochs": SETS[name].epochs, "data.extra": [str(_LABELLED)] * (name == "dolphin")}
    return _fit("dual", run, _data(name, fold) | own | (changes or {}))


def _alone(model: str, run: Path, data: dict[str, Any]) -> Stage:
    """Validates one language model."""
    return _fit("alone", run, data | _with_members("alone", {"language": model}))


def _combination(recipe: str, name: str, language: str | None = None) -> dict[str, Any]:
    folds, language = SETS[name].folds, language or SETS[name].language
    places = {member: str(_place(member, name, "{fold}" if len(folds) > 1 else None)) for member in MEMBERS}
    members = places | {"language": language or places["language"]}
    return _data(name, folds[0]) | _with_members(recipe, members)


def _with_members(recipe: str, members: dict[str, str]) -> dict[str, Any]:
    backbone = recipes.read(recipes.find(f"combined/{recipe}"))["model"]["backbone"]
    return {"model.backbone": backbone | {"members": members}}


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
    if recipe.startswith("dual") and has_bfloat16():  # about twice as fast, with a pretrained encoder
        settings = settings | {"trainer.precision": "bf16-mixed"}
    flags = [f"--{key}={v if isinstance(v, str) else json.dumps(v)}" for key, v in settings.items()]
    return [f"--config=combined/{recipe}", f"--run_dir={run}", *flags]


if __name__ == "__main__":
    sys.exit(exit_status(main))
