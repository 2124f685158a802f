"""Turns an affordance into the motions of a whole step, all planned and checked before the first one runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from askfirst_core.affordance import OPENING_MARGIN_M, Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import RobotProfile
from askfirst_core.scene import SceneObject
from plan_act_executor.gate import SafetyGate
from plan_act_executor.motion import MotionPlanner, Trajectory, World
from plan_act_executor.obstacles import held, obstacles

_RETREAT_M = 0.06

Grip = Literal["open", "close"]


@dataclass(frozen=True)
class Move:
    phase: str
    trajectory: Trajectory
    world: World
    first: Grip | None = None  # What the gripper does before the arm moves.


class _Leg(NamedTuple):
    phase: str
    plan: Callable[[np.ndarray, np.ndarray, World], Trajectory]
    goal: np.ndarray
    world: World
    first: Grip | None = None


class Choreographer:
    def __init__(self, robot: RobotProfile, planner: MotionPlanner, gate: SafetyGate) -> None:
        self._robot, self._planner, self._gate = robot, planner, gate
        self._model = RobotModel(robot)
        self._home = np.array(robot.arm.home)

    def step(
        self,
        start_rad: np.ndarray,
        affordances: list[Affordance],
        item: SceneObject,
        seen: list[SceneObject],
        check: Callable[[], None],
    ) -> tuple[Affordance, list[Move]]:
        """The first affordance that works from start to end. `check` raises if the task is to stop."""
        failures: list[str] = []
        pickups: dict[bytes, list[Move]] = {}  # Many affordances share a grasp. Empty: it cannot be reached.
        for affordance in affordances:
            check()
            key = affordance.base_from_tool["grasp"].tobytes()
            legs = self._legs(affordance, item, seen)
            try:
                if key not in pickups:
                    pickups[key] = []
                    pickups[key] = self._chain(start_rad, legs[:3])
                if pickup := pickups[key]:
                    return affordance, pickup + self._chain(pickup[-1].trajectory.positions_rad[-1], legs[3:])
            except AskfirstError as error:
                failures.append(error.message)
        raise AskfirstError(Code.NO_PLAN, f"No safe way to move the {item.name} was found. {failures[0]}")

    def retreat(self, start_rad: np.ndarray, width_m: float, seen: list[SceneObject]) -> list[Move]:
        """Straight up from whatever is between the fingers, then home."""
        raised = self._model.base_from_tool(start_rad)
        around = [
            one for one in seen if not (one.box and not one.hollow and one.box.outside_m(raised[:3, 3]) < 0)
        ]
        clear_m = (
            max((one.box.top_m for one in seen if one.box), default=self._robot.table_height_m) + _RETREAT_M
        )
        legs = [_Leg("home", self._planner.to_joints, self._home, World(obstacles(seen), width_m))]
        if raised[2, 3] < clear_m - 0.01:
            raised[2, 3] = clear_m
            legs.insert(
                0, _Leg("retreat", self._planner.along_line, raised, World(obstacles(around), width_m))
            )
        return self._chain(start_rad, legs)

    def _legs(self, affordance: Affordance, item: SceneObject, seen: list[SceneObject]) -> list[_Leg]:
        assert item.box
        poses, planner = affordance.base_from_tool, self._planner
        opening_m = min(affordance.width_m + OPENING_MARGIN_M, self._robot.gripper.max_width_m)
        empty = World(obstacles(other for other in seen if other.id != item.id), opening_m)
        touching = World(empty.obstacles, affordance.width_m, held(item.box, poses["grasp"], in_contact=True))
        carrying = replace(touching, held=held(item.box, poses["grasp"], in_contact=False))
        placed = item.box.moved(poses["target"] @ np.linalg.inv(poses["grasp"]))
        return [
            _Leg("pre_grasp", planner.to_pose, poses["pre_grasp"], World(obstacles(seen), opening_m), "open"),
            _Leg("grasp", planner.along_line, poses["grasp"], empty),
            _Leg("lift", planner.along_line, poses["lift"], touching, "close"),
            _Leg("pre_contact", planner.to_pose, poses["pre_contact"], carrying),
            _Leg("target", planner.along_line, poses["target"], touching),
            _Leg("post_contact", planner.along_line, poses["post_contact"], empty, "open"),
            _Leg("home", planner.to_joints, self._home, World((*empty.obstacles, placed), opening_m)),
        ]

    def _chain(self, start_rad: np.ndarray, legs: list[_Leg]) -> list[Move]:
        moves = []
        for phase, plan, goal, world, first in legs:
            try:
                trajectory = plan(start_rad, goal, world)
            except AskfirstError as error:
                raise AskfirstError(error.code, f"On the way to {phase}, {error.message}.") from None
            self._gate.check(trajectory, start_rad, world)
            moves.append(Move(phase, trajectory, world, first))
            start_rad = trajectory.positions_rad[-1]
        return moves
