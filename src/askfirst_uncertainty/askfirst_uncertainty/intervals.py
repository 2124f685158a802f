"""Confidence intervals for measured rates."""

from scipy.special import betaincinv


def clopper_pearson(hits: int, total: int, confidence: float = 0.95) -> tuple[float, float]:
    """The exact binomial interval; (0, 1) when nothing was counted."""
    tail = (1 - confidence) / 2
    low = betaincinv(hits, total - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, total - hits, 1 - tail) if hits < total else 1.0
    return float(low), float(high)
