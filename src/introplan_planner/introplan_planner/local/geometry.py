"""Picks among look-alikes by position and size, as seen from the robot's base."""

from collections.abc import Sequence

import numpy as np

from askfirst_core.scene import Box

TIE_M = 0.015  # Closer than this, neither is "the left one".
_TIE_SIZE_M = 0.005
_BESIDE_M = 0.15
SIZES = ("big", "small", "tall", "short")


def select(position: str, boxes: Sequence[Box], rank: int = 0) -> np.ndarray:
    """Which boxes are the most left, near, big and so on; with `rank`, the next ones in that order."""
    x, y, _ = np.transpose([box.center_m for box in boxes])
    sizes = np.array([box.size_m for box in boxes])
    if position == "middle":
        along = y if np.ptp(y) >= np.ptp(x) else x
        return _least(np.abs(along - np.median(along)), TIE_M)
    reach, bulk, height = np.hypot(x, y), np.cbrt(sizes.prod(axis=1)), sizes[:, 2]
    keys = {"left": -y, "right": y, "near": reach, "far": -reach, "front": x, "back": -x}
    keys |= {"big": -bulk, "small": bulk, "tall": -height, "short": height}
    return _least(keys[position], _TIE_SIZE_M if position in SIZES else TIE_M, rank)


def select_by_landmark(relation: str, boxes: Sequence[Box], landmarks: Sequence[Box]) -> np.ndarray:
    """Which boxes stand in the relation to one of the landmarks."""
    centers = np.array([box.center_m for box in boxes])
    offsets = centers[:, None] - np.array([landmark.center_m for landmark in landmarks])
    gaps = np.transpose([landmark.outside_m(centers) for landmark in landmarks])
    apart = np.array([[box is not landmark for landmark in landmarks] for box in boxes])
    forward, left, _ = np.moveaxis(offsets, -1, 0)
    sides = {"left": left, "right": -left, "back": forward, "front": -forward}
    if relation in sides:
        return (sides[relation] > TIE_M).any(axis=1)
    distance = np.where(apart, np.hypot(forward, left), np.inf).min(axis=1)
    others = np.isfinite(distance)
    if relation == "far":
        return others & _least(np.where(others, -distance, np.inf), TIE_M)
    nearest = others & _least(distance, TIE_M)
    return nearest if relation == "nearest" else nearest | (apart & (gaps < _BESIDE_M / 2)).any(axis=1)


def _least(keys: np.ndarray, tie: float, rank: int = 0) -> np.ndarray:
    if rank >= len(keys):
        return np.zeros(len(keys), bool)
    return np.isclose(keys, np.sort(keys)[rank], rtol=0, atol=tie)
