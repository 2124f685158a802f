"""Whether a task may go on. The watchdog keeps the armed state, and this follows it."""

import math
import threading
from collections import deque
from typing import Any

from askfirst_msgs.msg import Status
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node

from askfirst_core.errors import Code
from askfirst_core.robot import RobotProfile
from plan_act_executor.ros.heartbeat import Watchdog, disarmed

_HALT_TIMEOUT_S = 3.0


class Interlock:
    def __init__(self, node: Node, robot: RobotProfile) -> None:
        self.busy = threading.Lock()  # Held by whatever moves the arm.
        self._watchdog = Watchdog(node)
        # With the time that each was sent. They outlast re-arming, which must not revive a task.
        self._halts: deque[tuple[float, Status]] = deque(maxlen=100)
        self._begun_ns = 0
        receive: Any = self._on_halt  # rclpy's annotations omit the callback that takes a message's info.
        node.create_subscription(
            Status, "halts", receive, 10, callback_group=MutuallyExclusiveCallbackGroup()
        )

    def begin(self) -> None:
        """Start a task, or raise if the arm may not move."""
        self._halts.clear()
        self._begun_ns = self._watchdog.require_armed()

    def check(self) -> None:
        """Raise if the running task must end."""
        for sent_ns, halt in self._halts.copy():
            if not 0 < sent_ns < self._begun_ns:  # An earlier task's halt may come seconds late.
                raise disarmed(halt.message, Code(halt.code))

    def halt(self) -> bool:
        """End any running task, and say whether it has ended."""
        self._halts.append(
            (math.inf, Status(code=Code.CANCELLED.value, message="The executor was shut down"))
        )
        if ended := self.busy.acquire(timeout=_HALT_TIMEOUT_S):
            self.busy.release()
        return ended

    def _on_halt(self, status: Status, info: dict[str, Any]) -> None:
        self._halts.append((info["source_timestamp"], status))
