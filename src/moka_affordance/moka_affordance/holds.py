"""Ways to hold what a motion needs, each with its function point."""

from dataclasses import dataclass

import numpy as np
from transforms3d.euler import euler2mat

from askfirst_core.outlines import inset_m
from askfirst_core.skills import Motion
from moka_affordance.grasps import Grasp
from moka_affordance.measurement import Detection
from moka_affordance.setting import Contact, Setting
from moka_affordance.strokes import Hold, from_above

_CLEARANCE_M = 0.003
_MAX_DROP_M = 0.08


@dataclass(frozen=True)
class WorkingEnd:
    point_m: np.ndarray  # The middle of its lower edge.
    pointing: np.ndarray


def working_end(tool: Detection, near_m: np.ndarray | None) -> WorkingEnd:
    """The side of a tool that is nearest to a point or, with none given, the broader of its two ends."""
    box, axes = tool.box, euler2mat(0, 0, tool.box.yaw_rad)[:2, :2].T
    offsets, ends = tool.points_m[:, :2] - box.center_m[:2], []
    for index in range(2) if near_m is not None else [int(np.argmax(box.size_m[:2]))]:
        for pointing in (axes[index], -axes[index]):
            along, side = offsets @ pointing, axes[1 - index]
            across = offsets[along > 0.7 * along.max()] @ side
            point = box.center_m[:2] + along.max() * pointing + (across.max() + across.min()) / 2 * side
            merit = (
                np.ptp(across)
                if near_m is None
                else (near_m - box.center_m)[:2] @ pointing / box.size_m[index] ** 0.5
            )
            ends.append((merit, WorkingEnd(np.append(point, box.bottom_m), pointing)))
    return max(ends, key=lambda pair: pair[0])[1]


def holds(motion: Motion, contact: Contact, grasp: Grasp | None, setting: Setting) -> list[Hold]:
    """The one that twists the wrist less comes first."""
    gripper, heading = setting.robot.gripper, np.arctan2(contact.travel_m[1], contact.travel_m[0])
    if grasp is None:
        # The fingers push with their flat side, whose middle is half a finger ahead of the tool frame.
        lead_m = gripper.finger_width_m / 2 * contact.travel_m[:2].any()
        tool_m = contact.target_m + np.array(
            [-lead_m * np.cos(heading), -lead_m * np.sin(heading), gripper.tip_m]
        )
        axes = [heading + np.pi / 2] if lead_m else [heading + np.pi / 2, heading]
        found = [Hold(pose, contact.target_m) for axis in axes for pose in from_above(tool_m, axis)]
    else:
        function_m, turn, held = contact.target_m, 0.0, ""
        if motion.hold == "tool" and setting.tool:
            end = working_end(setting.tool, setting.wish.function_m)
            x, y = contact.travel_m[:2] if setting.wish.pointing is None else setting.wish.pointing
            turn = np.arctan2(y, x) - np.arctan2(end.pointing[1], end.pointing[0]) if x or y else 0.0
            function_m, held = end.point_m, setting.tool.id
        elif motion.hold == "object":
            box = setting.item.box
            function_m, turn, held = (
                np.append(box.center_m[:2], box.bottom_m),
                contact.turn_rad,
                setting.item.id,
            )
        found = [Hold(pose, function_m, turn, held) for pose in from_above(grasp.position_m, grasp.axis_rad)]
    return sorted(found, key=lambda hold: hold.twist_rad)


def drops_m(
    motion: Motion, contact: Contact, hold: Hold, grasp: Grasp | None, setting: Setting
) -> list[float]:
    """How far over a container's floor to let go: as low as the palm allows, or with the fingers outside."""
    container, gripper = setting.target, setting.robot.gripper
    if not (grasp and container and container.rim_m and motion.target in ("in", "on")):
        return [0.0]
    pose = hold.pose(contact.target_m - [0, 0, motion.depth_m])
    depth_m = container.rim_m[0][2] + _CLEARANCE_M - pose[2, 3]
    low, outside = max(0.0, depth_m - gripper.palm_m), max(0.0, depth_m + gripper.tip_m)
    span = pose[:2, 1] * (gripper.opening_m(grasp.width_m) + gripper.finger_thickness_m) / 2
    fits = bool(inset_m(container.rim_m, pose[:2, 3] + [span, -span]).min() > 0.008)
    return sorted({*[low] * fits, *[outside] * bool(outside <= _MAX_DROP_M)}) or [low]
