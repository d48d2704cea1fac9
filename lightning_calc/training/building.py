"""Turns a module's settings into its formats and its network."""

import inspect
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar

from torch import Tensor, nn

from lightning_calc.decoding.ranking import RANKERS
from lightning_calc.errors import InputError
from lightning_calc.formats import FORMATS, SolutionFormat, all_formats
from lightning_calc.inference import storage
from lightning_calc.inference.description import restore
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import BACKBONES
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.registry import Spec, create
from lightning_calc.symbolic.functions import FUNCTIONS, functions_in
from lightning_calc.tasks import TASKS
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import encode_steps
from lightning_calc.tools import DEFAULT_TOOL, TOOLS
from lightning_calc.training.processes import say

if TYPE_CHECKING:
    from lightning_calc.training.module import CalcModule

SETTINGS = "units architecture optimization decoding glove init_from task format tool backbone".split()

_Settings = TypeVar("_Settings")


def settings(cls: type[_Settings], given: _Settings | Mapping[str, Any]) -> _Settings:
    """`hparams` hold a group of settings as a dictionary, so the module takes those too."""
    return cls(**given) if isinstance(given, Mapping) else given


def plain(value: Any) -> Any:
    """A checkpoint may hold only plain data, so dataclasses become dictionaries and other objects text."""
    return json.loads(json.dumps(value, default=lambda v: asdict(v) if is_dataclass(type(v)) else str(v)))


def check(module: "CalcModule") -> None:
    architecture, units = module.architecture, module.units
    if units != "words" and (architecture.word_positions or architecture.counting_head):
        raise InputError("model: word_positions and counting_head need units: words")
    if units != "word_problems" and (architecture.pretrained or module.glove):
        raise InputError("model: pretrained and glove need units: word_problems")
    if architecture.pretrained and module.glove:
        raise InputError("model: choose glove or a pretrained encoder, not both")
    RANKERS.require(module.decoding.vote)
    formats(module, None)


def formats(module: "CalcModule", default_task: Spec | None) -> list[SolutionFormat]:
    task = create(TASKS, module.task or default_task or "numeric")
    tool, units = create(TOOLS, module.tool or DEFAULT_TOOL), _units(module)
    candidates = [FORMATS[module.format](task, tool)] if module.format else all_formats(task, tool)
    if not (fitting := [format for format in candidates if units in format.units]):
        raise InputError(f"model: the format {module.format} does not work with units: {units}")
    return fitting


def new_reasoner(
    module: "CalcModule", format: SolutionFormat, problems: Sequence[Problem], fold: int | None
) -> Reasoner:
    """The model that a fit starts from. `problems` are a sample of the training set, with their targets."""
    if module.init_from:
        description, weights = storage.read(module.init_from.replace("{fold}", str(fold)))
        reasoner = replace(restored(module, description, weights), format=format)
    else:
        backbone, options = BACKBONES.resolve(module.backbone)
        try:
            network = backbone.create(
                problems, NetworkSettings(module.units, module.architecture, module.glove), **options
            )
        except TypeError as error:
            raise InputError(f"cannot make the backbone {BACKBONES.name_of(backbone)!r}: {error}") from None
        reasoner = Reasoner(network, format, module.decoding, options)
    check_calculator(reasoner)
    if module.init_from and module.glove:
        say("warning: model.glove will have no effect beside model.init_from")
    if from_plugins := set(FUNCTIONS) - set(FUNCTIONS.built_in):
        called = {name for problem in problems for step in problem.steps for name in functions_in(step.text)}
        reasoner.functions = tuple(sorted({*reasoner.functions, *called} & from_plugins))
    lengths = [len(encode_steps(reasoner.tokenizer, p.steps, "l2r").ids) for p in problems[:1000]]
    if (long := fmean(length > module.decoding.max_tokens for length in lengths)) >= 0.01:
        say(
            f"warning: {long:.0%} of the solutions are longer than model.decoding.max_tokens, "
            f"and would end as `unfinished`; the longest has {max(lengths)} tokens"
        )
    return reasoner


def check_calculator(reasoner: Reasoner) -> None:
    if not reasoner.decoding.calculator and not reasoner.format.has_calls:
        name = FORMATS.name_of(type(reasoner.format))
        raise InputError(
            f"model.decoding.calculator cannot be false: the format {name} has no results to write"
        )


def restored(module: "CalcModule", description: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Reasoner:
    """A stored model under the module's settings, which may differ from its own where the weights allow."""
    stored, stored_options = BACKBONES.resolve(description["backbone"])
    backbone, options = BACKBONES.resolve(module.backbone)
    if stored is not backbone:
        raise InputError(
            f"the stored model has backbone: {BACKBONES.name_of(stored)}, not {BACKBONES.name_of(backbone)}"
        )
    if (units := description["tokenizer"]["units"]) != _units(module):
        raise InputError(f"the stored model has units: {units}, not {module.units}")
    for key, pinned in description.get("base", {}).items():
        moved = Path(str(options.get("base"))).expanduser().is_dir()
        if options.get(key) not in (None, pinned, stored_options.get(key)) and not moved:
            raise InputError(f"the stored model has the {key} {pinned}, not {options[key]}")
    own = {key: value for key in ("task", "format", "tool") if (value := getattr(module, key))}
    own["backbone"] = {"name": BACKBONES.name_of(backbone)} | stored_options | options
    own |= {"architecture": asdict(module.architecture), "decoding": asdict(module.decoding)}
    # An optimizer or a weight average may already hold the module's network, so it stays if it fits.
    network = getattr(module, "network", None)
    fits = network and all(
        value == {**description, **own}.get(key) for key, value in network.describe().items()
    )
    return restore({**description, **own}, weights, module.strict_loading, network if fits else None)


def stored_settings(cls: type, checkpoint: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a checkpoint's module again. Version 1 stored no `hparams`."""
    description = checkpoint[storage.CHECKPOINT_KEY]
    found = checkpoint.get("hyper_parameters") or {
        "units": description["tokenizer"]["units"],
        **{key: description[key] for key in ("architecture", "decoding")},
    }
    parameters = inspect.signature(cls).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    return {key: value for key, value in found.items() if takes_any or key in parameters}


@contextmanager
def evaluating(network: nn.Module) -> Iterator[None]:
    training = network.training
    network.eval()
    try:
        yield
    finally:
        network.train(training)


def _units(module: "CalcModule") -> str:
    return BACKBONES.resolve(module.backbone)[0].units or module.units
