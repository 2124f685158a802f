"""A node's health on /diagnostics, for rqt_robot_monitor, Foxglove and `doctor`."""

import secrets
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from askfirst_core.errors import Code
from askfirst_core.ros.qos import latched

_PERIOD_S = 1.0
_ERRORS = {
    Code.UNAVAILABLE,
    Code.INTERNAL,
    Code.MODEL_ERROR,
    Code.NO_FRAME,
    Code.BAD_FRAME,
    Code.NO_TRANSFORM,
}
_ERRORS |= {Code.ARM_FAULT}
_WARNINGS = {Code.DISARMED, Code.UNSAFE_MOTION, Code.STILL_HOLDING}


class Diagnostics:
    """The level follows the node's last reply: a refused instruction is no fault, a silent camera is."""

    def __init__(self, node: Node) -> None:
        self.values: dict[str, Any] = {}
        self.warning = ""  # One that stands whatever the replies are.
        self._node, self._health = node, (DiagnosticStatus.OK, "Running.")
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", latched())
        self._life = secrets.token_hex(4)
        # In a group of its own, since the other nodes take silence for death.
        node.create_timer(
            _PERIOD_S,
            self._publish,
            MutuallyExclusiveCallbackGroup(),
            Clock(clock_type=ClockType.STEADY_TIME),
        )

    def record(self, code: str, message: str) -> None:
        if code in _ERRORS | _WARNINGS:
            self._health = (DiagnosticStatus.ERROR if code in _ERRORS else DiagnosticStatus.WARN, message)
        else:
            self._health = (DiagnosticStatus.OK, "Running.")

    def _publish(self) -> None:
        level, message = self._health
        if self.warning and level == DiagnosticStatus.OK:
            level, message = DiagnosticStatus.WARN, self.warning
        values = [KeyValue(key=key, value=str(value)) for key, value in dict(self.values).items()]
        name = self._node.get_fully_qualified_name()
        report = DiagnosticArray(
            status=[
                DiagnosticStatus(
                    level=level, name=name, message=message, hardware_id=self._life, values=values
                )
            ]
        )
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)


def diagnose(node: Node) -> Diagnostics:
    """The node's one publisher of diagnostics, started by the first call."""
    if "diagnostics" not in vars(node):
        vars(node)["diagnostics"] = Diagnostics(node)
    return vars(node)["diagnostics"]
