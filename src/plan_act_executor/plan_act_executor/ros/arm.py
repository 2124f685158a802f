"""An arm and gripper behind joint trajectory topics."""

import time
from collections.abc import Callable

import numpy as np
from builtin_interfaces.msg import Duration
from rclpy.node import Node
from rclpy.publisher import Publisher
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import time_to_msg
from askfirst_core.ros.joints import JointMonitor
from plan_act_executor.motion import Trajectory

_ARRIVED_RAD = 0.002
_CLOSE_ENOUGH_RAD = 0.012  # Accepted after _SETTLE_S, since a load or a contact leaves some error.
_SETTLE_S = 0.4
_OFF_PATH_RAD = 0.12
_STILL_RAD_S = 0.03
_LAG_S = 1.0
_LATE_S = 3.0
_GRIP_SPEED_M_S = 0.15
_GRIP_STILL_M_S = 0.004


class TopicArm:
    def __init__(self, node: Node, robot: RobotProfile) -> None:
        self._robot = robot
        self._joints = JointMonitor(node, robot)
        self._arm = node.create_publisher(JointTrajectory, robot.arm.topic, 10)
        self._gripper = node.create_publisher(JointTrajectory, robot.gripper.topic, 10)

    def state(self) -> ArmState:
        return self._joints.next()

    def follow(self, trajectory: Trajectory, check: Callable[[], None]) -> None:
        state = start = self.state()
        _send(self._arm, self._robot.arm.joints, trajectory)
        try:
            while True:
                before, state = state, self._later(state)
                check()
                elapsed_s = state.stamp_s - start.stamp_s
                overtime_s = elapsed_s - trajectory.times_s[-1]
                # The controller starts a little after we send, so any recent point of the path will do.
                due = trajectory.times_s >= min(elapsed_s - _LAG_S, trajectory.times_s[-1])
                errors = np.abs(trajectory.positions_rad[due] - state.joints_rad).max(axis=1)
                speed = np.abs(state.joints_rad - before.joints_rad).max() / (state.stamp_s - before.stamp_s)
                tolerance = _ARRIVED_RAD if overtime_s < _SETTLE_S else _CLOSE_ENOUGH_RAD
                if overtime_s > 0 and errors[-1] < tolerance and speed < _STILL_RAD_S:
                    return
                if errors.min() > _OFF_PATH_RAD or overtime_s > _LATE_S:
                    raise AskfirstError(
                        Code.ARM_FAULT, "The arm did not follow its trajectory; check for an obstruction."
                    )
        except BaseException:
            here = np.array([state.joints_rad])
            _send(self._arm, self._robot.arm.joints, Trajectory(np.array([0.1]), here, 0 * here))
            raise

    def grip(self, width_m: float) -> None:
        """Move the fingers toward a width, until they get there or stall on something."""
        state, fingers = self.state(), self._robot.gripper.joints
        duration_s = abs(width_m - state.width_m) / _GRIP_SPEED_M_S + 0.05
        times = np.linspace(0, duration_s, 30)
        positions = np.linspace([state.width_m] * len(fingers), [width_m] * len(fingers), len(times)) / len(
            fingers
        )
        _send(self._gripper, fingers, Trajectory(times, positions, 0 * positions))
        end_s = state.stamp_s + duration_s
        while state.stamp_s < end_s + _LATE_S:
            before, state = state, self._later(state)
            still = abs(state.width_m - before.width_m) < _GRIP_STILL_M_S * (state.stamp_s - before.stamp_s)
            if still and state.stamp_s > end_s and (width_m <= 0 or abs(state.width_m - width_m) < 0.005):
                return
        raise AskfirstError(Code.ARM_FAULT, "The gripper did not reach its width; check for an obstruction.")

    def _later(self, earlier: ArmState) -> ArmState:
        deadline = time.monotonic() + _LATE_S
        while (state := self.state()).stamp_s <= earlier.stamp_s:
            if time.monotonic() > deadline or state.stamp_s < earlier.stamp_s:
                raise AskfirstError(
                    Code.ARM_FAULT, "The arm's clock stopped or jumped back; is the simulator paused?"
                )
        return state


def _send(publisher: Publisher, joints: list[str], trajectory: Trajectory) -> None:
    if not publisher.get_subscription_count():
        raise AskfirstError(Code.ARM_FAULT, f"No controller listens on {publisher.topic_name}; start it.")
    rows = zip(
        trajectory.times_s,
        trajectory.positions_rad.tolist(),
        trajectory.velocities_rad_s.tolist(),
        strict=True,
    )
    points = [
        JointTrajectoryPoint(positions=q, velocities=v, time_from_start=time_to_msg(t, Duration))
        for t, q, v in rows
    ]
    publisher.publish(JointTrajectory(joint_names=joints, points=points))
