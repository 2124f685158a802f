"""Tells a container from contents of its own colour, by their height. Arrays are as in regrouping.py."""

import cv2
import numpy as np

from moka_affordance.openings import rim
from moka_affordance.plan_view import PlanView
from moka_affordance.regrouping import members_of, paint_of

_CELL_M = 0.002
_WALL_M = 0.007
_RING_M = 0.004
_PROUD_M = 0.012
_NARROWEST_CELLS = 9
_LARGEST = 0.3  # Of the opening.


def split_namesakes(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Near a wall, such a thing joins the container or takes a strip of it along."""
    labels, members = labels.copy(), members_of(labels)
    paint = paint_of(members, words)
    for label, where in members.items():
        if not (corners := rim(points[where])):
            continue
        view = PlanView.around(np.array(corners), 0.01, _CELL_M)
        inset_m = view.distance_m(~view.footprint(np.array(corners)))

        def at(field: np.ndarray, which: np.ndarray, view: PlanView = view) -> np.ndarray:
            return field[tuple(view.cells(points[which]).clip(0, np.subtract(view.shape, 1)).T)]

        parts = [
            other
            for other, own in members.items()
            if paint[other] == paint[label] and len(own) < len(where) and np.median(at(inset_m, own)) > 0
        ]
        pool = np.concatenate([where, *(members[part] for part in parts)])
        pool = pool[(labels[pool] == label) | np.isin(labels[pool], parts)]
        proud = pool[_proud(points[pool, 2], at(inset_m, pool))]
        blobs = _blobs(view, points[proud], _LARGEST * np.count_nonzero(inset_m))
        for blob in range(1, blobs.max() + 1):
            if not (under := pool[at(blobs, pool) == blob]).size:
                continue
            touched = [part for part in parts if np.mean(labels[under] == part) > 0.2]
            if len(touched) > 1:
                continue  # Several things side by side, which their creases have told apart.
            if touched and np.mean(at(blobs, np.intersect1d(proud, members[touched[0]])) == blob) < 0.6:
                continue  # A slim thing, only part of which is wide enough to show.
            labels[np.isin(labels, touched)] = label
            labels[under] = labels.max() + 1
    return labels


def _proud(height_m: np.ndarray, inset_m: np.ndarray) -> np.ndarray:
    """Well above the container's own surface, which is about level at any one distance from the rim."""
    rings = (inset_m / _RING_M).astype(int)
    surface_m = np.full(rings.max() + 1, np.inf)
    for ring in np.unique(rings):
        surface_m[ring] = np.quantile(height_m[rings == ring], 0.25)
    return (inset_m > _WALL_M) & (height_m > np.minimum.accumulate(surface_m)[rings] + _PROUD_M)


def _blobs(view: PlanView, points: np.ndarray, most_cells: float) -> np.ndarray:
    """Labels for the patches that the points cover and that are too wide for a piece of wall."""
    covered = (view.heights_m(points, -np.inf) > -np.inf).astype(np.uint8)
    covered = cv2.morphologyEx(covered, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_NARROWEST_CELLS,) * 2)
    wide = cv2.dilate(cv2.morphologyEx(covered, cv2.MORPH_OPEN, disc), np.ones((3, 3), np.uint8))
    _, blobs, stats, _ = cv2.connectedComponentsWithStats(wide)
    return np.where(stats[blobs, cv2.CC_STAT_AREA] < most_cells, blobs, 0)
