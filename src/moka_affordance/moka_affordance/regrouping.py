"""Splits parts that a cut along creases left whole, where their paint shows two objects.

Labels, points and colour words are flat arrays with one entry for each raised pixel.
"""

import cv2
import numpy as np
from scipy import ndimage

from moka_affordance.colors import WORDS
from moka_affordance.openings import rim

_BAND_M = 0.031
SOLID_M = 0.018  # A part thinner than this is a face or a handle, not an object.


def members_of(labels: np.ndarray) -> dict[int, np.ndarray]:
    return {int(label): where for label, (where,) in ndimage.value_indices(labels, ignore_value=0).items()}


def paint_of(members: dict[int, np.ndarray], words: np.ndarray) -> dict[int, int]:
    """The commonest colour word of each label."""
    return {label: int(np.bincount(words[where]).argmax()) for label, where in members.items()}


def _tall(points: np.ndarray) -> bool:
    """Whether it has sides, unlike a lid or a sticker, and is wider than a band on a pen or a battery."""
    heights = np.sort(points[:, 2])[len(points) // 16 : len(points) - len(points) // 50]  # Less strays.
    broad = len(points) > 30 and max(cv2.minAreaRect(points[:, :2].copy())[1]) > _BAND_M
    return broad and heights[-1] - heights[0] > SOLID_M and np.diff(heights).max() < SOLID_M / 2


def split_by_paint(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Plain objects stacked or side by side with flush faces have no crease, only different colours.

    Pixels of neither colour are left unlabelled.
    """
    labels = labels.copy()
    unshaded = np.where(words == WORDS.index("gray"), WORDS.index("white"), words)  # White's shade is gray.
    for where in members_of(labels).values():
        solids = _solids(where, points, words)
        if not solids and (unshaded[where] != words[where]).any():
            solids = _solids(where, points, unshaded)
        if solids:
            first = labels.max() + 1
            labels[where] = 0
            for number, patch in enumerate(solids, first):
                labels[patch] = number
    return labels


def _solids(where: np.ndarray, points: np.ndarray, words: np.ndarray) -> list[np.ndarray]:
    """The pixels of each object in one part; none if it is one object."""
    patches = [where[words[where] == word] for word in np.unique(words[where])]
    patches = [patch for patch in patches if len(patch) > 0.05 * len(where)]
    solids: list[np.ndarray] = []
    tops: list[np.ndarray] = []
    for patch in patches:
        (solids if _tall(points[patch]) and not _face(points[patch], points[where]) else tops).append(patch)
    solids += [top for top in tops if any(_behind(points[top], points[s]) for s in solids)]
    if len(solids) < 2 or rim(points[where]):  # A container's shaded inside is not another object.
        return []
    sides = where[points[where, 2] < points[where, 2].max() - SOLID_M / 3]
    plain = np.isin(sides, np.concatenate(solids)).mean() > 0.85
    return solids if plain and _apart([points[patch] for patch in solids]) else []


def _face(patch: np.ndarray, whole: np.ndarray) -> bool:
    """Whether it is a side in shade. An object that reached as high as the whole would show a top."""
    thin = min(cv2.minAreaRect(patch[:, :2].copy())[1]) < SOLID_M / 2
    return bool(thin and patch[:, 2].max() > whole[:, 2].max() - SOLID_M / 2)


def _behind(top: np.ndarray, solid: np.ndarray) -> bool:
    """Whether it is the top of a neighbour whose sides the solid hides, and not the solid's lid."""
    outlines = [cv2.convexHull(1000 * cloud[:, :2].astype(np.float32)) for cloud in (top, solid)]
    narrowest_m = min(min(cv2.minAreaRect(outline)[1]) for outline in outlines) / 1000
    return narrowest_m > _BAND_M and cv2.intersectConvexConvex(*outlines)[0] < 0.15 * cv2.contourArea(
        outlines[0]
    )


def _apart(clouds: list[np.ndarray]) -> bool:
    """Whether each pair of clouds lies on either side of some plane, unlike print on one object."""
    for number, first in enumerate(clouds):
        for second in clouds[:number]:
            offset = second.mean(axis=0) - first.mean(axis=0)
            ways = np.array([[0, 0, np.sign(offset[2])], [*offset[:2] / (np.hypot(*offset[:2]) + 1e-9), 0]])
            if (
                np.quantile(first @ ways.T, 0.97, axis=0) > np.quantile(second @ ways.T, 0.03, axis=0) + 0.003
            ).all():
                return False
    return True
