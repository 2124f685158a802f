"""Gazebo's controllers under the topics or actions that the profile names, as ros2_control serves them."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from askfirst_core.extras import installed
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds, time_to_msg

_GRIP_S = 0.5
_SETTLE_S = 0.1
_REACHED_M = 0.003

Send = Callable[[JointTrajectory], None]


class _Running:
    """One goal at a time, which ends at a simulated time or when it is interrupted."""

    def __init__(self, node: Node) -> None:
        self._node, self._lock = node, threading.Lock()
        self._end_s, self._ended = 0.0, Future()

    def until(self, end_s: float) -> Future:
        self.end(completed=False)
        with self._lock:
            self._end_s, self._ended = end_s, Future(executor=self._node.executor)
            return self._ended

    def end(self, completed: bool, now_s: float = np.inf) -> None:
        with self._lock:
            if now_s >= self._end_s and not self._ended.done():
                self._ended.set_result(completed)
                if self._node.executor:
                    self._node.executor.wake()


class Controllers:
    def __init__(self, node: Node, robot: RobotProfile, to_arm: Send, to_gripper: Send) -> None:
        self._robot, self._to_arm, self._to_gripper = robot, to_arm, to_gripper
        self._now_s, self._positions = 0.0, dict[str, float]()
        self._motion, self._grip = _Running(node), _Running(node)
        group, self._parallel = ReentrantCallbackGroup(), robot.gripper.action_type != "gripper_command"
        if robot.arm.topic:
            node.create_subscription(JointTrajectory, robot.arm.topic, to_arm, 10)
        else:
            self._follows = installed("control_msgs.action").FollowJointTrajectory
            self._arm = ActionServer(
                node,
                self._follows,
                robot.arm.action,
                self._follow,
                cancel_callback=self._cancel,
                callback_group=group,
            )
        if robot.gripper.topic:
            node.create_subscription(JointTrajectory, robot.gripper.topic, to_gripper, 10)
        else:
            actions = installed("control_msgs.action")
            self._grips = actions.ParallelGripperCommand if self._parallel else actions.GripperCommand
            self._gripper = ActionServer(
                node, self._grips, robot.gripper.action, self._close, callback_group=group
            )

    def update(self, state: JointState) -> None:
        self._now_s = seconds(state.header.stamp)
        self._positions = dict(zip(state.name, state.position, strict=True))
        for running in (self._motion, self._grip):
            running.end(completed=True, now_s=self._now_s)

    async def _follow(self, handle: Any) -> Any:
        trajectory = handle.request.trajectory
        if not handle.is_cancel_requested:
            self._to_arm(trajectory)
            if await self._motion.until(self._now_s + seconds(trajectory.points[-1].time_from_start)):
                handle.succeed()
                return self._follows.Result()
        (handle.canceled if handle.is_cancel_requested else handle.abort)()
        return self._follows.Result(error_string="The goal was cancelled or replaced.")

    def hold(self) -> None:
        joints = self._robot.arm.joints
        self._to_arm(_through(joints, np.array([[self._positions[name] for name in joints]]), 0.0))
        self._motion.end(completed=False)

    def _cancel(self, _: Any) -> CancelResponse:
        self.hold()
        return CancelResponse.ACCEPT

    async def _close(self, handle: Any) -> Any:
        gripper, command = self._robot.gripper, handle.request.command
        wanted_m = gripper.width_m([command.position[0] if self._parallel else command.position])
        start = [self._positions[name] for name in gripper.joints]
        # Gazebo's fingers are springs: they need a target past shut to press on a thin object.
        target = gripper.position(wanted_m or -gripper.squeeze_m, clip=False)
        self._to_gripper(_through(gripper.joints, np.linspace(start, [target] * len(start), 50), _GRIP_S))
        await self._grip.until(self._now_s + _GRIP_S + _SETTLE_S)
        reached = (
            abs(gripper.width_m([self._positions[name] for name in gripper.joints]) - wanted_m) < _REACHED_M
        )
        (handle.succeed if reached else handle.abort)()  # As ros2_control does without allow_stalling.
        return self._grips.Result(reached_goal=reached, stalled=not reached)


def _through(joints: list[str], positions: np.ndarray, duration_s: float) -> JointTrajectory:
    points = [
        JointTrajectoryPoint(
            positions=row, velocities=[0.0] * len(row), time_from_start=time_to_msg(t, Duration)
        )
        for t, row in zip(np.linspace(0, duration_s, len(positions)), positions.tolist(), strict=True)
    ]
    return JointTrajectory(joint_names=joints, points=points)
