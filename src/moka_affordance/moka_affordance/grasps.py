"""Antipodal grasps from above."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import Gripper
from moka_affordance.measurement import Detection
from moka_affordance.plan_view import PlanView

_CELL_M = 0.001
_FRICTION_CONE_RAD = np.radians(22)
_CLEARANCE_M = 0.003
_KEYPOINT_RADIUS_M = 0.02  # Within this of the keypoint, balance decides.
_INSISTED_M = 0.045
_STRAY_POINTS = 2  # Depth cameras leave a few in the air at edges.
_SIGHT_COST_M = 0.012
_NEARLY_CONVEX = 0.88
_MAX_GRASPS = 8


@dataclass(frozen=True)
class Grasp:
    position_m: np.ndarray
    axis_rad: float  # Heading of the line along which the fingers close.
    width_m: float


def antipodal_grasps(
    item: Detection,
    near_m: np.ndarray,
    others_m: np.ndarray,
    gripper: Gripper,
    camera_m: np.ndarray,
    insist: bool = False,
) -> list[Grasp]:
    """Distinct grasps with room for the fingers; the squarest and nearest to a keypoint first.

    With `insist`, balance counts for little and no grasp is far from the keypoint.
    """
    box = item.box
    height = max(
        box.center_m[2], box.top_m - gripper.palm_m + 0.008, box.bottom_m + gripper.tip_m + _CLEARANCE_M
    )
    reached = item.points_m[item.points_m[:, 2] > min(height - gripper.tip_m, box.top_m - _CLEARANCE_M)]
    centers, axes, widths, skews = _opposed_pairs(reached, gripper, around=True)
    if not len(centers):
        centers, axes, widths, skews = _opposed_pairs(reached, gripper, around=False)
    if not len(centers):
        raise AskfirstError(
            Code.NOT_GRASPABLE,
            f"The {item.name} has no part that fits between the fingers.",
        )
    obstacles = np.vstack([reached, others_m[others_m[:, 2] > height - gripper.tip_m - _CLEARANCE_M]])
    obstacles = obstacles[box.outside_m(obstacles) < 0.12]
    from_keypoint, from_middle = (
        np.linalg.norm(centers - point[:2], axis=1) for point in (near_m, balance_point(item))
    )
    cost = np.maximum(from_keypoint - _KEYPOINT_RADIUS_M, 0) + 0.5 * from_middle + 0.05 * skews + 0.1 * widths
    # A rounded thing hides its far side, so only its width across the line of sight is sure.
    sight = np.subtract(box.center_m, camera_m)
    cost += (
        _SIGHT_COST_M
        * np.abs(np.cos(axes - np.arctan2(sight[1], sight[0])))
        * np.hypot(*sight[:2])
        / abs(sight[2])
    )
    order = np.argsort(cost + 2 * insist * from_keypoint)
    grasps: list[Grasp] = []
    for index in order[from_keypoint[order] < (_INSISTED_M if insist else np.inf)]:
        grasp = Grasp(np.array([*centers[index], height]), float(axes[index]), float(widths[index]))
        if not any(_alike(grasp, kept) for kept in grasps) and _has_room(grasp, obstacles, gripper):
            grasps.append(grasp)
            if len(grasps) == _MAX_GRASPS:
                break
    if not grasps:
        raise AskfirstError(Code.NOT_GRASPABLE, f"There is no room for the fingers around the {item.name}.")
    # Last, the same grasps with the pads only just spanning the middle, which lifts the palm over neighbours.
    raised_m = np.array([0, 0, 0.8 * gripper.tip_m])
    return grasps + [
        replace(g, position_m=g.position_m + raised_m) for g in grasps if height + gripper.tip_m < box.top_m
    ]


def balance_point(item: Detection) -> np.ndarray:
    """The middle of what it covers, as a stand-in for its centre of mass."""
    view = PlanView.around(item.points_m, 0.01, 0.003)
    covered = ndimage.binary_fill_holes(
        ndimage.binary_closing(view.heights_m(item.points_m, -np.inf) > -np.inf)
    )
    return view.positions_m()[covered].mean(axis=0) if covered.any() else np.array(item.box.center_m[:2])


def _opposed_pairs(points_m: np.ndarray, gripper: Gripper, around: bool) -> tuple[np.ndarray, ...]:
    """Centres, headings, widths and skews of chords that meet the outline squarely at both ends.

    `around` spans a container's opening; otherwise its wall is pinched.
    """
    view = PlanView.around(points_m, 0.02, _CELL_M)
    seen = (view.heights_m(points_m, -np.inf) > -np.inf).astype(np.uint8)
    solid = (
        cv2.morphologyEx(seen, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))) > 0
    )
    if around:
        solid, hull = ndimage.binary_fill_holes(solid), view.footprint(points_m)
        solid = hull if solid.sum() > _NEARLY_CONVEX * hull.sum() else solid  # A small notch is a shadow.
    inward = np.stack(
        [ndimage.gaussian_filter(solid.astype(np.float32), 4, order=order) for order in ((1, 0), (0, 1))], -1
    )
    inward /= np.linalg.norm(inward, axis=-1, keepdims=True) + 1e-9
    edge = np.argwhere(solid & ~ndimage.binary_erosion(solid))
    heading = inward[tuple(edge.T)]
    steps = np.arange(round((gripper.max_width_m - _CLEARANCE_M) / _CELL_M))
    rays = (
        np.rint(edge[:, None] + steps[:, None] * heading[:, None])
        .astype(int)
        .clip(0, np.subtract(view.shape, 1))
    )
    length = solid[rays[..., 0], rays[..., 1]].argmin(axis=1)  # 0 where the ray never leaves.
    far = rays[np.arange(len(edge)), length - 1]
    skew = np.arccos(np.clip(-(inward[tuple(far.T)] * heading).sum(axis=1), -1, 1))
    good = (length > 1) & (skew < _FRICTION_CONE_RAD)
    if around:
        # Opposite corners face each other too, but the object would twist out of such a grasp.
        backing = ndimage.gaussian_filter(solid.astype(np.float32), 4)
        good &= np.minimum(backing[tuple(edge.T)], backing[tuple(far.T)]) > 0.45
    centers = view.origin_m + _CELL_M * (edge + far) / 2
    return centers[good], np.arctan2(heading[good, 1], heading[good, 0]), length[good] * _CELL_M, skew[good]


def _alike(first: Grasp, second: Grasp) -> bool:
    near = np.linalg.norm(first.position_m - second.position_m) < 0.025
    return bool(near and abs(np.sin(first.axis_rad - second.axis_rad)) < np.sin(np.radians(25)))


def _has_room(grasp: Grasp, obstacles_m: np.ndarray, gripper: Gripper) -> bool:
    cos, sin = np.cos(grasp.axis_rad), np.sin(grasp.axis_rad)
    along, across = np.abs((obstacles_m[:, :2] - grasp.position_m[:2]) @ [[cos, -sin], [sin, cos]]).T
    inner = gripper.opening_m(grasp.width_m) / 2
    swept = (
        (along > inner) & (along < inner + gripper.finger_thickness_m) & (across < gripper.finger_width_m / 2)
    )
    return bool(swept.sum() <= _STRAY_POINTS)
