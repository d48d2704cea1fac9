"""A solver's models: each is loaded on first use, and one that cannot be does not stop the others."""

import sys
from collections.abc import Mapping

from lightning_calc.decoding.settings import Precision
from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.inference.model import Model
from lightning_calc.model import cpu

TUTOR, GENERAL = "tutor", "general"

_TUTOR_BYTES = {8: 3.6e9, 32: 9.5e9}  # that one question needs with its checks, by the bits of the weights
_STAND_INS = {TUTOR: GENERAL, GENERAL: TUTOR}
_GOING_ON = {TUTOR: "with general, which explains less and errs more", GENERAL: "without its check"}


class Roster:
    def __init__(self, models: Mapping[str, Model | None], precision: Precision) -> None:
        self.names = list(models)
        self.failures: dict[str, str] = {}  # why a model could not be loaded
        self._loaded = {name: model for name, model in models.items() if model}
        self._precision = precision

    def model(self, name: str) -> Model:
        if name not in self._loaded:
            if name == TUTOR:
                _check_memory(self._precision)
            self._loaded[name] = storage.load(name, self._precision)
        return self._loaded[name]

    def available(self, name: str) -> Model | None:
        """Says once that another model stands in, if one does."""
        if name in self.failures or name not in self.names:
            return None
        try:
            return self.model(name)
        except InputError as error:
            self.failures[name] = str(error)
        if self._is_replaced(name):
            cause = self.failures[name].removeprefix(f"{name}: ")
            print(f"Cannot use {name}: {cause}. Going on {_GOING_ON[name]}.", file=sys.stderr)
        return None

    @property
    def shortfall(self) -> str | None:
        """The last failure for which no other model could stand in."""
        unreplaced = [cause for name, cause in list(self.failures.items()) if not self._is_replaced(name)]
        return unreplaced[-1] if unreplaced else None

    def _is_replaced(self, name: str) -> bool:
        return name in _STAND_INS and self.available(_STAND_INS[name]) is not None


def _check_memory(precision: Precision) -> None:
    needed = _TUTOR_BYTES[8 if precision == "auto" and cpu.has_int8() else 32]
    if (free := cpu.free_memory()) < needed:
        raise InputError(
            f"{TUTOR}: it needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free"
        )
