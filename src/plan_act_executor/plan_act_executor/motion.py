"""The seams between the executor, a motion planner and an arm."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError
from askfirst_core.scene import Box, Vector


class Halt(AskfirstError):
    """Ends a motion or a question, but not the task."""


@dataclass(frozen=True)
class Trajectory:
    times_s: np.ndarray  # (n,), from 0.
    positions_rad: np.ndarray  # (n, joints)
    velocities_rad_s: np.ndarray
    world: "World | None" = None  # For a back end that shows it to others while the trajectory runs.
    late_s: float = 3.0  # An arm that has not arrived this long after the end is stuck.

    def ahead_of(self, joints_rad: np.ndarray) -> np.ndarray:
        """The positions that are left, for an arm that is here."""
        return self.positions_rad[np.abs(self.positions_rad - joints_rad).max(axis=1).argmin() :]

    def slowed(self, factor: float) -> "Trajectory":
        return replace(self, times_s=self.times_s * factor, velocities_rad_s=self.velocities_rad_s / factor)


@dataclass(frozen=True)
class Held:
    size_m: Vector
    tool_from_box: np.ndarray

    def box(self, base_from_tool: np.ndarray) -> Box:
        return Box((0, 0, 0), self.size_m).moved(base_from_tool @ self.tool_from_box)

    def core(self) -> "Held":
        """Going straight up or down it touches what it stands on, so only this much of it counts."""
        length, width, height = self.size_m
        return replace(self, size_m=(0.7 * length, 0.7 * width, max(0.002, height - 0.012)))


@dataclass(frozen=True)
class World:
    """What a motion must not hit, besides the table and the robot itself."""

    obstacles: tuple[Box, ...]
    width_m: float  # Of the gripper.
    held: Held | None = None


class MotionPlanner(Protocol):
    """Each method returns a whole collision-free trajectory that ends at rest, or raises NO_PLAN."""

    def to_joints(self, start_rad: np.ndarray, goal_rad: np.ndarray, world: World) -> Trajectory: ...

    def to_pose(self, start_rad: np.ndarray, base_from_tool: np.ndarray, world: World) -> Trajectory: ...

    def along_line(self, start_rad: np.ndarray, base_from_tool: np.ndarray, world: World) -> Trajectory: ...


class Arm(Protocol):
    def state(self) -> ArmState: ...

    def follow(self, trajectory: Trajectory, check: Callable[[], None]) -> None:
        """Returns with the arm at rest at the end; on any error, brings it to rest first.

        `check` is called often, and raises to halt the arm.
        """

    def grip(self, width_m: float) -> None: ...
