"""Splits what stands on the table into objects: at steps in depth, concave creases and changes of paint."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.polynomial.polynomial import polyvander, polyvander2d
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from askfirst_core.errors import AskfirstError, Code
from moka_affordance import colors
from moka_affordance.frames import Frame
from moka_affordance.measurement import rim
from moka_affordance.plan_view import PlanView

MAX_OBJECTS = 60
_MIN_HEIGHT_M = 0.0055
_NEAR_TABLE_M = 0.015
_CLEAN_M = 0.0003
_CREASE_DEPTH_M = 0.0035
_TOUCH_M = 0.015
_MAX_GROWTH = 2500  # In link cost: one step of 50 mm, or a long way over a smooth surface.
_SOLID_M = 0.018  # A part thinner than this in some direction is a face or a handle, not an object.


class _Scales(NamedTuple):
    reach_m: float  # Half the chord that a crease is measured against.
    min_area_m2: float
    smoothing_m: float


_CLEAN, _NOISY = _Scales(0.007, 1e-4, 0.0), _Scales(0.012, 3e-4, 0.008)


def segment(frame: Frame, plane: np.ndarray, considered: np.ndarray) -> np.ndarray:
    """A label image: 0 is background, and objects count from 1.

    Every threshold rises with the noise that the bare table shows, so no camera needs settings of its own.
    """
    points = frame.points_m
    height_m = points @ plane[:3].astype(np.float32) + np.float32(plane[3])
    table = considered & (np.abs(height_m) < _NEAR_TABLE_M)
    height_m -= _warp_m(height_m, table)
    noise_m = 1.5 * float(np.median(np.abs(height_m[table][::7]))) if table.any() else 0.0
    raised = considered & (height_m > np.clip(4 * noise_m, _MIN_HEIGHT_M, _NEAR_TABLE_M))
    if not raised.any():
        return np.zeros(raised.shape, np.int32)
    pixel_m = float(np.median(frame.depth_m[raised])) / frame.intrinsics.fx
    sensor = _NOISY if noise_m > _CLEAN_M else _CLEAN
    min_pixels = sensor.min_area_m2 / pixel_m**2
    sag_m = _sag_m(frame, max(1, round(sensor.reach_m / pixel_m)), sensor.smoothing_m)
    roughness_m = np.quantile(sag_m[table][::7], 0.9) if table.any() else 0.0
    smooth = raised & (sag_m < max(_CREASE_DEPTH_M, roughness_m))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(smooth.astype(np.uint8), connectivity=4)
    parts[(stats[:, cv2.CC_STAT_AREA] < min_pixels)[parts]] = 0

    # From here on, work on the raised pixels alone.
    labels, points, words = parts[raised], points[raised], colors.classify(frame.color[raised])
    if len(np.unique(labels)) > 4 * MAX_OBJECTS:
        raise AskfirstError(
            Code.BAD_FRAME, f"The frame shows more than {MAX_OBJECTS} objects; clear the table."
        )
    links = _neighbours(raised, points, frame.color[raised])
    labels = _grown(_split_by_paint(_grown(labels, links), points, words), links)
    labels = _join_fragments(labels, points, words)
    image = np.zeros(raised.shape, np.int32)
    image[raised] = labels
    return renumbered(image)


def renumbered(labels: np.ndarray) -> np.ndarray:
    """Without gaps in the numbering."""
    used = np.bincount(labels.ravel()) > 0
    used[0] = False
    return (np.cumsum(used) * used).astype(np.int32)[labels]


def _warp_m(height_m: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Stereo cameras bend a flat table by a centimetre or so. This is that bend, as a polynomial."""
    v, u = (np.linspace(-1, 1, size, dtype=np.float32) for size in table.shape)
    rows, columns = (index[:: max(1, len(index) // 2000)] for index in np.nonzero(table))
    if len(rows) < 200:
        return np.zeros_like(height_m)
    terms, heights = polyvander2d(v[rows], u[columns], [2, 2]), height_m[rows, columns]
    error = heights
    for _ in range(3):  # The feet of objects are among the samples, and must not pull the fit.
        kept = np.abs(error) <= 3 * np.median(np.abs(error))
        coefficients = np.linalg.lstsq(terms[kept], heights[kept], rcond=None)[0]
        error = heights - terms @ coefficients
    warp = polyvander(v, 2) @ coefficients.reshape(3, 3).astype(np.float32) @ polyvander(u, 2).T
    return warp.clip(-_NEAR_TABLE_M, _NEAR_TABLE_M)


def _sag_m(frame: Frame, reach: int, smoothing_m: float) -> np.ndarray:
    """How far each pixel lies behind a chord between two neighbours. Inverse depth is linear over a plane."""
    depth = np.where(frame.valid, frame.depth_m, 0).astype(np.float32)
    if smoothing_m:
        depth = cv2.bilateralFilter(depth, 5, smoothing_m, 2)
    depth[~frame.valid] = np.nan
    inverse = np.pad(1 / depth, reach, constant_values=np.nan)
    height, width = depth.shape

    def shifted(down: int, right: int) -> np.ndarray:
        return inverse[reach + down : reach + down + height, reach + right : reach + right + width]

    slant = max(1, round(reach * 0.7))
    steps = ((reach, 0), (0, reach), (slant, slant), (slant, -slant))
    nearest = np.fmax.reduce([shifted(down, right) + shifted(-down, -right) for down, right in steps])
    return np.nan_to_num(depth - 2 / nearest)


def _neighbours(raised: np.ndarray, points: np.ndarray, rgb: np.ndarray) -> coo_array:
    """Links between adjacent raised pixels, dear where the surface steps or its colour changes."""
    index = np.cumsum(raised).reshape(raised.shape) - 1
    across, down = raised[:, :-1] & raised[:, 1:], raised[:-1] & raised[1:]
    first = np.concatenate([index[:, :-1][across], index[:-1][down]])
    second = np.concatenate([index[:, 1:][across], index[1:][down]])
    step_mm = 1000 * np.linalg.norm(points[first] - points[second], axis=1)
    change = np.abs(rgb[first].astype(np.int16) - rgb[second]).max(axis=1)
    return coo_array((step_mm**2 + (change / 8) ** 2 + 1, (first, second)), shape=(len(points),) * 2)


def _grown(labels: np.ndarray, links: coo_array) -> np.ndarray:
    """Unlabelled pixels take the label that is cheapest to reach along the surface."""
    open_ = (labels[links.row] == 0) | (labels[links.col] == 0)
    ends = links.row[open_], links.col[open_]
    seeds = np.unique(np.concatenate(ends))
    if not (seeds := seeds[labels[seeds] > 0]).size:
        return labels
    graph = coo_array((links.data[open_], ends), shape=links.shape)
    _, _, source = dijkstra(graph, False, seeds, return_predecessors=True, limit=_MAX_GROWTH, min_only=True)
    return np.where(source >= 0, labels[source.clip(0)], labels)


def _members(labels: np.ndarray) -> dict[int, np.ndarray]:
    return {int(label): where for label, (where,) in ndimage.value_indices(labels, ignore_value=0).items()}


def _tall(points: np.ndarray) -> bool:
    """Whether it has sides, unlike a lid or a sticker."""
    heights = np.sort(points[:, 2])[len(points) // 16 :]
    return len(points) > 30 and heights[-1] - heights[0] > _SOLID_M and np.diff(heights).max() < _SOLID_M / 2


def _thin(points: np.ndarray) -> bool:
    """Whether, seen from above, it is a sliver: a wall or a handle."""
    view = PlanView.around(points, 0.01, 0.003)
    covered = ndimage.binary_closing(view.heights_m(points, -np.inf) > -np.inf)
    thickness_m = (2 * ndimage.distance_transform_edt(covered).max() - 1) * view.cell_m
    return thickness_m < _SOLID_M


def _split_by_paint(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Plain objects stacked or side by side with flush faces have no crease, only different colours."""
    labels = labels.copy()
    for where in _members(labels).values():
        patches = [where[words[where] == word] for word in np.unique(words[where])]
        solids = [patch for patch in patches if len(patch) > 0.05 * len(where) and _tall(points[patch])]
        if len(solids) < 2 or rim(points[where]):  # A container's shaded inside is not another object.
            continue
        sides = where[points[where, 2] < points[where, 2].max() - _SOLID_M / 3]
        if np.isin(sides, np.concatenate(solids)).mean() > 0.85 and _apart([points[s] for s in solids]):
            first = labels.max() + 1
            labels[where] = 0
            for number, patch in enumerate(solids, first):
                labels[patch] = number
    return labels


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


def _join_fragments(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A part joins one of its colour that it touches if it is a sliver, or if they make one container."""
    labels = labels.copy()
    members = _members(labels)
    paint = {label: np.bincount(words[where]).argmax() for label, where in members.items()}
    for label in sorted(members, key=lambda label: len(members[label])):
        own = labels == label
        shaded = paint[label] == colors.WORDS.index("black")  # In shadow, anything is black.
        alike = np.isin(labels, [other for other in members if shaded or paint[other] == paint[label]]) & ~own
        if not alike.any() or rim(points[own]):
            continue
        distance, nearest = KDTree(points[alike]).query(points[own], distance_upper_bound=_TOUCH_M)
        if np.isfinite(distance).any():
            neighbour = np.bincount(labels[alike][nearest[np.isfinite(distance)]]).argmax()
            other = labels == neighbour
            if _thin(points[own]) or (rim(points[own | other]) and not rim(points[other])):
                labels[own] = neighbour
    return labels
