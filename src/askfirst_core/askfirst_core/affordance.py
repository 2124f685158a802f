"""MOKA's description of one step, lifted to SE(3)."""

from dataclasses import dataclass

import numpy as np

from askfirst_core.scene import Vector

PHASES = ("pre_grasp", "grasp", "lift", "pre_contact", "target", "post_contact")

# The fingers open this much wider than what they take or let go. Perception checks the room for it.
OPENING_MARGIN_M = 0.022


@dataclass(frozen=True)
class Keypoint:
    role: str
    mark: str
    pixel: tuple[int, int]  # u, v
    position_m: Vector


@dataclass(frozen=True)
class Affordance:
    keypoints: list[Keypoint]
    width_m: float
    base_from_tool: dict[str, np.ndarray]  # One pose for each of PHASES.
