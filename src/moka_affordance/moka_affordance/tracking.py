"""Gives objects ids and names that last while they stay put."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from moka_affordance.colors import SHADES
from moka_affordance.measurement import Detection

_STAYED_PUT_M = 0.012

NameObjects = Callable[[np.ndarray, list[Detection]], list[str]]


class Tracker:
    def __init__(self, name: NameObjects) -> None:
        self._name = name
        self._numbers = itertools.count(1)
        self._known: list[Detection] = []
        self._kinds: dict[str, str] = {}
        self._likely: dict[str, str] = {}  # For those that are not yet named.

    def update(self, color: np.ndarray, seen: list[Detection], skip_names: bool = False) -> list[Detection]:
        tracked, left = [], list(self._known)
        for item in seen:
            before = next((known for known in left if _same(known, item)), None)
            left = [known for known in left if known is not before]
            tracked.append(
                replace(item, id=before.id, color=before.color) if before else replace(item, id="")
            )
        new = [number for number, item in enumerate(tracked) if not item.id]
        # Only looks within a task skip names. Between tasks, anything may have been put there.
        handled = left if skip_names else []
        for known in handled:
            # With several, it was a stack that was seen as one thing.
            if len(sides := [number for number in new if _another_side(known, seen[number], seen)]) == 1:
                tracked[sides[0]] = replace(tracked[sides[0]], color=known.color)
        for number in new:
            tracked[number] = replace(tracked[number], id=f"o{next(self._numbers)}")
            gone = [one.id for one in handled if _half_hidden(one, seen[number], seen)]
            if len(gone) == 1 and (kind := (self._likely | self._kinds).get(gone[0])):
                self._likely[tracked[number].id] = kind
        self._known = tracked
        self._likely = {item.id: self._likely[item.id] for item in tracked if item.id in self._likely}
        self._kinds = {item.id: self._kinds[item.id] for item in tracked if item.id in self._kinds}
        if not skip_names:
            fresh = [
                replace(item, kind=self._likely.get(item.id, item.kind))
                for item in tracked
                if item.id not in self._kinds
            ]
            self._kinds |= zip([item.id for item in fresh], self._name(color, fresh), strict=True)
        return [replace(item, kind=self._kinds.get(item.id, item.kind)) for item in tracked]

    def rename(self, item: Detection, kind: str) -> None:
        self._kinds[item.id] = kind

    def forget(self, kinds: set[str]) -> None:
        """Objects of these kinds are named anew."""
        self._kinds = {name: kind for name, kind in self._kinds.items() if kind not in kinds}


def _same(before: Detection, now: Detection) -> bool:
    """Strict on purpose: an answer about one object must never pass to another that took its place."""
    if now.color not in {before.color, *before.palette} or bool(before.rim_m) != bool(now.rim_m):
        return False
    moved = np.subtract(before.box.center_m, now.box.center_m)
    resized = np.sort(before.box.size_m) - np.sort(now.box.size_m)
    return bool(np.linalg.norm(moved) < _STAYED_PUT_M and np.abs(resized).max() < 0.6 * _STAYED_PUT_M)


def _half_hidden(gone: Detection, now: Detection, seen: list[Detection]) -> bool:
    """Whether it may be what shows of that thing in a container, which is too little to name it by."""
    return now.color == gone.color and _fits(now, gone) and any(one.rim_m for one in _around(now, seen))


def _around(now: Detection, seen: list[Detection]) -> list[Detection]:
    center = np.array(now.box.center_m)
    return [other for other in seen if other.mask is not now.mask and other.box.outside_m(center) < 0]


def _fits(now: Detection, gone: Detection) -> bool:
    return bool((now.sorted_size_m < gone.sorted_size_m + 1.5 * _STAYED_PUT_M).all())


def _another_side(gone: Detection, now: Detection, seen: list[Detection]) -> bool:
    """Whether it is a thing of several colours that shows others, now that it is turned or in a container.

    It keeps the colour that it was known by, though not its id.
    """
    several = len(gone.palette) > 1 and gone.palette not in SHADES
    return bool(
        several
        and now.color in gone.palette
        and _fits(now, gone)
        and (gone.color in now.palette or _around(now, seen))
    )
