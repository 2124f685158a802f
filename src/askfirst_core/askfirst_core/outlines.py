"""Polygons seen from above, such as a container's rim."""

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull


def polygon(corners_m: ArrayLike) -> np.ndarray:
    """Corners (n, 2 or 3) in the form that OpenCV takes."""
    return np.array(corners_m, np.float32)[:, :2].copy()


def inset_m(corners_m: ArrayLike, points_m: ArrayLike) -> np.ndarray:
    """How far inside the polygon each of the points (n, 2 or 3) is; negative outside."""
    outline = polygon(corners_m)
    return np.array([cv2.pointPolygonTest(outline, xy, True) for xy in np.asarray(points_m)[:, :2].tolist()])


def hull_inset_m(spanning_m: ArrayLike, points_m: np.ndarray) -> np.ndarray:
    """Like `inset_m` for the convex hull of `spanning_m`, and fast enough for every pixel."""
    edges = ConvexHull(np.asarray(spanning_m)[:, :2]).equations
    return -(points_m[:, :2] @ edges[:, :2].T + edges[:, 2]).max(axis=1)
