"""Gives objects ids and names that last while they stay put."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from moka_affordance.measurement import Detection

_STAYED_PUT_M = 0.012

NameObjects = Callable[[np.ndarray, list[Detection]], list[str]]


class Tracker:
    def __init__(self, name: NameObjects) -> None:
        self._name = name
        self._numbers = itertools.count(1)
        self._known: list[Detection] = []

    def update(self, color: np.ndarray, seen: list[Detection]) -> list[Detection]:
        stayed, fresh = [], []
        for item in seen:
            if before := next((known for known in self._known if _same(known, item)), None):
                self._known = [known for known in self._known if known is not before]
                stayed.append(replace(item, id=before.id, kind=before.kind))
            else:
                fresh.append(item)
        kinds = self._name(color, fresh)
        named = [
            replace(item, id=f"o{next(self._numbers)}", kind=kind)
            for item, kind in zip(fresh, kinds, strict=True)
        ]
        self._known = stayed + named
        return list(self._known)


def _same(before: Detection, now: Detection) -> bool:
    """Strict on purpose: an answer about one object must never pass to another that took its place."""
    if (before.color, bool(before.rim_m)) != (now.color, bool(now.rim_m)):
        return False
    moved = np.subtract(before.box.center_m, now.box.center_m)
    resized = np.sort(before.box.size_m) - np.sort(now.box.size_m)
    return bool(np.linalg.norm(moved) < _STAYED_PUT_M and np.abs(resized).max() < 0.6 * _STAYED_PUT_M)
