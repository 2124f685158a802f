"""Polygons seen from above, such as a container's rim."""

import cv2
import numpy as np
from numpy.typing import ArrayLike


def polygon(corners_m: ArrayLike) -> np.ndarray:
    """Corners (n, 2 or 3) in the form that OpenCV takes."""
    return np.array(corners_m, np.float32)[:, :2].copy()


def inset_m(corners_m: ArrayLike, points_m: ArrayLike) -> np.ndarray:
    """How far inside the polygon each of the points (n, 2 or 3) is; negative outside."""
    outline = polygon(corners_m)
    return np.array([cv2.pointPolygonTest(outline, xy, True) for xy in np.asarray(points_m)[:, :2].tolist()])
