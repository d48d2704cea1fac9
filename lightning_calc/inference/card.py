"""What an exported folder tells others: its model card, and none of the user's paths."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch import Tensor

from lightning_calc.version import __version__


def model_card(
    name: str,
    description: Mapping[str, Any],
    weights: Mapping[str, Tensor],
    config: Mapping[str, Any],
    steps: int | None,
) -> str:
    """`config` and `steps` are those of the run that trained the model, where they are known."""
    import yaml  # `solve` imports this module too, and must start quickly

    base, data = description.get("base", {}).get("base"), config.get("data", {})
    metadata = {"library_name": "lightning-calc", "language": "en", "tags": ["math", "tool-use"]}
    facts = {
        **{key.capitalize(): description[key] for key in ("task", "format", "tool", "backbone", "decoding")},
        "Calculator functions from plugins": description["functions"],
        "Base model": description.get("base"),
        "Stored parameters": sum(tensor.numel() for tensor in weights.values()),
        "Recipe": config.get("name"),
        "Data": [data["path"], *(data.get("extra") or [])] if data else None,
        "Seed": config.get("seed_everything"),
        "Training steps": steps,
    }
    rows = [
        f"| {title} | `{_cell(_names(fact))}` |" for title, fact in facts.items() if fact not in (None, [])
    ]
    name = re.sub(r"[^\w.-]+", "-", name)
    return f"""---
{yaml.safe_dump(metadata | ({"base_model": base} if base and base == _names(base) else {}))}---

# {name}

This model writes the steps or equations of a math problem, and a tool does the calculations.
It was exported by lightning-calc {__version__}. From this folder, ask it a question like this:

```sh
lightning-calc solve --model . "QUESTION"
```

| | |
|---|---|
{chr(10).join(rows)}

## Limits

The calculations are exact, but the model can choose the wrong ones. It is most often wrong on questions
that are unlike its training data, so read the steps before you trust an answer. The terms of its data, and
of any pretrained model that it builds on, apply to it. `lightning-calc test` measures its accuracy.
"""


def without_paths(description: Mapping[str, Any]) -> dict[str, Any]:
    """Names stand for the places that are never read again. A language model needs the path of its base."""
    found = dict(description)
    for section in found.keys() & {"architecture", "encoder"}:
        found[section] = _names(found[section])
    if combination := found.get("combination"):
        members = {name: without_paths(member) for name, member in combination["members"].items()}
        found |= {"backbone": _names(found["backbone"]), "combination": combination | {"members": members}}
    return found


def _names(value: Any) -> Any:
    """Plain data, with the last part of each absolute path in its place."""
    if isinstance(value, dict):
        return {key: _names(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_names, value))
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def _cell(fact: object) -> str:
    return json.dumps(fact).strip('"').replace("|", "\\u007c").replace("`", "\\u0060")
