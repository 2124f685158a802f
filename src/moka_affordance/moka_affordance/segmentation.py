"""Splits what stands on the table into objects: at steps in depth, concave creases and changes of paint."""

import cv2
import numpy as np
import open3d as o3d
from scipy import ndimage
from scipy.spatial import KDTree

from askfirst_core.errors import AskfirstError, Code
from moka_affordance import colors
from moka_affordance.frames import Frame

MAX_OBJECTS = 60
_MIN_HEIGHT_M = 0.0055
_CREASE_REACH_M = 0.007
_CREASE_DEPTH_M = 0.0035
_MIN_AREA_M2 = 1e-4
_TOUCH_M = 0.015
_SOLID_M = 0.018  # A part thinner than this in some direction is a face or a handle, not an object.


def table_plane(points_m: np.ndarray, expected_height_m: float) -> np.ndarray:
    """(a, b, c, d) of the table among points (n, 3), with ax + by + cz + d the height above it."""
    near = points_m[np.abs(points_m[:, 2] - expected_height_m) < 0.05]
    if len(near) > 100:
        o3d.utility.random.seed(0)
        cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(near[:: max(1, len(near) // 3000)].astype(float)))
        plane = np.array(cloud.segment_plane(0.002, 3, 100)[0])
        plane *= np.sign(plane[2])
        middle = [*near[:, :2].mean(axis=0), expected_height_m, 1]
        if plane[2] > np.cos(np.radians(2)) and abs(plane @ middle) < 0.01:
            return plane
    raise AskfirstError(
        Code.BAD_FRAME, "The table is not where the robot's profile puts it; check the camera's pose and table_height_m."
    )


def segment(frame: Frame, plane: np.ndarray, considered: np.ndarray) -> np.ndarray:
    """A label image: 0 is background, and objects count from 1."""
    points = frame.points_m
    raised = considered & (points @ plane[:3].astype(np.float32) + plane[3] > _MIN_HEIGHT_M)
    if not raised.any():
        return np.zeros(raised.shape, np.int32)
    pixel_m = float(np.median(frame.depth_m[raised])) / frame.intrinsics.fx
    min_pixels = _MIN_AREA_M2 / pixel_m**2
    smooth = raised & ~_creases(frame, max(1, round(_CREASE_REACH_M / pixel_m)))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(smooth.astype(np.uint8), connectivity=4)
    parts[(stats[:, cv2.CC_STAT_AREA] < min_pixels)[parts]] = 0

    # From here on, work on the raised pixels alone.
    labels, points, words = parts[raised], points[raised], colors.classify(frame.color[raised])
    if len(np.unique(labels)) > 4 * MAX_OBJECTS:
        raise AskfirstError(Code.BAD_FRAME, f"The frame shows more than {MAX_OBJECTS} objects; clear the table.")
    labels = _join_fragments(_split_by_paint(_grown(labels, points), points, words), points, words)
    image = np.zeros(raised.shape, np.int32)
    image[raised] = np.unique(np.append(labels, 0), return_inverse=True)[1][:-1]
    return image


def _creases(frame: Frame, reach: int) -> np.ndarray:
    """Pixels that lie behind the chord between two neighbours. Inverse depth is linear over a plane."""
    depth = np.where(frame.valid, frame.depth_m, np.nan).astype(np.float32)
    inverse = np.pad(1 / depth, reach, constant_values=np.nan)
    height, width = depth.shape

    def shifted(down: int, right: int) -> np.ndarray:
        return inverse[reach + down : reach + down + height, reach + right : reach + right + width]

    limit = 2 / (depth - _CREASE_DEPTH_M)
    slant = max(1, round(reach * 0.7))
    steps = ((reach, 0), (0, reach), (slant, slant), (slant, -slant))
    return np.logical_or.reduce([shifted(down, right) + shifted(-down, -right) > limit for down, right in steps])


def _grown(labels: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Unlabelled points take the label of the nearest labelled one that they touch."""
    known = labels > 0
    _, nearest = KDTree(points[known]).query(points[~known], distance_upper_bound=2 * _TOUCH_M)
    grown = labels.copy()
    grown[~known] = np.append(labels[known], 0)[nearest]
    return grown


def _members(labels: np.ndarray) -> dict[int, np.ndarray]:
    return {int(label): where for label, (where,) in ndimage.value_indices(labels, ignore_value=0).items()}


def _solid(points: np.ndarray) -> bool:
    if len(points) < 30:
        return False
    low, high = np.quantile(points[:, 2], [0.02, 0.98])
    return bool(min(high - low, *cv2.minAreaRect(points[:, :2].copy())[1]) > _SOLID_M)


def _split_by_paint(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Plain objects stacked or side by side with flush faces have no crease, only different colours."""
    labels = labels.copy()
    for where in _members(labels).values():
        patches = [where[words[where] == word] for word in np.unique(words[where])]
        solids = [patch for patch in patches if len(patch) > 0.1 * len(where) and _solid(points[patch])]
        if len(solids) > 1 and sum(map(len, solids)) > 0.9 * len(where) and _apart([points[s] for s in solids]):
            own = np.zeros_like(labels)
            for number, patch in enumerate(solids, labels.max() + 1):
                own[patch] = number
            labels[where] = _grown(own[where], points[where])
    return labels


def _apart(clouds: list[np.ndarray]) -> bool:
    """Whether each pair of clouds lies on either side of some plane, unlike print on one object."""
    for number, first in enumerate(clouds):
        for second in clouds[:number]:
            offset = second.mean(axis=0) - first.mean(axis=0)
            ways = np.array([[0, 0, np.sign(offset[2])], [*offset[:2] / (np.hypot(*offset[:2]) + 1e-9), 0]])
            if (np.quantile(first @ ways.T, 0.97, axis=0) > np.quantile(second @ ways.T, 0.03, axis=0) + 0.003).all():
                return False
    return True


def _join_fragments(labels: np.ndarray, points: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A thin part belongs to a larger part of the same colour that it touches."""
    labels = labels.copy()
    members = _members(labels)
    paint = {label: np.bincount(words[where]).argmax() for label, where in members.items()}
    for label in sorted(members, key=lambda label: len(members[label])):
        own = labels == label
        alike = np.isin(labels, [other for other in members if other != label and paint[other] == paint[label]])
        if alike.any() and not _solid(points[own]):
            distance, nearest = KDTree(points[alike]).query(points[own], distance_upper_bound=_TOUCH_M)
            if np.isfinite(distance).any():
                labels[own] = np.bincount(labels[alike][nearest[np.isfinite(distance)]]).argmax()
    return labels
