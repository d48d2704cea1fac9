"""A model's description, which checkpoints and exported folders hold: all but the weights, as plain data."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from torch import Tensor

from lightning_calc.decoding.ranking import RANKERS
from lightning_calc.decoding.settings import Decoding, Precision
from lightning_calc.formats import FORMATS, SolutionFormat
from lightning_calc.inference.model import Model
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model import BACKBONES
from lightning_calc.registry import create
from lightning_calc.symbolic.functions import FUNCTIONS
from lightning_calc.tasks import TASKS
from lightning_calc.tools import TOOLS

FORMAT_VERSION = 2


def describe(model: Model) -> dict[str, Any]:
    format = model.format
    return {
        "format_version": FORMAT_VERSION,
        "task": TASKS.describe(format.task),
        "format": FORMATS.name_of(type(format)),
        "tool": TOOLS.describe(format.tool),
        "functions": list(model.functions),
        "backbone": {"name": BACKBONES.name_of(model.backbone), **model.options},
        "decoding": asdict(model.decoding),
        **model.describe(),
    }


def upgraded(description: Mapping[str, Any]) -> dict[str, Any]:
    """The same model in the current format version."""
    if description["format_version"] > 1:
        return dict(description)
    tokenizer, scope = description["tokenizer"], description.get("scope") or {"task": "numeric"}
    has_marks = any("<" in token for token in tokenizer["tokens"] if not token[1:-1].isalpha())
    return {
        **{key: value for key, value in description.items() if key != "scope"},
        "format_version": 2,
        "task": task_of_scope(scope),
        "format": "templates" if tokenizer["units"] == "word_problems" else "prose" if has_marks else "steps",
        "tool": "calculator",
        "functions": [],
        "backbone": "dual_decoder",
    }


def task_of_scope(scope: Mapping[str, Any]) -> dict[str, Any]:
    """A data set's manifest names its task under `task`, and may give 0 for a setting that the task lacks."""
    return {"name": scope["task"], **{key: value for key, value in scope.items() if value and key != "task"}}


def restore_format(description: Mapping[str, Any]) -> SolutionFormat:
    task, tool = create(TASKS, description["task"]), create(TOOLS, description["tool"])
    return FORMATS[description["format"]](task, tool)


def model_class(backbone: type) -> type[Model]:
    """An entry of `BACKBONES` is a network that a `Reasoner` runs, or a whole model."""
    return backbone if issubclass(backbone, Model) else Reasoner


def restore(
    description: Mapping[str, Any],
    weights: Mapping[str, Tensor],
    precision: Precision | None = None,
    strict: bool = True,
) -> Model:
    """With a `precision`, the model is only for solving, and may have a network that cannot be trained."""
    own, backbone = model_fields(description), BACKBONES.resolve(description["backbone"])[0]
    return model_class(backbone).restore(backbone, description, weights, precision, strict, **own)


def model_fields(description: Mapping[str, Any]) -> dict[str, Any]:
    """All but the network, so that every name is looked up before that is built."""
    format, decoding = restore_format(description), Decoding(**description["decoding"])
    RANKERS.require(decoding.vote)
    FUNCTIONS.require(*description["functions"])
    options, functions = BACKBONES.resolve(description["backbone"])[1], tuple(description["functions"])
    return {"format": format, "decoding": decoding, "options": options, "functions": functions}


def network_weights(state_dict: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The network's part of a module's weights. A subclass of the module may have more."""
    return {name.removeprefix("network."): t for name, t in state_dict.items() if name.startswith("network.")}
