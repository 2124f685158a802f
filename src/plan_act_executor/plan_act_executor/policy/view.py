"""The policy's observation: the camera's colour and depth, seen from straight above."""

from collections.abc import Iterable

import numpy as np

from askfirst_core.robot import RobotProfile

CELL_M = 0.005
HEIGHT_UNIT_M = 0.05
STRIDE = 8  # The network halves the view three times.
_TALLEST_M = 0.25  # What is higher is the arm.


def top_view(
    color: np.ndarray,
    depth_m: np.ndarray,
    intrinsics: Iterable[float],
    base_from_camera: np.ndarray,
    robot: RobotProfile,
) -> np.ndarray:
    """Red, green, blue and height over the workspace, as (rows along x, columns along y, 4).

    Where the camera saw nothing, all are 0.
    """
    fx, fy, cx, cy = intrinsics
    v, u = np.nonzero(np.isfinite(depth_m) & (depth_m > 0))
    rays = np.column_stack([(u - cx) / fx, (v - cy) / fy, np.ones(len(u))])
    points = rays * depth_m[v, u, None] @ base_from_camera[:3, :3].T + base_from_camera[:3, 3]
    cells, heights_m = (
        np.rint(to_cells(points[:, :2], robot)).astype(int),
        points[:, 2] - robot.table_height_m,
    )
    size = STRIDE * np.ceil(to_cells(np.array(robot.workspace.max[:2]), robot) / STRIDE).astype(int)
    inside = ((cells >= 0) & (cells < size)).all(axis=1) & (np.abs(heights_m) < _TALLEST_M)
    order = np.flatnonzero(inside)[
        heights_m[inside].argsort()
    ]  # The highest point of a cell is written last.
    view = np.zeros((*size, 4), np.float32)
    view[tuple(cells[order].T)] = np.column_stack(
        [color[v[order], u[order]] / 255, heights_m[order].clip(0) / HEIGHT_UNIT_M]
    )
    return view


def to_cells(xy_m: np.ndarray, robot: RobotProfile) -> np.ndarray:
    return (xy_m - robot.workspace.min[:2]) / CELL_M


def to_metres(cells: np.ndarray, robot: RobotProfile) -> np.ndarray:
    return cells * CELL_M + robot.workspace.min[:2]
