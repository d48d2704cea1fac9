"""Turns a model's confidence into the chance that its answer is right, by Platt's method."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lightning_calc.decoding.settings import Decoding
from lightning_calc.errors import InputError
from lightning_calc.text.problem import NO_ANSWER

_FEWEST = 20
_EDGE = 1e-4  # confidences are stored with four decimals
_RIDGE = 0.1  # keeps the fit finite when confidence parts right from wrong perfectly
_CERTAINTY = 0.95  # that new problems of the same kinds keep to the limit on wrong answers


def calibrated(confidence: float, slope: float, intercept: float) -> float:
    if not confidence or (slope, intercept) == (1, 0):
        return confidence
    return 0.5 + 0.5 * math.tanh((slope * _log_odds(confidence) + intercept) / 2)


def calibrate(
    decoding: Decoding, predictions: Sequence[Mapping[str, Any]], precision: float = 0.0, wrong: float = 1.0
) -> Decoding:
    """`predictions` are those of the same model on held-out problems, as its runs write them.

    The threshold is the lowest from which on the share `precision` of the answers is right, and at most the
    share `wrong` of all problems gets a wrong answer, with a margin for sampling error.
    """
    from scipy.stats import binom  # slow to import

    if decoding.calibration != Decoding().calibration:
        raise InputError("the model is calibrated already; calibrate it on problems, and not on a run")
    given = [row for row in predictions if row.get("answer") not in (None, NO_ANSWER)]
    if len(given) < _FEWEST:
        raise InputError(f"calibration needs at least {_FEWEST} predictions with an answer, not {len(given)}")
    right = np.array([row["correct"] for row in given], dtype=bool)
    line = _fit([row["confidence"] for row in given], right)
    chances = np.array([round(calibrated(row["confidence"], *line), 4) for row in given])
    too_many = binom.ppf(1 - _CERTAINTY, len(predictions), wrong) if wrong < 1 else math.inf
    for least in sorted(set(chances.tolist())):
        shown = right[chances >= least]
        if shown.mean() >= precision and (~shown).sum() < too_many:
            return replace(decoding, calibration=line, min_confidence=least)
    raise InputError("at no confidence are so few of the answers wrong; allow more, or use more problems")


def _fit(confidences: Sequence[float], right: np.ndarray) -> tuple[float, float]:
    """The slope and intercept of a logistic regression."""
    from scipy.optimize import minimize

    inputs = np.array([[_log_odds(confidence), 1.0] for confidence in confidences])
    signs = np.where(right, 1, -1)
    best = minimize(lambda w: np.logaddexp(0, -signs * (inputs @ w)).sum() + _RIDGE / 2 * w @ w, np.zeros(2))
    return round(float(best.x[0]), 4), round(float(best.x[1]), 4)


def _log_odds(confidence: float) -> float:
    confidence = min(max(confidence, _EDGE), 1 - _EDGE)
    return math.log(confidence / (1 - confidence))
