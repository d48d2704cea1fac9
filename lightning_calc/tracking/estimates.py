"""Accuracies and their differences, with 95% intervals.

Outcomes are an array [problems, seeds] of ones for right answers and zeros for wrong ones.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

_QUANTILE = 0.975
_Z = float(stats.norm.ppf(_QUANTILE))

Interval = tuple[float, float]


@dataclass(frozen=True)
class Accuracy:
    accuracy: float
    correct: int  # summed over the seeds
    problems: int
    interval: Interval
    seeds: int = 1
    std: float | None = None  # between the seeds

    @property
    def count(self) -> str:
        return f"{self.correct}/{self.problems * self.seeds}"

    @property
    def bounds(self) -> str:
        return "[{:.1%}, {:.1%}]".format(*self.interval)

    def __str__(self) -> str:
        return f"{self.accuracy:.1%} ({self.count}, 95% interval {self.bounds})"


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Interval
    p_value: float
    test: str
    better: int  # problems on which the second side is right more often than the first
    worse: int


def counted(correct: int, problems: int) -> Accuracy:
    return Accuracy(correct / problems, correct, problems, _wilson(correct / problems, problems))


def accuracy(outcomes: np.ndarray, weights: np.ndarray | None = None) -> Accuracy:
    """Wilson's interval. Weights and seeds enter through the effective sample size."""
    problems, seeds = outcomes.shape
    weights = np.ones(problems) if weights is None else weights / weights.mean()
    by_seed = np.average(outcomes, axis=0, weights=weights)
    share, effective_size = float(by_seed.mean()), problems**2 / float(weights @ weights)
    if seeds > 1 and 0 < share < 1:
        deviations = (outcomes - share) * weights[:, None]
        variance, freedom = _variance(deviations.mean(1), deviations)
        widening = float(stats.t.ppf(_QUANTILE, freedom)) / _Z
        effective_size = min(
            effective_size * seeds, share * (1 - share) / (variance * widening**2) if variance else math.inf
        )
    std = float(by_seed.std(ddof=1)) if seeds > 1 else None
    return Accuracy(share, int(outcomes.sum()), problems, _wilson(share, effective_size), seeds, std)


def difference(first: np.ndarray, second: np.ndarray) -> Difference:
    """The second accuracy less the first, on the same problems in the same order."""
    gains = second.mean(1) - first.mean(1)
    better, worse = int((gains > 0).sum()), int((gains < 0).sum())
    # Bonett and Price's interval adds one problem for each side, which keeps it honest when few differ.
    padded = np.append(gains, [1, -1])
    centre, (variance, freedom) = padded.mean(), _variance(padded, first, second)
    if first.shape[1] == second.shape[1] == 1:
        test, quantile = "exact McNemar test", _Z
        p_value = stats.binomtest(better, better + worse).pvalue if better + worse else 1.0
    else:
        test, quantile = "t-test over problems and seeds", stats.t.ppf(_QUANTILE, freedom)
        p_value = 2 * stats.t.sf(abs(centre) / math.sqrt(variance), freedom)
    low, high = np.clip(centre + np.array([-1, 1]) * quantile * math.sqrt(variance), -1, 1).tolist()
    return Difference(float(gains.mean()), (low, high), float(p_value), test, better, worse)


def adjusted(p_values: list[float]) -> list[float]:
    """Benjamini and Hochberg's correction for making many tests."""
    return stats.false_discovery_control(p_values).tolist() if p_values else []


def _wilson(share: float, effective_size: float) -> Interval:
    """SciPy's own takes only whole numbers of problems."""
    added = _Z**2 / effective_size
    half = math.sqrt(added * share * (1 - share) + added**2 / 4)
    low, high = ((share + added / 2 + side * half) / (1 + added) for side in (-1, 1))
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def _variance(by_problem: np.ndarray, *sides: np.ndarray) -> tuple[float, float]:
    """That of the mean when problems and seeds are drawn anew, with Satterthwaite's degrees of freedom."""
    variance = by_problem.var() / len(by_problem)
    denominator = variance**2 / max(len(by_problem) - 1, 1)
    for side in sides:
        problems, seeds = side.shape
        if seeds > 1:
            between = side.mean(0).var(ddof=1) / seeds
            # Seeds also differ by noise on single problems, which the first term has counted already.
            noise = (side - side.mean(0)).var(axis=1, ddof=1).sum() / max(problems - 1, 1) / problems / seeds
            variance += max(between - noise, 0)
            denominator += between**2 / (seeds - 1)
    return float(variance), max(float(variance**2 / denominator), 1) if denominator else math.inf
