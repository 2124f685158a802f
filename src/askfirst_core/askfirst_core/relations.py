"""Where one perceived object is with respect to another."""

import numpy as np

from askfirst_core.scene import Box, SceneObject

SIZE_SLACK_M = 0.025
_CONTACT_M = 0.012


def rests_on(item: SceneObject, below: SceneObject) -> bool:
    """Whether it stands on a solid object or in a hollow one."""
    if item.id == below.id or not (item.box and below.box):
        return False
    if below.box.outside_m(np.array(item.box.center_m)) > 0:
        return False
    if below.hollow:
        return min(item.box.size_m[:2]) < min(below.box.size_m[:2]) and item.box.top_m > below.box.bottom_m
    return abs(item.box.bottom_m - below.box.top_m) < _CONTACT_M


def no_larger(box: Box, longest_m: float) -> bool:
    """Whether it could be a thing of that length, turned. On a bowl's slope, its box reaches the floor."""
    return max(box.size_m[:2]) < longest_m + SIZE_SLACK_M and box.size_m[2] < longest_m + 2 * SIZE_SLACK_M
