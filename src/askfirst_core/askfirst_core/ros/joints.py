"""The arm's measured state."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import takewhile

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds
from askfirst_core.ros.streams import stream

_SILENCE_S = 3.0
_POLL_S = 0.02
_JUMP_S = 0.1
_JUST_NOW_S = 0.04


class JointMonitor:
    """Follows joint_states, on which the arm and the gripper may report separately."""

    def __init__(self, node: Node, robot: RobotProfile) -> None:
        self._robot = robot
        self._positions: dict[str, float] = {}
        self._states: deque[ArmState] = deque(maxlen=2000)
        self._changed, self._heard_at = threading.Condition(), -np.inf
        self._subscription = stream(node, JointState, robot.joint_states, self._on_state)

    def latest(self) -> ArmState | None:
        with self._changed:
            return self._states[-1] if self._states else None

    def silent_s(self) -> float:
        return time.monotonic() - self._heard_at

    def current(self) -> ArmState:
        """A state that has only just arrived, or else the next."""
        return (self.silent_s() < _JUST_NOW_S and self.latest()) or self.next()

    def next(self, timeout_s: float = _SILENCE_S, check: Callable[[], None] = lambda: None) -> ArmState:
        """A state that arrives after this call. `check` may raise to end the wait early."""
        known = self.latest()
        for _ in range(math.ceil(timeout_s / _POLL_S)):  # Counted, so that a stall of our own is no silence.
            with self._changed:
                if self._changed.wait_for(lambda: self.latest() is not known, _POLL_S):
                    return self._states[-1]
            check()
        topic = self._subscription.topic_name
        raise AskfirstError(Code.ARM_FAULT, f"No joint states came on {topic}; check the arm's driver.")

    def after(self, earlier: ArmState, check: Callable[[], None] = lambda: None) -> ArmState:
        """A state with a later stamp."""
        deadline = time.monotonic() + _SILENCE_S
        while (state := self.next(check=check)).stamp_s <= earlier.stamp_s:
            check()
            if time.monotonic() > deadline or state.stamp_s < earlier.stamp_s:
                raise AskfirstError(
                    Code.ARM_FAULT, "The arm's clock stopped or jumped back; is the simulator paused?"
                )
        return state

    def nearest(self, stamp_s: float) -> ArmState:
        with self._changed:
            return min(self._states, key=lambda state: abs(state.stamp_s - stamp_s))

    def since(self, stamp_s: float) -> list[ArmState]:
        with self._changed:
            return list(takewhile(lambda state: state.stamp_s >= stamp_s, reversed(self._states)))[::-1]

    def _on_state(self, message: JointState) -> None:
        self._positions.update(zip(message.name, message.position, strict=False))
        arm, gripper = self._robot.arm.joints, self._robot.gripper.joints
        if arm[0] in message.name and self._positions.keys() >= {*arm, *gripper}:
            joints, width = (
                np.array([self._positions[name] for name in arm]),
                self._robot.gripper.width_m([self._positions[name] for name in gripper]),
            )
            state = ArmState(seconds(message.header.stamp), joints, width)
            with self._changed:
                # After the clock has jumped back, old states would pass for those of a frame's moment.
                if self._states and state.stamp_s < self._states[-1].stamp_s - _JUMP_S:
                    self._states.clear()
                self._states.append(state)
                self._heard_at = time.monotonic()
                self._changed.notify_all()
