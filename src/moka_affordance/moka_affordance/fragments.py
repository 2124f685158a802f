"""Joins the parts of one object that a cut along creases separated. Arrays are as in regrouping.py."""

import itertools

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from askfirst_core.outlines import polygon
from moka_affordance import colors
from moka_affordance.openings import RIM_BAND_M, opening, rim
from moka_affordance.plan_view import PlanView
from moka_affordance.regrouping import SOLID_M, members_of, paint_of

_TOUCH_M = 0.015
_SHADOW_SHARE = 0.12
_KNOB_M = 0.026
_STRAYS = 0.03  # A filled hole gives a few of one part's pixels the height of another.
_FLAT_M = 0.004
_BEHIND_LID_M = 0.08  # How much of its box an open lid may hide.


def join_fragments(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Smallest first, each part joins the one that it touches most, of its own colour if there is one."""
    labels = labels.copy()
    members = members_of(labels)
    paint = paint_of(members, words)
    for label in sorted(members, key=lambda label: len(members[label])):
        own = labels == label
        low, high = points[own].min(axis=0) - _TOUCH_M, points[own].max(axis=0) + _TOUCH_M
        near = np.flatnonzero(~own & (labels > 0) & ((points > low) & (points < high)).all(axis=1))
        distance, nearest = KDTree(points[near]).query(points[own], distance_upper_bound=_TOUCH_M)
        touched = labels[near[nearest[np.isfinite(distance)]]]
        # In shadow anything is black, so a small black part may be of any colour.
        shaded = paint[label] == colors.WORDS.index("black")
        akin = [
            other
            for other, where in members.items()
            if paint[other] == paint[label] or (shaded and own.sum() < _SHADOW_SHARE * len(where))
        ]
        alike = touched[np.isin(touched, akin)]
        if touched.size:
            neighbour = np.bincount(alike if alike.size else touched).argmax()
            part, other = points[own], points[labels == neighbour]
            if _belongs(part, other) if alike.size else _tops_a_bottle(part, other):
                labels[own] = neighbour
    members = members_of(labels)
    for lid, base in itertools.permutations(members, 2):
        if paint[lid] == paint[base] and _closes_off(points[members[lid]], points[members[base]]):
            labels[members[lid]] = base
    return labels


def _closes_off(tall: np.ndarray, base: np.ndarray) -> bool:
    """Whether a lid or a cabinet is the last side of a tray's opening, and hides what is between them."""
    if tall[:, 2].max() < base[:, 2].max() + RIM_BAND_M:
        return False
    hidden_m = _BEHIND_LID_M if _raised_plate(tall) else 2 * _TOUCH_M
    if np.isinf(KDTree(base[::3]).query(tall[::10], distance_upper_bound=hidden_m)[0].min()):
        return False
    *alone, together = (
        cv2.contourArea(polygon(corners)) if corners else 0.0
        for corners in map(opening, (tall, base, np.vstack([tall, base])))
    )
    return together > 1.1 * max(alone)


def _belongs(part: np.ndarray, other: np.ndarray) -> bool:
    """For touching parts of one colour: a lid and its box, a knob, a sliver, or pieces of a container."""
    if any(_raised_plate(lid) and opening(base) for lid, base in ((part, other), (other, part))):
        return True
    if _knob(part, other) or _knob(other, part):
        return True
    if rim(part):
        return False
    if rim(other):
        # A piece of a container's inside rises to meet its wall; the top of a thing in it stands clear.
        highest = part[part[:, 2] >= np.quantile(part[:, 2], 0.9)]
        return _thin(part) or bool(np.median(KDTree(other).query(highest)[0]) < 0.8 * _TOUCH_M)
    return _thin(part) or bool(opening(np.vstack([part, other])) and not opening(other))


def _knob(part: np.ndarray, below: np.ndarray) -> bool:
    """Whether it is low, narrow, and sits on the other's top."""
    narrow = _width_m(part) < min(2 * _KNOB_M, 0.85 * _width_m(below))
    foot_m, top_m = np.quantile(part[:, 2], [_STRAYS, 1 - _STRAYS])
    return bool(
        narrow and top_m - foot_m < _KNOB_M and foot_m > np.quantile(below[:, 2], 1 - _STRAYS) - _TOUCH_M
    )


def _tops_a_bottle(part: np.ndarray, below: np.ndarray) -> bool:
    tall = np.ptp(below[:, 2]) > 1.5 * _width_m(below)
    return bool(tall and _knob(part[part[:, 2] > np.quantile(part[:, 2], 0.1)], below))


def _width_m(points: np.ndarray) -> float:
    return float(np.ptp(points[:, :2], axis=0).max())


def _thin(points: np.ndarray) -> bool:
    """Whether, seen from above, it is a sliver: a wall or a handle."""
    view = PlanView.around(points, 0.01, 0.003)
    covered = ndimage.binary_closing(view.heights_m(points, -np.inf) > -np.inf)
    thickness_m = (2 * ndimage.distance_transform_edt(covered).max() - 1) * view.cell_m
    return thickness_m < SOLID_M


def _raised_plate(points: np.ndarray) -> bool:
    """Whether it is one steep flat face with no top, like an open lid."""
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    return bool(spreads[0] < _FLAT_M**2 and abs(axes[2, 0]) < 0.6)
