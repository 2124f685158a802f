"""Split conformal thresholds, and conformal risk control for a yes-or-no loss."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from scipy.special import betaincinv


@dataclass(frozen=True)
class Quantile:
    threshold: float | None  # None when the examples are too few for any finite one.
    rank: int
    n: int


def nonconformity(right_scores: Sequence[float], cover_all: bool) -> float:
    """For a set that must hold one of the right options, or all of them. One not offered scores 0."""
    return 1 - (min if cover_all else max)(right_scores, default=0.0)


def conformal_rank(n: int, coverage: float, delta: float | None = None) -> int:
    """Which of n sorted scores bounds the next one with probability `coverage`; n + 1 if none does.

    Without `delta` that holds on average over calibration sets. With it, it holds for this calibration
    set with confidence 1 - delta, because the coverage of rank k is Beta(k, n + 1 - k) distributed.
    """
    if not 0 < coverage < 1 or not (delta is None or 0 < delta < 1):
        raise ValueError("coverage and delta must lie strictly between 0 and 1")
    if delta is None:
        return math.ceil((n + 1) * _exact(coverage))
    return 1 + bisect_left(range(1, n + 1), True, key=lambda k: betaincinv(k, n + 1 - k, delta) >= coverage)


def conformal_quantile(scores: Sequence[float], coverage: float, delta: float | None = None) -> Quantile:
    n = len(scores)
    rank = conformal_rank(n, coverage, delta)
    return Quantile(float(sorted(scores)[rank - 1]) if rank <= n else None, rank, n)


def risk_threshold(wrong_confidences: Sequence[float], risk: float, delta: float | None = None) -> Quantile:
    """Acting only above this confidence is wrong on at most `risk` of all tasks.

    Each task gives the confidence of the wrong act it would make, or 0 if it would make none. The risk
    control condition, (wrong acts above the threshold + 1) / (n + 1) <= risk, is then a conformal quantile.
    """
    return conformal_quantile(wrong_confidences, float(1 - _exact(risk)), delta)


def examples_needed(coverage: float, delta: float | None = None) -> int:
    """The fewest examples that give a finite threshold."""
    if delta is None:
        return math.ceil(_exact(coverage) / (1 - _exact(coverage)))
    return math.ceil(math.log(delta) / math.log(coverage))


def _exact(share: float) -> Fraction:
    """The decimal that was meant: in floating point, 100 * 0.07 is above 7 and would cost a rank."""
    return Fraction(str(share))
