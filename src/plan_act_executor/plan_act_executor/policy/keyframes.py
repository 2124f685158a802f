"""The policy's action: the hand's poses where it grasps and where it lets go, and the heights between."""

from dataclasses import dataclass

import numpy as np
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.affordance import Affordance, Waypoint

EFFECTS = ("in", "on", "beside")  # Those that stay true when the whole table is turned.
PHASES = ("pre_grasp", "grasp", "lift", "pre_contact", "target", "post_contact")


@dataclass(frozen=True)
class Keyframe:
    xy_m: np.ndarray
    yaw_rad: float
    heights_m: np.ndarray  # Of the tool before, at and after the contact.

    def poses(self) -> list[np.ndarray]:
        down = euler2mat(np.pi, 0, self.yaw_rad)
        return [compose([*self.xy_m, height_m], down, np.ones(3)) for height_m in self.heights_m]


def keyframes(poses: list[np.ndarray]) -> list[Keyframe]:
    """Of the tool's poses at the end of each of PHASES."""
    return [
        Keyframe(at[:2, 3], float(np.arctan2(at[1, 0], at[0, 0])), np.array([before, at, after])[:, 2, 3])
        for before, at, after in (poses[:3], poses[3:])
    ]


def affordance(grasp: Keyframe, release: Keyframe, held_id: str, width_m: float) -> Affordance:
    over, taken, lifted, carried, placed, clear = *grasp.poses(), *release.poses()
    waypoints = [
        Waypoint("pre_grasp", over, False, "open"),
        Waypoint("grasp", taken, touching=(held_id,)),
        Waypoint("lift", lifted, grip="close"),
        Waypoint("pre_contact", carried, False),
        Waypoint("target", placed),
        Waypoint("post_contact", clear, grip="open", touching=(held_id,)),
    ]
    return Affordance([], waypoints, held_id, width_m)
