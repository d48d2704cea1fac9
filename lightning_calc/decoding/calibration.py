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


def calibrated(confidence: float, slope: float, intercept: float) -> float:
    if not confidence or (slope, intercept) == (1, 0):
        return confidence
    return 0.5 + 0.5 * math.tanh((slope * _log_odds(confidence) + intercept) / 2)


def calibrate(decoding: Decoding, predictions: Sequence[Mapping[str, Any]], precision: float) -> Decoding:
    """`predictions` are those of the same model on held-out problems, as its runs write them."""
    if decoding.calibration != Decoding().calibration:
        raise InputError("the model is calibrated already; start from the checkpoint that it came from")
    given = [row for row in predictions if row.get("answer") not in (None, NO_ANSWER)]
    if len(given) < _FEWEST:
        raise InputError(f"calibration needs at least {_FEWEST} predictions with an answer, not {len(given)}")
    correct = [row["correct"] for row in given]
    line = _fit([row["confidence"] for row in given], correct)
    least = _threshold([calibrated(row["confidence"], *line) for row in given], correct, precision)
    return replace(decoding, calibration=line, min_confidence=least)


def _fit(confidences: Sequence[float], correct: Sequence[bool]) -> tuple[float, float]:
    """The slope and intercept of a logistic regression, by Newton's method."""
    inputs = np.array([[_log_odds(confidence), 1.0] for confidence in confidences])
    weights, ridge = np.zeros(2), _RIDGE * np.eye(2)
    for _ in range(50):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        gradient = inputs.T @ (chances - np.array(correct)) + ridge @ weights
        weights -= np.linalg.solve(inputs.T * (chances * (1 - chances)) @ inputs + ridge, gradient)
    return round(float(weights[0]), 4), round(float(weights[1]), 4)


def _threshold(confidences: Sequence[float], correct: Sequence[bool], precision: float) -> float:
    """The lowest confidence from which on at least the share `precision` of the answers is right."""
    values, right = np.array(confidences), np.array(correct)
    enough = [value for value in values if right[values >= value].mean() >= precision]
    if not enough:
        raise InputError(f"at no confidence are {precision:.0%} of the answers right")
    return math.floor(min(enough) * 1e4) / 1e4


def _log_odds(confidence: float) -> float:
    confidence = min(max(confidence, _EDGE), 1 - _EDGE)
    return math.log(confidence / (1 - confidence))
