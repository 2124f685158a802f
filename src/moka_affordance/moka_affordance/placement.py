"""Where to set an object down, and turned which way."""

import cv2
import numpy as np
from scipy import ndimage
from transforms3d.euler import euler2mat

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.outlines import polygon
from askfirst_core.relations import rests_on
from askfirst_core.skills import Site
from moka_affordance.measurement import FLOOR_M, Detection
from moka_affordance.plan_view import PlanView
from moka_affordance.setting import Contact, Setting

_CELL_M = 0.002
_WALL_M = 0.005
_BESIDE_GAP_M = 0.03
_ROOM_M = 0.03  # Enough clearance for the fingers; more is no better.
_TALL_ROOM_M = 0.02  # For what stands above the rim, where the fingers need none.
_SWING_RAD = 0.2  # Of a tall thing that hangs from the fingers.
_CORNERED = 0.9  # Of the rectangle around a rim; a circle fills 0.79.
_SPACING_M = 0.025
_SPOTS_A_TURN = 3
_TURN_COST_M = 0.001  # For each radian.
_SIDES = {"left_of": 1, "right_of": -1}


def spots(site: Site, setting: Setting) -> list[Contact]:
    """Positions for the middle of the item's underside, best first."""
    item, target = setting.item, _host(setting) if site == "aside" else setting.target
    outline = cv2.convexHull(item.points_m[:, :2].copy())[:, 0] - item.box.center_m[:2]
    found = _free_spots(site, outline, target, setting)
    width_m, length_m = sorted(item.box.size_m[:2])
    if not found and target and target.rim_m and site in ("in", "on") and length_m > 1.5 * width_m:
        # What is too long to go in lies across the rim, if the opening is wide enough to keep it there.
        across = _free_spots(site, 0.6 * outline, target, setting)
        found = [
            Contact(np.array([*one.target_m[:2], target.rim_m[0][2]]), turn_rad=one.turn_rad)
            for one in across
        ]
    if not found:
        where = f"{site.replace('_', ' ')} the {target.name}" if target else "in the delivery zone"
        raise AskfirstError(Code.NO_ROOM, f"There is no room within reach for the {item.name} {where}.")
    return found


def _host(setting: Setting) -> Detection:
    for other in setting.others:
        if rests_on(setting.item.described(), other.described()):
            return other
    raise AskfirstError(Code.NOT_GRASPABLE, f"The {setting.item.name} is not in the top of anything.")


def _free_spots(
    site: Site, outline_m: np.ndarray, target: Detection | None, setting: Setting
) -> list[Contact]:
    """Where the outline, which is about its own middle, is clear of everything."""
    item, robot, others = setting.item, setting.robot, setting.others
    zone, reach_m = robot.delivery_zone, float(np.linalg.norm(outline_m, axis=1).max())
    inside = site in ("in", "on")
    view = PlanView.around(
        target.points_m if target else np.array([zone.min, zone.max]),
        reach_m + (0.01 if inside else 0.08),
        _CELL_M,
    )
    positions, level = view.positions_m(), robot.table_height_m
    allowed, cost = robot.workspace.contains(positions, -0.01), np.zeros(view.shape)
    walls_m, room_m = np.full(view.shape, np.inf), _ROOM_M
    if target is None:
        allowed &= zone.contains(positions)
        cost += 0.2 * np.linalg.norm(positions - np.add(zone.min, zone.max)[:2] / 2, axis=-1)
    elif inside:
        fits, cost, walls_m, level = _in_or_on(site, target, view)
        allowed &= fits
        if _towers_in_a_box(item, target):  # In the middle, it would leave no room for another.
            cost = -0.1 * np.linalg.norm(positions - target.box.center_m[:2], axis=-1)
            room_m = max(_TALL_ROOM_M, _SWING_RAD * item.box.size_m[2])
        # What holds the target, or is no higher than its surface, is not in the way.
        others = [
            o
            for o in others
            if o is not target
            and o.box.top_m > level + FLOOR_M
            and not rests_on(target.described(), o.described())
        ]
    elif site in _SIDES:
        forward, left = np.moveaxis(positions - target.box.center_m[:2], -1, 0)
        allowed &= _SIDES[site] * left > 2 * np.abs(forward)
        cost += 0.3 * np.abs(forward)
    else:
        cost += 0.05 * np.linalg.norm(positions - item.box.center_m[:2], axis=-1)
    if setting.wish.target_m is not None:
        cost += 0.5 * np.linalg.norm(positions - setting.wish.target_m[:2], axis=-1)
    taken = np.logical_or.reduce(
        [np.zeros(view.shape, bool), *(view.footprint(other.points_m) for other in others)]
    )
    free_m = np.minimum(view.distance_m(taken) - _CELL_M, walls_m)
    from_target_m = view.distance_m(view.footprint(target.points_m)) if target and not inside else None

    ranked = []
    for turn in _turns(item, target):
        covered = _covered(outline_m @ euler2mat(0, 0, turn)[:2, :2].T)
        clearance = _least(free_m, covered)
        total = cost - 1.5 * np.minimum(clearance, room_m) + _TURN_COST_M * abs(turn)
        total[~allowed | (clearance <= 0)] = np.inf
        if from_target_m is not None:
            off_m = np.abs(_least(from_target_m, covered) - _BESIDE_GAP_M)
            total = np.where(off_m < 0.012, total + off_m, np.inf)
        for _ in range(_SPOTS_A_TURN):
            if np.isfinite(least := total.min()):
                best = positions[np.unravel_index(total.argmin(), view.shape)]
                ranked.append((least, Contact(np.array([*best, level]), turn_rad=turn)))
                total[np.linalg.norm(positions - best, axis=-1) < _SPACING_M * (1 if inside else 2)] = np.inf
    return [contact for _, contact in sorted(ranked, key=lambda pair: pair[0])]


def _towers_in_a_box(item: Detection, target: Detection) -> bool:
    if not target.rim_m or item.box.size_m[2] < target.rim_m[0][2] - target.box.bottom_m + _TALL_ROOM_M:
        return False
    rim = polygon(target.rim_m)
    return bool(cv2.contourArea(rim) > _CORNERED * np.prod(cv2.minAreaRect(rim)[1]))


def _turns(item: Detection, target: Detection | None) -> list[float]:
    """None, a quarter, and those that square the item with a container."""
    turns = [0.0, np.pi / 2]
    if target and target.rim_m:
        squared = (target.box.yaw_rad - item.box.yaw_rad) % (np.pi / 2)
        turns += [squared, squared - np.pi / 2]
    return turns


def _covered(outline_m: np.ndarray) -> np.ndarray:
    """Offsets in cells of a lattice under a convex outline, and of points along it."""
    reach = int(np.abs(outline_m).max() / _CELL_M) + 2
    under = PlanView(np.full(2, -reach * _CELL_M), (2 * reach + 1,) * 2, _CELL_M).footprint(outline_m)
    cells, edge = np.argwhere(under), np.argwhere(under & ~ndimage.binary_erosion(under))
    return np.vstack([cells[(cells % 6 == 0).all(axis=1)], edge]) - reach


def _least(field: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each cell, the least value at the offsets from it."""
    reach = np.abs(offsets).max()
    kernel = np.zeros((2 * reach + 1,) * 2, np.uint8)
    kernel[tuple((offsets + reach).T)] = 1
    return cv2.erode(np.minimum(field, 1).astype(np.float32), kernel)


def _in_or_on(
    site: Site, target: Detection, view: PlanView
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Cells allowed for the item's middle, their costs, their distance from any wall, and the level."""
    if target.rim_m:
        inset = view.distance_m(~view.footprint(np.array(target.rim_m)))
        off_center = np.linalg.norm(view.positions_m() - np.mean(target.rim_m, axis=0)[:2], axis=-1)
        return (
            inset > 0,
            0.05 * off_center - 0.8 * inset,
            inset - _WALL_M - _CELL_M / 2,
            target.box.bottom_m + FLOOR_M,
        )
    if site == "in":
        raise AskfirstError(Code.NO_ROOM, f"The {target.name} has no opening to put things in.")
    top = target.points_m[target.points_m[:, 2] > target.box.top_m - 0.005]
    inset = view.distance_m(~view.footprint(top))
    if inset.max() < 0.016 or np.median(target.box.top_m - top[:, 2]) > 0.0035:
        raise AskfirstError(Code.NO_ROOM, f"The {target.name} has no flat top to put things on.")
    off_center = np.linalg.norm(view.positions_m() - cv2.minAreaRect(top[:, :2].copy())[0], axis=-1)
    return inset > 0.7 * inset.max(), off_center, np.full(view.shape, np.inf), target.box.top_m
