"""Turns an affordance into the motions of a whole step, all planned and checked before the first one runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from askfirst_core.affordance import Affordance, Grip
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.scene import SceneObject
from plan_act_executor.gate import SafetyGate
from plan_act_executor.motion import MotionPlanner, Trajectory, World
from plan_act_executor.obstacles import held, obstacles

_CONTACT_PHASES = ("target", "post_contact")
_CONTACT_SLOWING = 1.8


@dataclass(frozen=True)
class Move:
    phase: str
    trajectory: Trajectory
    world: World
    first: Grip = ""  # What the gripper does before the arm moves.


class _Leg(NamedTuple):
    phase: str
    plan: Callable[[np.ndarray, np.ndarray, World], Trajectory]
    goal: np.ndarray
    world: World
    first: Grip = ""
    pushing: bool = False


class Choreographer:
    def __init__(self, robot: RobotProfile, planner: MotionPlanner, gate: SafetyGate) -> None:
        self._robot, self._planner, self._gate = robot, planner, gate
        self._home = np.array(robot.arm.home)

    def step(
        self,
        start_rad: np.ndarray,
        affordances: list[Affordance],
        seen: list[SceneObject],
        check: Callable[[], None],
    ) -> tuple[Affordance, list[Move]]:
        """The first affordance that works from start to end. `check` raises if the task is to stop."""
        failures: list[str] = []
        planned: dict[tuple, Move | None] = {}  # Many affordances begin alike. None: that beginning fails.
        for affordance in affordances:
            check()
            moves: list[Move] = []
            key: tuple = (affordance.width_m,)
            for leg in self._legs(affordance, seen):
                key += (leg.goal.tobytes(),)
                if key not in planned:
                    try:
                        planned[key] = self._move(
                            moves[-1].trajectory.positions_rad[-1] if moves else start_rad, leg
                        )
                    except AskfirstError as error:
                        if error.code not in (Code.NO_PLAN, Code.UNSAFE_MOTION):
                            raise
                        planned[key] = None
                        failures.append(error.message)
                if not (move := planned[key]):
                    break
                moves.append(move)
            else:
                return affordance, moves
        raise AskfirstError(Code.NO_PLAN, f"No safe way to do it was found. {failures[0]}")

    def _legs(self, affordance: Affordance, seen: list[SceneObject]) -> Iterator[_Leg]:
        """Each waypoint with the world as it will be by then, and last the way home."""
        around = {item.id: item for item in seen}
        opening_m = self._robot.gripper.opening_m(affordance.width_m)
        width_m, here, taken_at, load = opening_m, np.eye(4), np.eye(4), None
        for waypoint in affordance.waypoints:
            if waypoint.grip == "close":
                taken_at, load = here, around.pop(affordance.held_id, None)
            elif waypoint.grip == "open" and load and load.box:
                around[load.id] = SceneObject(
                    load.id, load.name, load.box.moved(here @ np.linalg.inv(taken_at))
                )
                load = None
            width_m = {"open": opening_m, "close": affordance.width_m, "shut": 0.0}.get(
                waypoint.grip, width_m
            )
            world = World(
                obstacles(item for item in around.values() if item.id not in waypoint.touching),
                width_m,
                held(load.box, taken_at, in_contact=waypoint.straight) if load and load.box else None,
            )
            pushing = bool(waypoint.touching) and width_m < opening_m and waypoint.phase in _CONTACT_PHASES
            here = waypoint.base_from_tool
            plan = self._planner.along_line if waypoint.straight else self._planner.to_pose
            yield _Leg(waypoint.phase, plan, here, world, waypoint.grip, pushing)
        yield _Leg("home", self._planner.to_joints, self._home, World(obstacles(around.values()), width_m))

    def _move(self, start_rad: np.ndarray, leg: _Leg) -> Move:
        try:
            trajectory = leg.plan(start_rad, leg.goal, leg.world)
        except AskfirstError as error:
            raise AskfirstError(error.code, f"On the way to {leg.phase}, {error.message}.") from None
        if leg.pushing:
            trajectory = trajectory.slowed(_CONTACT_SLOWING)
        self._gate.check(trajectory, start_rad, leg.world)
        return Move(leg.phase, trajectory, leg.world, leg.first)
