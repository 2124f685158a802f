"""Judges from what the camera sees whether a step had its effect."""

from typing import get_args

import numpy as np

from askfirst_core.options import DIRECTIONS, Option
from askfirst_core.relations import SIZE_SLACK_M, no_larger, rests_on
from askfirst_core.robot import Region, RobotProfile
from askfirst_core.scene import SceneObject
from askfirst_core.skills import Effect, Placement, Skill

_BESIDE_M = 0.055
_HEIGHT_SLACK_M = 0.006
_SHIFTED_M = 0.02


def holds(skill: Skill, step: Option, seen: list[SceneObject], robot: RobotProfile) -> bool:
    """Whether the step's effect is there already, so that nothing need move."""
    by_id = {one.id: one for one in seen}
    item, target = by_id.get(step.object_id), by_id.get(step.target_id)
    if item and skill.effect in ("opened", "closed"):
        return item.hollow == (skill.effect == "opened")
    visible = skill.effect in get_args(Placement) and (target or skill.effect == "delivery")
    return bool(item and visible and _in_place(skill.effect, item, target, robot.delivery_zone))


def achieved(
    skill: Skill, step: Option, before: list[SceneObject], after: list[SceneObject], robot: RobotProfile
) -> bool:
    """The item has left its place, and something like it that was not there before is where it should be."""
    by_id, effect = {one.id: one for one in before}, skill.effect
    item, target = by_id[step.object_id], by_id.get(step.target_id)
    if effect == "pressed":
        # A button may look the same afterwards. The evidence is that the fingers got to their depth.
        return any(_remains_of(one, item) for one in after)
    if any(one.id == item.id for one in after):
        return False
    appeared = [one for one in after if one.id not in by_id]
    if effect in ("opened", "closed"):
        return any(
            _remains_of(one, item) and (one.hollow if effect == "opened" else _shut(one, item))
            for one in appeared
        )
    if target and effect == "on" and not target.hollow:
        return any(_tops_the_stack(one, item, target) for one in appeared)
    if target and not any(_remains_of(one, target) for one in after):
        return False
    alike = [one for one in appeared if _alike(one, item)]
    if effect == "unplugged":
        return any(one.box and one.box.bottom_m < robot.table_height_m + _HEIGHT_SLACK_M for one in alike)
    if effect in ("pushed", "swept") and not target:
        return any(_shifted(one, item, step.target_id) for one in alike)
    return any(_in_place(effect, one, target, robot.delivery_zone) for one in alike)


def _in_place(effect: Effect, item: SceneObject, target: SceneObject | None, zone: Region) -> bool:
    assert item.box
    center = np.array(item.box.center_m[:2])
    if target is None:
        return bool(zone.contains(center, 0.01))
    if effect in ("in", "on"):
        return rests_on(item, target) and (target.hollow or effect == "on")
    assert target.box
    forward, left = center - target.box.center_m[:2]
    on_its_side = {"left_of": left, "right_of": -left}.get(effect, np.inf) > abs(forward)
    gap_m = target.box.outside_m(center) - max(item.box.size_m[:2]) / 2
    return not (rests_on(item, target) or rests_on(target, item)) and bool(on_its_side and gap_m < _BESIDE_M)


def _shifted(found: SceneObject, item: SceneObject, direction: str) -> bool:
    assert found.box and item.box
    shift = np.subtract(found.box.center_m, item.box.center_m)[:2]
    distance = np.linalg.norm(shift)
    along = shift @ DIRECTIONS[direction] if direction in DIRECTIONS else distance
    return bool(along > max(_SHIFTED_M, 0.8 * distance))


def _shut(found: SceneObject, item: SceneObject) -> bool:
    """Not merely ajar: a lid has come down to the rim, and a drawer has gone in by its opening's length."""
    assert found.box and item.box
    if found.hollow or not item.rim_m:
        return False
    rim = np.array(item.rim_m)
    if item.box.top_m > rim[0, 2] + SIZE_SLACK_M:
        return bool(found.box.top_m < rim[0, 2] + SIZE_SLACK_M)
    lengthwise = item.box.base_from_box[:3, int(np.argmax(item.box.size_m[:2]))]
    return bool(max(item.box.size_m) - max(found.box.size_m) > np.ptp(rim @ lengthwise) - SIZE_SLACK_M)


def _tops_the_stack(found: SceneObject, item: SceneObject, target: SceneObject) -> bool:
    """Judged by height, because the item can hide its target or merge with it."""
    assert found.box and item.box and target.box
    over = target.box.outside_m(np.array(found.box.center_m)) < 0
    return bool(over and abs(found.box.top_m - target.box.top_m - item.box.size_m[2]) < _HEIGHT_SLACK_M)


def _color(item: SceneObject) -> str:
    return item.name.partition(" ")[0]


def _remains_of(found: SceneObject, target: SceneObject) -> bool:
    """Whether the target is still there, though the item may hide it or cut its picture in pieces."""
    assert found.box and target.box
    return _color(found) == _color(target) and bool(target.box.outside_m(np.array(found.box.center_m)) < 0)


def _alike(found: SceneObject, item: SceneObject) -> bool:
    """It may be tipped over or partly hidden, so it need only have the colour and be no larger."""
    assert found.box and item.box
    return _color(found) == _color(item) and no_larger(found.box, max(item.box.size_m))
