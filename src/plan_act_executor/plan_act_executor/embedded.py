"""The in-process motion planner, on roboplan."""

import numpy as np
from roboplan import core, rrt, simple_ik, toppra

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import ARM_GROUP
from askfirst_core.robot import RobotProfile
from plan_act_executor.collisions import CollisionModel
from plan_act_executor.motion import Trajectory, World
from plan_act_executor.timing import HEADROOM, LINE_SPEED_M_S, NEGLIGIBLE_RAD, nudge, within_tool_speed

_LINE_STEP_M = 0.01
_LINE_STEP_RAD = 0.15  # A larger one means that the arm flipped, or is near a singularity.
_CHECK_STEP_RAD = 0.02
_PLANNING_TIME_S = 1.0


class EmbeddedPlanner:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._joints = robot, robot.arm.joints
        self._model = CollisionModel(robot)

    def to_joints(self, start_rad: np.ndarray, goal_rad: np.ndarray, world: World) -> Trajectory:
        self._model.set_world(world)
        scene, path = self._model.scene, self._path([start_rad, goal_rad])
        for end, joints in (("start", start_rad), ("goal", goal_rad)):
            if self._model.collides(joints):
                raise AskfirstError(Code.NO_PLAN, f"the arm would touch something at the {end}")
        ends = [self._model.configuration(joints, world.width_m) for joints in (start_rad, goal_rad)]
        if core.hasCollisionsAlongPath(scene, *ends, _CHECK_STEP_RAD):
            options = rrt.RRTOptions(
                ARM_GROUP, 5000, 1.0, _CHECK_STEP_RAD, max_planning_time=_PLANNING_TIME_S, rrt_connect=True
            )
            try:
                path = rrt.RRT(scene, options).plan(
                    *(core.JointConfiguration(self._joints, q) for q in path.positions)
                )
            except RuntimeError:
                raise AskfirstError(Code.NO_PLAN, "every path is blocked") from None
            path = core.PathShortcutter(
                scene, core.PathShortcuttingOptions(ARM_GROUP, _CHECK_STEP_RAD)
            ).shortcut(path)
        return self._timed(path, toppra.SplineFittingMode.Hermite, self._robot.arm.tool_speed_m_s)

    def to_pose(self, start_rad: np.ndarray, base_from_tool: np.ndarray, world: World) -> Trajectory:
        self._model.set_world(world)
        for seed, restarts in ((self._model.home_facing(base_from_tool), 0), (start_rad, 5)):
            if (goal := self._solve(seed, base_from_tool, restarts)) is not None:
                return self.to_joints(start_rad, goal, world)
        raise AskfirstError(Code.NO_PLAN, "it is out of reach")

    def along_line(self, start_rad: np.ndarray, base_from_tool: np.ndarray, world: World) -> Trajectory:
        self._model.set_world(world)
        here, there = (
            np.asfortranarray(self._model.base_from_tool(start_rad)),
            np.asfortranarray(base_from_tool),
        )
        steps = max(2, int(np.linalg.norm(there[:3, 3] - here[:3, 3]) / _LINE_STEP_M))
        waypoints = [start_rad]
        for step in range(1, steps + 1):
            joints = self._solve(waypoints[-1], core.interpolatePose(here, there, step / steps), 0, near=True)
            if joints is None or np.abs(joints - waypoints[-1]).max() > _LINE_STEP_RAD:
                raise AskfirstError(
                    Code.NO_PLAN, f"only {(step - 1) / steps:.0%} of a straight move is in reach"
                )
            if self._model.collides(joints):
                raise AskfirstError(Code.NO_PLAN, "something is in the hand's way")
            waypoints.append(joints)
        speed_m_s = min(LINE_SPEED_M_S, self._robot.arm.tool_speed_m_s)
        return self._timed(self._path(waypoints), toppra.SplineFittingMode.Cubic, speed_m_s)

    def _solve(
        self, seed_rad: np.ndarray, base_from_tool: np.ndarray, restarts: int, near: bool = False
    ) -> np.ndarray | None:
        """From a seed that is `near`, whole Newton steps are safe, and a tenth as many are needed."""
        options = simple_ik.SimpleIkOptions(
            ARM_GROUP,
            max_iters=200,
            max_time=0.5,
            max_restarts=restarts,
            step_size=1.0 if near else 0.25,
            max_linear_error_norm=5e-5,
            max_angular_error_norm=5e-4,
            check_collisions=False,
        )
        goal = core.CartesianConfiguration(
            self._robot.base_frame, self._robot.tool_frame, np.asfortranarray(base_from_tool)
        )
        solution = core.JointConfiguration()
        solved = simple_ik.SimpleIk(self._model.scene, options).solveIk(
            goal, core.JointConfiguration(self._joints, seed_rad), solution
        )
        return np.array(solution.positions) if solved else None

    def _path(self, waypoints: list[np.ndarray]) -> core.JointPath:
        path = core.JointPath()
        path.joint_names, path.positions = self._joints, waypoints
        return path

    def _timed(
        self, path: core.JointPath, mode: toppra.SplineFittingMode, tool_speed_m_s: float
    ) -> Trajectory:
        waypoints = np.array(path.positions)
        if np.ptp(waypoints, axis=0).max() < NEGLIGIBLE_RAD:
            return nudge(waypoints[0], waypoints[-1])
        options = toppra.TOPPRAOptions(0.01, mode, HEADROOM * self._robot.arm.speed_scale)
        try:
            timed = toppra.PathParameterizerTOPPRA(self._model.scene, ARM_GROUP).generate(path, options)
        except RuntimeError as error:
            raise AskfirstError(Code.NO_PLAN, f"the path cannot be timed ({error})") from None
        trajectory = Trajectory(np.array(timed.times), np.array(timed.positions), np.array(timed.velocities))
        return within_tool_speed(trajectory, self._model, tool_speed_m_s)
