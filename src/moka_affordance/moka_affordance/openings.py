"""Finds the opening of a container among an object's points."""

import cv2
import numpy as np
from scipy import ndimage

from askfirst_core.outlines import hull_inset_m
from askfirst_core.scene import Vector
from moka_affordance.plan_view import PlanView

RIM_BAND_M = 0.008
_MIN_OPENING_M = 0.03
_RIM_CORNERS = 12
_CELL_M = 0.003
_WALL_M = 0.006
_MIN_DEPTH_M = 0.018
_MIN_WALLED = 0.72  # Of a basin's outline. The bay of a bent or L-shaped solid has less.
_MIN_LIDDED_M = 0.09  # Smaller things have no room for both an opening and a lid.


def opening(points: np.ndarray) -> tuple[Vector, ...]:
    """Corners of the rim, counter-clockwise; empty for a solid."""
    return rim(points) or _below_the_top(points)


def rim(points: np.ndarray) -> tuple[Vector, ...]:
    """The outline of the highest points, if they form a ring around something lower. Part may be hidden."""
    top_m = float(np.quantile(points[:, 2], 0.985))
    highest = points[points[:, 2] > top_m - RIM_BAND_M, :2].copy()
    center, size, angle_deg = cv2.minAreaRect(highest)
    if min(size) < _MIN_OPENING_M + _WALL_M:
        return ()
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    offsets = (highest - center) @ [[cos, -sin], [sin, cos]] / size
    sectors = np.unique(np.floor(np.arctan2(*offsets.T) * 8 / np.pi))
    if len(sectors) < 12 or np.quantile(np.hypot(*offsets.T), 0.02) < 0.25:
        return ()
    # A flat top whose middle is hidden makes a ring too, but a broad one with nothing lower inside.
    corners = _corners(highest, top_m)
    inset_m, high = hull_inset_m(corners, points), points[:, 2] > top_m - RIM_BAND_M
    thin = np.quantile(inset_m[high], 0.9) < 1.5 * _WALL_M
    return corners if thin or np.mean(~high & (inset_m > _WALL_M)) > 0.05 else ()


def _below_the_top(points: np.ndarray) -> tuple[Vector, ...]:
    """A walled basin beside something taller, such as a lid or a cabinet, which may hide some wall."""
    if np.ptp(points[:, :2], axis=0).max() < _MIN_LIDDED_M:
        return ()
    view = PlanView.around(points, 4 * _CELL_M, _CELL_M)
    floor_m = float(points[:, 2].min())
    heights = ndimage.grey_closing(view.heights_m(points, floor_m), 3)
    positions, low = view.positions_m(), heights < heights.max() - RIM_BAND_M - _MIN_DEPTH_M
    if 2 * view.distance_m(~(view.footprint(points) & low)).max() < _MIN_OPENING_M:
        return ()
    for level in np.arange(heights.max() - RIM_BAND_M, floor_m + _MIN_DEPTH_M, -0.01):
        walls = ndimage.binary_dilation(heights > level)
        basins, count = ndimage.label(view.footprint(positions[heights > level]) & ~walls)
        if count:
            basin = basins == np.bincount(basins[basins > 0]).argmax()
            walled = walls[ndimage.binary_dilation(basin) & ~basin].mean() > _MIN_WALLED
            deep = np.median(heights[basin]) < level - _MIN_DEPTH_M
            if walled and deep and 2 * view.distance_m(~basin).max() > _MIN_OPENING_M:
                outer = (view.distance_m(basin) <= _WALL_M + _CELL_M) & walls
                top_m = float(np.quantile(heights[outer & (heights > level)], 0.35))
                # With nothing taller beside it, this is a flat top that another object partly hides.
                lower = top_m < np.quantile(points[:, 2], 0.95) - 0.75 * RIM_BAND_M
                return _corners(positions[outer].astype(np.float32), top_m) if lower else ()
    return ()


def _corners(outline_m: np.ndarray, height_m: float) -> tuple[Vector, ...]:
    hull = cv2.convexHull(outline_m)[:, 0]
    angles = np.linspace(0, 2 * np.pi, 2 * _RIM_CORNERS, endpoint=False)
    corners = hull[np.unique((hull @ [np.cos(angles), np.sin(angles)]).argmax(axis=0))]
    corners = cv2.approxPolyDP(corners * 1000, 1.5, True)[:, 0] / 1000
    return tuple((float(x), float(y), height_m) for x, y in corners)
