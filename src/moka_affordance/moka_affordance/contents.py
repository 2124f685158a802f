"""Tells a container from what is in it, where no crease does. Arrays are as in regrouping.py."""

import cv2
import numpy as np

from askfirst_core.outlines import hull_inset_m, inset_m
from moka_affordance import colors
from moka_affordance.openings import rim
from moka_affordance.regrouping import members_of, paint_of

_LEAST_PIXELS = 60
_WIDEST, _LONGEST = 0.55, 0.85  # Of the container's width and length. Anything larger is its lining.
_NARROWEST_M = 0.013
_INSET_M = 0.01
_BLUR_M = 0.002


def split_contents(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A compact patch of another colour, well inside a rim, is an object of its own."""
    labels = labels.copy()
    for label, where in members_of(labels).items():
        counts = np.bincount(words[where])
        own = colors.WORDS[counts.argmax()]
        others = [
            word
            for word in np.flatnonzero(counts >= _LEAST_PIXELS)
            if colors.WORDS[word] not in (own, "black") and {own, colors.WORDS[word]} not in colors.SHADES
        ]
        if not others:
            continue
        patches = [where[words[where] == word] for word in others]
        room = _size_m(points[where]) * (_WIDEST, _LONGEST)
        things = [
            _with_all_above(patch, where, points)
            for patch in patches
            if (size := _size_m(points[patch])).min() > _NARROWEST_M and (size < room).all()
        ]
        if not things or not (corners := rim(points[np.setdiff1d(where, np.concatenate(patches + things))])):
            continue
        for thing in sorted(things, key=len, reverse=True):
            if np.median(inset_m(corners, points[thing[::9]])) > _INSET_M:
                # What lies mostly within the outline of a larger one is another colour of it.
                under = np.bincount(labels[thing]).argmax()
                labels[thing] = labels.max() + 1 if under == label else under
    return labels


def _size_m(points: np.ndarray) -> np.ndarray:
    return np.sort(cv2.minAreaRect(points[:, :2].copy())[1])


def _with_all_above(patch: np.ndarray, where: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Its bands and blurred edges have other colours. Left with the container, they would hide the rim."""
    over = hull_inset_m(points[patch], points[where]) > -_BLUR_M
    return np.union1d(patch, where[over & (points[where, 2] > points[patch, 2].min())])


def return_lining(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Scraps of a container's floor cling to what stands on it. Their colour gives them away."""
    labels, members = labels.copy(), members_of(labels)
    paint = paint_of(members, words)
    for label, where in members.items():
        own = paint[label]
        for other, around in members.items():
            lining = paint[other]
            if lining == own or len(around) < 2 * len(where):
                continue
            if len(scraps := where[words[where] == lining]) < _LEAST_PIXELS / 6:
                continue
            body = points[where[words[where] == own], :2].copy()
            outline = cv2.convexHull(points[around[::5], :2].copy())[:, 0]
            if inset_m(outline, body.mean(axis=0)[None])[0] > _INSET_M:
                labels[scraps[inset_m(cv2.convexHull(body)[:, 0], points[scraps]) < 0]] = other
    return labels
