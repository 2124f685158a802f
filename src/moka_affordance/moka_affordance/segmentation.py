"""Splits what stands on the table into objects: at steps in depth, concave creases and changes of paint."""

import cv2
import numpy as np
import open3d as o3d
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
_CREASE_REACH_M = 0.007
_CREASE_DEPTH_M = 0.0035
_MIN_AREA_M2 = 1e-4
_TOUCH_M = 0.015
_MAX_GROWTH = 2500  # In link cost: one step of 50 mm, or a long way over a smooth surface.
_SOLID_M = 0.018  # A part thinner than this in some direction is a face or a handle, not an object.


def table_plane(points_m: np.ndarray, expected_height_m: float) -> np.ndarray:
    """(a, b, c, d) of the table among points (n, 3), with ax + by + cz + d the height above it."""
    near = points_m[np.abs(points_m[:, 2] - expected_height_m) < 0.05]
    if len(near) > 100:
        o3d.utility.random.seed(0)
        cloud = o3d.geometry.PointCloud(
            o3d.utility.Vector3dVector(near[:: max(1, len(near) // 3000)].astype(float))
        )
        plane = np.array(cloud.segment_plane(0.002, 3, 100)[0])
        plane *= np.sign(plane[2])
        middle = [*near[:, :2].mean(axis=0), expected_height_m, 1]
        if plane[2] > np.cos(np.radians(2)) and abs(plane @ middle) < 0.01:
            return plane
    raise AskfirstError(
        Code.BAD_FRAME,
        "The table is not where the robot's profile puts it; check the camera's pose and table_height_m.",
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
        raise AskfirstError(
            Code.BAD_FRAME, f"The frame shows more than {MAX_OBJECTS} objects; clear the table."
        )
    links = _neighbours(raised, points, frame.color[raised])
    labels = _grown(_split_by_paint(_grown(labels, links), points, words), links)
    labels = _join_fragments(labels, points, words)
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
    return np.logical_or.reduce(
        [shifted(down, right) + shifted(-down, -right) > limit for down, right in steps]
    )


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
    """Whether, seen from above, it is a sliver: a wall or a handle, but not a container's whole rim."""
    view = PlanView.around(points, 0.01, 0.003)
    covered = ndimage.binary_closing(view.heights_m(points, -np.inf) > -np.inf)
    thickness_m = (2 * ndimage.distance_transform_edt(covered).max() - 1) * view.cell_m
    return thickness_m < _SOLID_M and not rim(points)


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
    """A thin part belongs to a larger part of the same colour that it touches."""
    labels = labels.copy()
    members = _members(labels)
    paint = {label: np.bincount(words[where]).argmax() for label, where in members.items()}
    for label in sorted(members, key=lambda label: len(members[label])):
        own = labels == label
        alike = np.isin(
            labels, [other for other in members if other != label and paint[other] == paint[label]]
        )
        if alike.any() and _thin(points[own]):
            distance, nearest = KDTree(points[alike]).query(points[own], distance_upper_bound=_TOUCH_M)
            if np.isfinite(distance).any():
                labels[own] = np.bincount(labels[alike][nearest[np.isfinite(distance)]]).argmax()
    return labels
