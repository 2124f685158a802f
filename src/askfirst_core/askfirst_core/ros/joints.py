"""The arm's measured state."""

import threading
from collections import deque

import numpy as np
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds

_SILENCE_S = 3.0


class JointMonitor:
    """Follows joint_states, on which the arm and the gripper may report separately."""

    def __init__(self, node: Node, robot: RobotProfile) -> None:
        self._robot = robot
        self._positions: dict[str, float] = {}
        self._states: deque[ArmState] = deque(maxlen=2000)
        self._changed = threading.Condition()
        self._subscription = node.create_subscription(
            JointState,
            "joint_states",
            self._on_state,
            qos_profile_sensor_data,
            callback_group=MutuallyExclusiveCallbackGroup(),
        )

    def next(self, timeout_s: float = _SILENCE_S) -> ArmState:
        """A state that arrives after this call."""
        with self._changed:
            if not self._changed.wait(timeout_s):
                topic = self._subscription.topic_name
                raise AskfirstError(
                    Code.ARM_FAULT, f"No joint states came on {topic}; check the arm's driver."
                )
            return self._states[-1]

    def nearest(self, stamp_s: float) -> ArmState:
        with self._changed:
            return min(self._states, key=lambda state: abs(state.stamp_s - stamp_s))

    def since(self, stamp_s: float) -> list[ArmState]:
        with self._changed:
            return [state for state in self._states if state.stamp_s >= stamp_s]

    def _on_state(self, message: JointState) -> None:
        self._positions.update(zip(message.name, message.position, strict=False))
        arm, gripper = self._robot.arm.joints, self._robot.gripper.joints
        if arm[0] in message.name and self._positions.keys() >= {*arm, *gripper}:
            joints, width = (
                np.array([self._positions[name] for name in arm]),
                sum(map(self._positions.__getitem__, gripper)),
            )
            with self._changed:
                self._states.append(ArmState(seconds(message.header.stamp), joints, width))
                self._changed.notify_all()
