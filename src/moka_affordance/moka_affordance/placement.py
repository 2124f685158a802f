"""Where to set an object down."""

import cv2
import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.relations import rests_on
from askfirst_core.robot import RobotProfile
from askfirst_core.skills import Placement
from moka_affordance.measurement import FLOOR_M, Detection
from moka_affordance.plan_view import PlanView

_CELL_M = 0.003
_WALL_M = 0.005
_BESIDE_GAP_M = 0.03
_ROOM_M = 0.03  # Enough clearance for the fingers; more is no better.
_SPACING_M = 0.025
_MAX_SPOTS = 5


def spots(
    placement: Placement,
    item: Detection,
    target: Detection | None,
    others: list[Detection],
    robot: RobotProfile,
) -> list[np.ndarray]:
    """Positions for the middle of the item's underside, best first. `others` includes the target."""
    reach_m = float(np.linalg.norm(item.points_m[:, :2] - item.box.center_m[:2], axis=1).max())
    found = _free_spots(placement, item, reach_m, target, others, robot)
    if not found and target and target.rim_m and placement != "beside":
        found = _snug_spots(item, target, others, robot)
    if not found:
        where = f"{placement} the {target.described().name}" if target else "in the delivery zone"
        raise AskfirstError(
            Code.NO_ROOM, f"There is no room within reach for the {item.described().name} {where}."
        )
    return found


def _snug_spots(
    item: Detection, target: Detection, others: list[Detection], robot: RobotProfile
) -> list[np.ndarray]:
    """In a container, corners may brush the wall, and what is too long to go in lies across the rim."""
    width_m, length_m = sorted(item.box.size_m[:2])
    if length_m < 1.5 * width_m:
        return _free_spots("in", item, length_m / 2, target, others, robot)
    found = _free_spots("in", item, width_m / 2, target, others, robot)
    return [np.array([*spot[:2], target.box.top_m]) for spot in found[:1]]


def _free_spots(
    placement: Placement,
    item: Detection,
    radius: float,
    target: Detection | None,
    others: list[Detection],
    robot: RobotProfile,
) -> list[np.ndarray]:
    """Where a disc of the radius is clear of everything."""
    zone = robot.delivery_zone
    view = PlanView.around(
        target.points_m if target else np.array([zone.min, zone.max]), radius + 0.12, _CELL_M
    )
    positions = view.positions_m()
    level = robot.table_height_m
    if target is None:
        allowed = zone.contains(positions)
        cost = 0.2 * np.linalg.norm(positions - np.add(zone.min, zone.max)[:2] / 2, axis=-1)
    elif placement == "beside":
        gap = view.distance_m(view.footprint(target.points_m)) - radius
        allowed = np.abs(gap - _BESIDE_GAP_M) < 0.012
        cost = np.abs(gap - _BESIDE_GAP_M) + 0.05 * np.linalg.norm(positions - item.box.center_m[:2], axis=-1)
    else:
        allowed, cost, level = _in_or_on(placement, target, view, radius)
        # What holds the target, or is no higher than its surface, is not in the way.
        others = [
            other
            for other in others
            if other is not target
            and other.box.top_m > level + FLOOR_M
            and not rests_on(target.described(), other.described())
        ]
    taken = np.logical_or.reduce(
        [np.zeros(view.shape, bool), *(view.footprint(other.points_m) for other in others)]
    )
    clearance = view.distance_m(taken) - radius
    allowed &= (clearance > 0) & robot.workspace.contains(positions, -0.01)
    cost = np.where(allowed, cost - 1.5 * np.minimum(clearance, _ROOM_M), np.inf)

    found: list[np.ndarray] = []
    spacing_m = _SPACING_M * (2 if placement == "beside" else 1)
    while len(found) < _MAX_SPOTS and np.isfinite(cost).any():
        best = positions[np.unravel_index(cost.argmin(), view.shape)]
        found.append(np.array([*best, level]))
        cost[np.linalg.norm(positions - best, axis=-1) < spacing_m] = np.inf
    return found


def _in_or_on(
    placement: Placement, target: Detection, view: PlanView, radius_m: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Allowed cells, their costs, and the height of the surface."""
    name = target.described().name
    if target.rim_m:
        inset = view.distance_m(~view.footprint(np.array(target.rim_m)))
        return inset > radius_m + _WALL_M, -0.8 * inset, target.box.bottom_m + FLOOR_M
    if placement == "in":
        raise AskfirstError(Code.NO_ROOM, f"The {name} has no opening to put things in.")
    top = target.points_m[target.points_m[:, 2] > target.box.top_m - 0.004]
    inset = view.distance_m(~view.footprint(top))
    if inset.max() < 0.016 or np.median(target.box.top_m - top[:, 2]) > 0.0035:
        raise AskfirstError(Code.NO_ROOM, f"The {name} has no flat top to put things on.")
    off_center = np.linalg.norm(view.positions_m() - cv2.minAreaRect(top[:, :2].copy())[0], axis=-1)
    return inset > 0.7 * inset.max(), off_center, target.box.top_m
