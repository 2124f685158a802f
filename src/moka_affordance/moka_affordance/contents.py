"""Tells a container from what is in it, where no crease does. Arrays are as in regrouping.py."""

import cv2
import numpy as np

from askfirst_core.outlines import inset_m, polygon
from moka_affordance import colors
from moka_affordance.openings import rim
from moka_affordance.regrouping import members_of, paint_of

_LEAST_PIXELS = 60
_WIDEST, _LONGEST = 0.55, 0.85  # Of the container's width and length. Anything larger is its lining.
_NARROWEST_M = 0.013
_INSET_M = 0.01


def split_contents(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A compact patch of another colour, well inside a rim, is an object of its own."""
    labels = labels.copy()
    for where in members_of(labels).values():
        counts = np.bincount(words[where])
        own = colors.WORDS[counts.argmax()]
        others = [
            word
            for word in np.flatnonzero(counts >= _LEAST_PIXELS)
            if colors.WORDS[word] not in (own, "black") and {own, colors.WORDS[word]} not in colors.SHADES
        ]
        if not others or not (corners := rim(points[where[~np.isin(words[where], others)]])):
            continue
        outline = polygon(corners)
        for word in others:
            patch = where[words[where] == word]
            size = cv2.minAreaRect(points[patch, :2].copy())[1]
            room = np.sort(cv2.minAreaRect(outline)[1])
            compact = min(size) > _NARROWEST_M and (np.sort(size) < room * (_WIDEST, _LONGEST)).all()
            if compact and np.median(inset_m(outline, points[patch[::9]])) > _INSET_M:
                labels[patch] = labels.max() + 1
    return labels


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
