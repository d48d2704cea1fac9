"""A model whose members are other models."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, cast

from torch import Tensor, nn

from lightning_calc.decoding.ranking import Candidate, Ranking
from lightning_calc.decoding.settings import PRECISIONS, Precision
from lightning_calc.errors import InputError, check_format
from lightning_calc.experimental.combination import verifier as verifying
from lightning_calc.experimental.combination.pooling import pooled, product
from lightning_calc.inference import storage
from lightning_calc.inference.description import describe
from lightning_calc.inference.model import Model
from lightning_calc.inference.reasoner import Reasoner
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.text.problem import Problem

FORMAT_VERSION = 1


class Members(nn.Module):
    """The members' networks, so that their weights are stored as those of one network are."""

    def __init__(self, models: Mapping[str, Reasoner], verifier: verifying.Weights | None = None) -> None:
        super().__init__()
        self.models, self.verifier = models, verifier
        self.networks = nn.ModuleList(model.network for model in models.values())
        self.solvers: Mapping[str, Reasoner] | None = None  # the same, with faster networks if there are any


@dataclass
class Combination(Model):
    """A product of experts, or a verifier, over the answers of its members.

    Its options:
        members: For each member's name, a bundled model, an exported folder, a checkpoint or a run.
        weights: The members' weights in the product, by name. The default is 1.
        verifier: Runs that validated a combination with such members. A verifier is trained on their
            predictions, and ranks in place of the product.
        precision: In a validation or test on a CPU, the members solve as `solve --precision` has them do.
    """

    network: Members

    # Training asks these of every entry in `BACKBONES`.
    units: ClassVar[str] = "subwords"  # Every format of ready solutions takes these.
    sample_size: ClassVar[int] = 100
    prefers_bfloat16: ClassVar[bool] = False

    @classmethod
    def create(
        cls, backbone: Any, problems: Sequence[Problem], settings: NetworkSettings, **fields: Any
    ) -> Self:
        places, weights, runs, _ = _checked(**fields["options"])
        members = {name: _member(*storage.read(place), place) for name, place in places.items()}
        task = next(iter(members.values())).format.task
        verifier = verifying.train(runs, weights, task) if runs else None
        return cls(Members(members, verifier).train(), **fields)  # Lightning expects a fit to start so.

    @classmethod
    def restore(
        cls,
        backbone: Any,
        description: Mapping[str, Any],
        weights: Mapping[str, Tensor],
        precision: Precision | None,
        strict: bool = True,
        **fields: Any,
    ) -> Self:
        """The members come from the description. The places that the options name are never read again."""
        stored, (places, _, runs, _) = description["combination"], _checked(**fields["options"])
        check_format(stored.get("format_version"), FORMAT_VERSION, "the combination")
        if places.keys() != stored["members"].keys() or (runs and not stored["verifier"]):
            raise InputError("combination: other members or a new verifier need a new fit")
        if not all(map(_is_number, (stored["verifier"] or {}).values())):
            raise InputError("combination: the verifier's weights must be numbers")
        members = {}
        for index, (name, own) in enumerate(stored["members"].items()):
            prefix = f"networks.{index}."
            part = {key.removeprefix(prefix): t for key, t in weights.items() if key.startswith(prefix)}
            members[name] = _member(own, part, f"its member {name[:50]}", precision)
        network = Members(members, stored["verifier"] if runs else None)
        network.solvers = members if precision else None
        return cls(network, **fields)

    def describe(self) -> dict[str, Any]:
        members = {name: describe(member) for name, member in self.network.models.items()}
        stored = {"format_version": FORMAT_VERSION, "members": members, "verifier": self.network.verifier}
        return {"combination": stored, "tokenizer": {"units": self.units}}

    def fault(self, question: str) -> str | None:
        faults = [member.fault(question) for member in self.network.models.values()]
        return faults[0] if all(faults) else None

    def refusal(self, question: str) -> str | None:
        refusals = [member.refusal(question) for member in self.network.models.values()]
        return refusals[0] if all(refusals) else None

    def candidates(self, questions: list[str]) -> dict[str, list[Candidate]]:
        """Each member offers as many answers as the beam is wide."""
        solvers, task = self._solvers(), self.format.task
        found: dict[str, dict[str, Ranking]] = {question: {} for question in questions}
        for name, member in solvers.items():
            # A member that refuses stays out, unless all do and the question is asked nonetheless.
            taken = [q for q in questions if not (member.fault if self.refusal(q) else member.refusal)(q)]
            for ranking in member.solve(taken):
                # One task must read all answers, or those of two members could not agree.
                judged = [replace(candidate, task=task) for candidate in ranking.candidates]
                found[ranking.question][name] = replace(ranking, candidates=judged)
        ranked = {}
        for question, pool in pooled(solvers, found, self.decoding.beam).items():
            failed = next(iter(found[question].values())).winner
            scored = zip(pool, self._scores(question, pool), strict=True) if pool else [(failed, 0.0)]
            ranked[question] = [replace(c, score=score, direction="l2r", target=None) for c, score in scored]
        return ranked

    def _solvers(self) -> Mapping[str, Reasoner]:
        if not self.network.solvers:
            exact = _checked(**self.options)[3] == "32"
            self.network.solvers = {name: _faster(own, exact) for name, own in self.network.models.items()}
        return self.network.solvers

    def _scores(self, question: str, pool: Sequence[Candidate]) -> list[float]:
        if self.network.verifier:
            return verifying.verified(question, pool, self.network.verifier)
        return product([c.support for c in pool if c.support], _checked(**self.options)[1])


def _faster(member: Reasoner, exact: bool) -> Reasoner:
    if (network := member.network).device.type != "cpu":
        return member
    faster = network.for_solving(describe(member), network.state_dict(), exact, **member.options)
    return replace(member, network=faster or network)


def _member(
    description: Mapping[str, Any],
    tensors: Mapping[str, Tensor],
    place: str,
    precision: Precision | None = None,
) -> Reasoner:
    if "combination" in description:
        raise InputError(f"{place}: a combination cannot be a member; list its members instead")
    return Reasoner.of(storage.opened(description, tensors, place, precision), "a member")


def _checked(
    members: Any = None, weights: Any = None, verifier: Any = None, precision: Any = "auto", **others: Any
) -> tuple[dict[str, str], dict[str, float], list[str], Precision]:
    """The members' places, the weight of each, the verifier's runs and the precision."""
    if others:
        raise InputError(
            f"combination: takes members, weights, verifier and precision, not {next(iter(others))!r}"
        )
    if not (members and isinstance(members, dict) and _are_texts([*members, *members.values()])):
        raise InputError("combination: members must give a model for each name, as in {small: runs/small}")
    if not isinstance(weights := weights or {}, dict) or not weights.keys() <= members.keys():
        raise InputError(f"combination: weights must go by the members' names, {', '.join(members)}")
    weights = dict.fromkeys(members, 1.0) | weights
    if not all(_is_number(weight) and weight > 0 for weight in weights.values()):
        raise InputError("combination: each weight must be a number above 0")
    if not _are_texts(runs := verifier if isinstance(verifier, list) else [verifier] if verifier else []):
        raise InputError("combination: verifier must name a run or a list of runs")
    if str(precision) not in PRECISIONS:
        raise InputError("combination: precision must be auto or 32")
    return members, weights, runs, cast(Precision, str(precision))


def _are_texts(values: Sequence[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
