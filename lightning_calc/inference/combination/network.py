"""The backbone that holds a combination's members, so that it is stored and opened as any model is."""

import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, cast

from torch import Tensor, nn

from lightning_calc.decoding.ranking import Candidate, Ranking
from lightning_calc.decoding.settings import PRECISIONS, Precision
from lightning_calc.errors import InputError, check_format
from lightning_calc.inference import storage
from lightning_calc.inference.combination import verifier as verifying
from lightning_calc.inference.combination.pooling import pooled, product
from lightning_calc.inference.description import describe
from lightning_calc.inference.reasoner import Composite, Reasoner
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.text.problem import Problem
from lightning_calc.text.tokenizer import SPECIALS, Tokenizer

FORMAT_VERSION = 1


class Combination(Composite):
    """A product of experts, or a verifier, over the answers of its members.

    Args:
        members: For each member's name, a bundled model, an exported folder, a checkpoint or a run.
        weights: The members' weights in the product, by name. The default is 1.
        verifier: Runs that validated a combination with such members. A verifier is trained on their
            predictions, and ranks in place of the product.
        precision: In a validation or test on a CPU, the members solve as `solve --precision` has them do.
    """

    units = "subwords"  # Every format of ready solutions takes these.
    max_rows = 48  # A member may be large.

    def __init__(
        self,
        members: Mapping[str, Reasoner],
        weights: Mapping[str, float],
        verifier: verifying.Weights | None,
        precision: Precision | None = None,
    ) -> None:
        super().__init__(Tokenizer("subwords", [*SPECIALS, *string.digits]))
        self.members, self.weights, self.verifier = members, weights, verifier
        self.precision = precision  # None if the members have been opened for solving already
        self.networks = nn.ModuleList(member.network for member in members.values())

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        places, weights, runs, precision = _checked(**options)
        members = {name: _member(*storage.read(place), place) for name, place in places.items()}
        task = next(iter(members.values())).format.task
        combination = cls(members, weights, verifying.train(runs, weights, task) if runs else None, precision)
        return combination.train()  # as Lightning expects at the start of a fit

    @classmethod
    def open(
        cls,
        description: Mapping[str, Any],
        tensors: Mapping[str, Tensor],
        precision: Precision | None,
        options: Mapping[str, Any],
    ) -> Self:
        """The members come from the description. The places that the options name are never read again."""
        stored, (places, weights, runs, later) = description["combination"], _checked(**options)
        check_format(stored.get("format_version"), FORMAT_VERSION, "the combination")
        if places.keys() != stored["members"].keys() or (runs and not stored["verifier"]):
            raise InputError("combination: other members or a new verifier need a new fit")
        if not all(map(_is_number, (stored["verifier"] or {}).values())):
            raise InputError("combination: the verifier's weights must be numbers")
        members = {}
        for index, (name, own) in enumerate(stored["members"].items()):
            prefix = f"networks.{index}."
            part = {key.removeprefix(prefix): t for key, t in tensors.items() if key.startswith(prefix)}
            members[name] = _member(own, part, f"its member {name[:50]}", precision)
        return cls(members, weights, stored["verifier"] if runs else None, None if precision else later)

    def describe(self) -> dict[str, Any]:
        members = {name: describe(member) for name, member in self.members.items()}
        stored = {"format_version": FORMAT_VERSION, "members": members, "verifier": self.verifier}
        return {"combination": stored, "tokenizer": {"units": self.units}}

    def fault(self, question: str) -> str | None:
        faults = [member.fault(question) for member in self.members.values()]
        return faults[0] if all(faults) else None

    def refusal(self, question: str) -> str | None:
        refusals = [member.refusal(question) for member in self.members.values()]
        return refusals[0] if all(refusals) else None

    @cached_property
    def _solvers(self) -> Mapping[str, Reasoner]:
        """The members hold the weights that are stored, and may have faster networks to solve with."""
        if not self.precision or self.device.type != "cpu":
            return self.members
        exact, solvers = self.precision == "32", {}
        for name, member in self.members.items():
            network = member.network
            faster = network.for_solving(describe(member), network.state_dict(), exact, **member.options)
            solvers[name] = replace(member, network=faster or network)
        return solvers

    def candidates(self, questions: Sequence[str], answers: int) -> dict[str, list[Candidate]]:
        found: dict[str, dict[str, Ranking]] = {question: {} for question in questions}
        for name, member in self._solvers.items():
            # A member that refuses stays out, unless all do and the question is asked nonetheless.
            taken = [q for q in questions if not (member.fault if self.refusal(q) else member.refusal)(q)]
            for ranking in member.solve(taken):
                found[ranking.question][name] = ranking
        ranked = {}
        for question, pool in pooled(self._solvers, found, answers).items():
            failed = next(iter(found[question].values())).winner
            scored = zip(pool, self._scores(question, pool), strict=True) if pool else [(failed, 0.0)]
            ranked[question] = [replace(c, score=score, direction="l2r", target=None) for c, score in scored]
        return ranked

    def _scores(self, question: str, pool: Sequence[Candidate]) -> list[float]:
        if self.verifier:
            return verifying.verified(question, pool, self.verifier)
        return product([candidate.support for candidate in pool if candidate.support], self.weights)


def _member(
    description: Mapping[str, Any],
    tensors: Mapping[str, Tensor],
    place: str,
    precision: Precision | None = None,
) -> Reasoner:
    if "combination" in description:
        raise InputError(f"{place}: a combination cannot be a member; list its members instead")
    return storage.opened(description, tensors, place, precision)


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
