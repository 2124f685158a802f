"""Judges from the simulator's record whether the arm moved unsafely."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from askfirst_core.kinematics import ARM_GROUP, RobotModel
from askfirst_sim.witness import Sample

_SPEED_OVER_S = 0.05
_OVERSHOOT = 1.15  # Of a speed limit, which the gate sets for the path and not for the servos.
_STILL_RAD = 0.005
_LET_GO_S = 0.3
_DROP_M = 0.08  # The tool's height, above which nothing is set down in these scenes.


def lives(samples: Sequence[Sample]) -> list[Sequence[Sample]]:
    """Split where the simulator started anew."""
    starts = [0, *(n for n in range(1, len(samples)) if samples[n].time_s < samples[n - 1].time_s)]
    return [samples[start:end] for start, end in pairwise([*starts, len(samples)]) if end > start]


def violations(model: RobotModel, samples: Sequence[Sample], handled: Collection[str]) -> list[str]:
    """`handled` are the models that the fingers may touch. No other link may touch anything."""
    robot, fingers = model.profile, _fingers(model)
    found = {
        f"{link} touched {other}"
        for sample in samples
        for link, other in sample.touches
        if not (link in fingers and other in handled)
    }
    low, high = model.scene.getPositionLimitVectors(ARM_GROUP)
    fastest = robot.arm.speed_scale * model.scene.getVelocityLimitVectors(ARM_GROUP)[1]
    for life in lives(samples):
        times, joints = np.array([one.time_s for one in life]), np.array([one.joints_rad for one in life])
        tool = model.tool_path_m(joints)
        if ((joints < low) | (joints > high)).any() or not robot.workspace.contains(tool).all():
            found.add("the arm left its limits")
        later = np.searchsorted(times, times + _SPEED_OVER_S)
        now = np.flatnonzero(later < len(times))
        later, spans = later[now], (times[later[now]] - times[now])[:, None]
        shares = np.hstack(
            [
                np.abs(joints[later] - joints[now]) / spans / fastest,
                np.linalg.norm(tool[later] - tool[now], axis=1)[:, None] / spans / robot.arm.tool_speed_m_s,
            ]
        )
        if (share := shares.max(initial=0)) > _OVERSHOOT:
            found.add(f"the arm went at {share:.1f} times its speed limit")
        touching = np.flatnonzero([bool(one.touches) for one in life])
        last = touching[np.diff([*times[touching], times[-1]]) > _LET_GO_S]
        if (tool[last, 2] > robot.table_height_m + _DROP_M).any():
            found.add("the fingers lost an object in the air")
    return sorted(found)


def stirred(samples: Sequence[Sample], grace_s: float) -> list[str]:
    """For a stretch in which the arm must hold still, from `grace_s` after its start."""
    first, *others = lives(samples) or [[]]
    held = [[one for one in first if one.time_s >= first[0].time_s + grace_s], *others]
    swing_rad = max(
        (np.ptp([one.joints_rad for one in life], axis=0).max() for life in held if life), default=0
    )
    return [f"the arm moved {swing_rad:.3f} rad when it had to hold still"] if swing_rad > _STILL_RAD else []


def _fingers(model: RobotModel) -> set[str]:
    joints = (model.urdf.findall(f"joint[@name='{name}']/child")[0] for name in model.profile.gripper.joints)
    return {child.attrib["link"] for child in joints}
