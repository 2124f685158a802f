"""Measures in Gazebo how long motions take and how far from its mark an object comes to rest."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst.report import progress
from askfirst.simulation import Simulation, simulation
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.scene import Box
from askfirst_core.storage import cache_dir
from askfirst_sim.scenes import Entry, to_body
from plan_act_executor.experience import motion_features, placing_features
from plan_act_executor.motion import World
from plan_act_executor.ros.backends import connect

PLACINGS = 72
KINDS = ("block", "can", "ball")
_VERSION = 2
_LOW, _HIGH = (0.35, -0.25, -0.7), (0.65, 0.25, 0.7)  # x, y and yaw.
_DROP_M = (0.001, 0.02)
_GRIP_DEPTH_M = 0.025
_HOVER_M = 0.05

Placing = dict[str, Any]


def placings(out: Path) -> list[Placing]:
    """Kept in the cache for the robot's profile. An interrupted run goes on where it stopped."""
    key = hashlib.sha256(load_robot(DEFAULT_ROBOT).model_dump_json().encode()).hexdigest()[:16]
    path = cache_dir("placings") / f"v{_VERSION}-{key}.jsonl"
    path.touch()
    if len(_read(path)) < PLACINGS:
        with simulation(out / "logs", speed=10.0, frame_rate_hz=0.001, nodes=()) as cell:
            record(cell, path)
    return _read(path)


def record(cell: Simulation, path: Path) -> None:
    """Each object appears under the hand, at a pose that is known: perception's error is not in this."""
    hand, rng = _Hand(cell), np.random.default_rng(len(_read(path)))
    start = rng.uniform(_LOW, _HIGH)
    hand.move(start, 0.15, straight=False)
    while (done := len(_read(path))) < PLACINGS:
        end = rng.uniform(_LOW, _HIGH)
        placing = hand.place(KINDS[done % len(KINDS)], start, end, rng.uniform(*_DROP_M))
        with path.open("a") as file:
            print(json.dumps(placing), file=file)
        progress(
            f"Placing {done + 1} of {PLACINGS}: {placing['kind']}, {1000 * placing['error_m']:.1f} mm off"
        )
        start = end


class _Hand:
    def __init__(self, cell: Simulation) -> None:
        self._cell, self._motions = cell, list[list[float]]()
        self._planner, self._arm = connect(cell.client, cell.robot)

    def place(self, kind: str, start: np.ndarray, end: np.ndarray, drop_m: float) -> Placing:
        gazebo, gripper = self._cell.gazebo, self._cell.robot.gripper
        body = to_body(Entry(name=kind, model=kind, color="red", xy=tuple(start[:2]), yaw=start[2]))
        gazebo.set_table([body])
        grip_m, self._motions = max(body.height_m - _GRIP_DEPTH_M, body.height_m / 2), []
        opening_m = gripper.opening_m(body.shape.whole.extents[0])
        self._arm.grip(gripper.max_width_m)
        self.move(start, grip_m)
        self._arm.grip(-gripper.squeeze_m)
        self.move(start, grip_m + _HOVER_M, loaded=True)
        self.move(end, grip_m + _HOVER_M, straight=False, loaded=True)
        self.move(end, grip_m + drop_m, loaded=True)
        if self._arm.state().width_m < opening_m / 4:
            raise AskfirstError(Code.GRASP_FAILED, f"The {kind} was not held; run the benchmark again.")
        self._arm.grip(opening_m)
        self.move(end, 0.15)
        released = Box((end[0], end[1], body.height_m / 2 + drop_m), tuple(body.shape.whole.extents.tolist()))
        return {
            "kind": kind,
            "features": placing_features(released, 0.0),
            "error_m": float(np.linalg.norm(gazebo.true_poses()[kind][:2, 3] - end[:2])),
            "motions": self._motions,
        }

    def move(self, spot: np.ndarray, height_m: float, straight: bool = True, loaded: bool = False) -> None:
        pose = compose([*spot[:2], height_m], euler2mat(np.pi, 0, spot[2]), np.ones(3))
        plan, state = self._planner.along_line if straight else self._planner.to_pose, self._arm.state()
        trajectory = plan(state.joints_rad, pose, World((), state.width_m))
        started_s = self._arm.state().stamp_s
        self._arm.follow(trajectory, self._cell.processes.check)
        self._motions.append([*motion_features(trajectory, loaded), self._arm.state().stamp_s - started_s])


def _read(path: Path) -> list[Placing]:
    return [json.loads(line) for line in path.read_text().splitlines()]
