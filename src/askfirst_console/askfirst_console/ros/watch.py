"""Keeps the board up to date from the stack's topics."""

import time
from typing import Any

from askfirst_msgs import msg
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from askfirst_console.api import shapes
from askfirst_console.board import Board
from askfirst_console.ros import shapes as convert
from askfirst_core.pictures import jpeg
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.images import color_from_msg
from askfirst_core.ros.pulses import OVERDUE_S, Pulses
from askfirst_core.ros.qos import latched

_SILENT_S = 5.0
_FRAME_PERIOD_S = 1 / 16
_QUALITY = 80
_PLANNER, _EXECUTOR = "introplan_planner", "plan_act_executor"
_LEVELS: dict[bytes, Any] = {DiagnosticStatus.OK: "ok", DiagnosticStatus.WARN: "warning"}


class Watch:
    def __init__(self, node: Node, robot: RobotProfile | None, board: Board) -> None:
        self._board, self._prefix = board, f"{node.get_namespace().rstrip('/')}/"
        self._scene: msg.Scene | None = None
        self._framed_at = self._task_at = 0.0
        expected = [_PLANNER, *(["moka_affordance", _EXECUTOR, "arm_watchdog"] if robot else [])]
        self._health = {
            name: (0.0, shapes.Health(node=name, level="silent", message="", values={})) for name in expected
        }
        node.create_subscription(msg.HelpRequestArray, "help_requests", self._on_requests, latched())
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 20)
        node.create_timer(1.0, self._show_health, clock=Clock(clock_type=ClockType.STEADY_TIME))
        if not robot:
            return
        Pulses(node, self._on_restart)
        self._tasks = node.create_subscription(msg.TaskState, "task", self._on_task, latched(100))
        node.create_subscription(msg.Status, "armed", self._on_armed, latched())
        node.create_subscription(
            msg.TeleopState, "teleop", lambda one: board.set("teleop", convert.teleop(one)), latched()
        )
        node.create_subscription(msg.Scene, "scene", self._on_scene, latched())
        node.create_subscription(Image, robot.camera.color, self._on_frame, qos_profile_sensor_data, raw=True)
        if not robot.camera.mount:  # From a wrist, the path would be drawn for a view that has passed.
            node.create_subscription(MarkerArray, "planned_path", self._on_path, latched())

    def _on_requests(self, message: msg.HelpRequestArray) -> None:
        self._board.set("pictures", {one.id: bytes(one.picture.data) for one in message.requests})
        self._board.set("requests", list(map(convert.question, message.requests)))

    def _on_task(self, state: msg.TaskState) -> None:
        self._task_at = time.monotonic()
        self._board.set("task", convert.task(state, self._board.get("task")))

    def _on_armed(self, status: msg.Status) -> None:
        self._board.set("armed", shapes.Armed(armed=status.code == status.OK, message=status.message))

    def _on_scene(self, scene: msg.Scene) -> None:
        self._scene = scene
        self._board.set("scene", convert.scene(scene))

    def _on_path(self, legs: MarkerArray) -> None:
        self._board.set("path", convert.path(legs, self._scene) if self._scene else [])

    def _on_frame(self, cdr: bytes) -> None:
        if not self._board.is_followed("frame"):
            self._board.set("frame", None)
        elif time.monotonic() >= self._framed_at + _FRAME_PERIOD_S:
            self._framed_at = time.monotonic()
            # With its time, so that a picture that has not changed still shows that the camera lives.
            self._board.set(
                "frame", (self._framed_at, jpeg(color_from_msg(deserialize_message(cdr, Image)), _QUALITY))
            )

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for status in report.status:
            if status.name.startswith(self._prefix) and "/" not in (
                name := status.name.removeprefix(self._prefix)
            ):
                level, values = (
                    _LEVELS.get(status.level, "error"),
                    {one.key: one.value for one in status.values},
                )
                health = shapes.Health(node=name, level=level, message=status.message, values=values)
                self._health[name] = (time.monotonic(), health)

    def _show_health(self) -> None:
        silent = {"level": "silent", "message": "It does not report; check that it runs."}
        self._board.set(
            "health",
            [
                health if time.monotonic() < heard_at + _SILENT_S else health.model_copy(update=silent)
                for heard_at, health in self._health.values()
            ],
        )
        if self._board.get("task") and not self._tasks.get_publisher_count():
            self._lose_task()

    def _on_restart(self, name: str) -> None:
        if name == _EXECUTOR and time.monotonic() > self._task_at + OVERDUE_S:
            self._lose_task()

    def _lose_task(self) -> None:
        if (task := self._board.get("task")) and not task.outcome:
            lost = {"outcome": "failed", "code": "unavailable", "message": "The executor went away."}
            self._board.set("task", task.model_copy(update=lost))
