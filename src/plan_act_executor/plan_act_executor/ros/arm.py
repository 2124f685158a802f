"""An arm that is watched while it moves, whichever way its trajectories are sent."""

import contextlib
from collections.abc import Callable
from typing import Protocol

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Float64
from trajectory_msgs.msg import JointTrajectory

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.joints import JointMonitor
from plan_act_executor.motion import Halt, Trajectory
from plan_act_executor.ros.brake import BRAKING_S, Brake
from plan_act_executor.ros.grippers import connect_gripper
from plan_act_executor.ros.heartbeat import Watchdog
from plan_act_executor.ros.trajectories import trajectory_to_msg
from plan_act_executor.timing import led_in
from plan_act_executor.tracking import Tracker, at_rest

_BRAKINGS = 7


class Driver(Protocol):
    def start(self, trajectory: Trajectory) -> None: ...

    def finished(self, robot_s: float) -> bool:
        """Whether the driver is free for another trajectory. Raises if it gave up on this one, or is lost."""


class SupervisedArm:
    def __init__(self, node: Node, robot: RobotProfile, driver: Driver) -> None:
        self.joints = JointMonitor(node, robot)
        self._driver, self._gripper = driver, connect_gripper(node, robot.gripper, self.joints)
        self._brake, self._watchdog = Brake(node, robot, self.joints), Watchdog(node)
        self._sent = node.create_publisher(JointTrajectory, "trajectories", 10)
        self._names, self._speed_share = robot.arm.joints, 1.0
        if robot.arm.speed_slider:
            node.create_subscription(
                Float64, robot.arm.speed_slider, self._on_slider, qos_profile_sensor_data
            )

    def state(self) -> ArmState:
        return self.joints.current()

    def grip(self, width_m: float) -> None:
        """Move the fingers toward a width, until they get there or stall on something."""
        self._watchdog.require_armed()
        self._gripper(width_m)

    def follow(self, trajectory: Trajectory, check: Callable[[], None]) -> None:
        state = self.joints.next(check=check)
        with self._watchdog.watching():
            check()
            try:
                self._run(led_in(trajectory, state.joints_rad), state, check)
            except BaseException as error:
                rested = self._halt()
                faulted = isinstance(error, AskfirstError) and error.code is Code.ARM_FAULT
                try:
                    if faulted:  # A driver reports a stop as its failure, maybe before the stop reaches us.
                        with contextlib.suppress(Halt):
                            check()
                finally:
                    if faulted or not rested:
                        self._watchdog.disarm()
                if not (faulted or rested):
                    raise AskfirstError(
                        Code.ARM_FAULT, "The arm was not seen to come to rest, and is disarmed; check it."
                    ) from error
                if isinstance(error, Halt):
                    self._require_resumable(state)
                raise

    def _require_resumable(self, start: ArmState) -> None:
        """Stale frames may be only the first sign of something worse."""
        if self.joints.next().stamp_s < start.stamp_s:
            self._watchdog.disarm()
            raise AskfirstError(
                Code.ARM_FAULT, "The arm's clock jumped back, so it is disarmed; check its driver."
            )
        try:
            self._watchdog.require_armed()
        except AskfirstError as error:
            raise AskfirstError(Code.ARM_FAULT, error.message) from None

    def _run(self, trajectory: Trajectory, state: ArmState, check: Callable[[], None]) -> None:
        self._driver.start(trajectory)
        state = self.joints.latest() or state
        if self._sent.get_subscription_count():
            self._sent.publish(trajectory_to_msg(trajectory, self._names))
        tracker = Tracker(trajectory, state)
        while True:
            state = self.joints.after(state, check)
            check()
            arrived = tracker.arrived(state, self._speed_share)
            if self._driver.finished(state.stamp_s) and arrived:
                return

    def _halt(self) -> bool:
        """Whether the arm came to rest. A goal that was still on its way needs the brake again."""
        self._watchdog.outwait_stall()
        with contextlib.suppress(AskfirstError):
            for _ in range(_BRAKINGS):
                self._brake.apply()
                state = braked = self.joints.next()
                self._brake.catch_up()
                while state.stamp_s < braked.stamp_s + BRAKING_S:
                    state = self.joints.after(state)
                    if at_rest(self.joints.since(braked.stamp_s)) and self._idle(state):
                        return True
        return False

    def _idle(self, state: ArmState) -> bool:
        try:
            return self._driver.finished(state.stamp_s)
        except AskfirstError:
            return True

    def _on_slider(self, percent: Float64) -> None:
        self._speed_share = min(max(percent.data / 100, 0.0), 1.0)
