"""The command that finds equations for problems that have only an answer."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from lightning_calc.arguments import positive
from lightning_calc.errors import InputError


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    label = add("label", help="sample equations for problems that have only an answer")
    label.add_argument("model", metavar="MODEL", help="a model that writes equations")
    label.add_argument("data", type=Path, metavar="DATA", help="a data set or a table")
    label.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the new data set")
    label.add_argument(
        "--samples", type=positive, default=16, metavar="N", help="for each problem and decoder (default: 16)"
    )
    label.set_defaults(run=_label)


def _label(args: Namespace) -> None:
    import torch

    from lightning_calc.data import stored
    from lightning_calc.data.entries import Columns
    from lightning_calc.inference import storage
    from lightning_calc.inference.reasoner import Reasoner
    from lightning_calc.text.problem import Problem
    from lightning_calc.training.labelling import labelled
    from lightning_calc.training.sources import open_source

    data, folder = args.data.expanduser(), args.folder.expanduser()
    if folder.exists():
        raise InputError(f"{folder} exists; delete it or choose another folder")
    model = Reasoner.of(storage.load(args.model, "auto"), "label")
    if model.format.column != "equations":
        raise InputError(f"{args.model}: only a model that writes equations can label problems")
    splits = open_source(data, Columns(), None, [model.format]).splits
    problems = [Problem.from_row(row) for name in ("train", "extra") for row in splits.get(name, [])]
    solved = {problem.question for problem in model.format.targets(problems)}
    wanting = [problem for problem in problems if problem.question not in solved]
    torch.manual_seed(0)
    found = labelled(model, wanting, args.samples)
    outcome = f"{len(found):,} of the {len(wanting):,} training problems that had none to learn"
    if not found:
        raise InputError(f"{data}: found equations for {outcome}")
    origin = {"generator": "label", "model": args.model, "data": str(data), "samples": args.samples}
    stored.write(folder, {"extra": [[problem.to_row() for problem in found]]}, origin)
    print(f"Wrote {folder}, with equations for {outcome}")
