"""Collision shapes for perceived objects."""

from collections.abc import Iterable

import numpy as np

from askfirst_core.scene import Box, SceneObject
from plan_act_executor.motion import Held

_WALL_M = 0.006


def obstacles(objects: Iterable[SceneObject]) -> tuple[Box, ...]:
    """A box for a solid object; for a hollow one, a wall under each edge of its rim."""
    boxes = []
    for item in objects:
        if item.box and item.rim_m:
            corners = np.array(item.rim_m)[:, :2]
            for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
                length, yaw = float(np.linalg.norm(end - start)), float(np.arctan2(*(end - start)[::-1]))
                x, y = (start + end) / 2 + _WALL_M / 2 * np.array([-np.sin(yaw), np.cos(yaw)])
                boxes.append(Box((x, y, item.box.center_m[2]), (length, _WALL_M, item.box.size_m[2]), yaw))
        elif item.box:
            boxes.append(item.box)
    return tuple(boxes)


def held(box: Box, base_from_tool: np.ndarray, in_contact: bool) -> Held:
    """A grasped box. Going straight up or down it touches what it stands on, so only its core counts."""
    length, width, height = box.size_m
    size = (0.7 * length, 0.7 * width, max(0.002, height - 0.012)) if in_contact else box.size_m
    return Held(size, np.linalg.inv(base_from_tool) @ box.base_from_box)
