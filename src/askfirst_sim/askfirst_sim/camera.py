"""The simulated RGB-D camera: across the table from the arm, looking down."""

import numpy as np
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

FRAME = "camera_color_optical_frame"
WIDTH, HEIGHT = 800, 600
FIELD_OF_VIEW_RAD = 1.05
POSITION_M = (0.95, 0.0, 0.98)
RPY_RAD = (0.0, 1.03, np.pi)


def intrinsics() -> tuple[float, float, float, float]:
    """fx, fy, cx, cy, with pixel centres at whole numbers."""
    focal = float(WIDTH / 2 / np.tan(FIELD_OF_VIEW_RAD / 2))
    return focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2


def base_from_camera() -> np.ndarray:
    """Of the optical frame, which looks along z; a Gazebo camera looks along x."""
    return compose(POSITION_M, euler2mat(*RPY_RAD) @ euler2mat(-np.pi / 2, 0, -np.pi / 2), np.ones(3))
