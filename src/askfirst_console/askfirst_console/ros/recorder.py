"""The episode_recorder node: writes each task to an MCAP file."""

import time
from functools import partial
from typing import Any

from askfirst_msgs import msg
from pydantic import Field
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from askfirst_console.recording import Recording
from askfirst_console.ros.definitions import definition, type_name
from askfirst_core.config import Strict
from askfirst_core.episodes.library import Library
from askfirst_core.errors import Code
from askfirst_core.pictures import jpeg
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.diagnostics import diagnose
from askfirst_core.ros.images import color_from_msg, picture_to_msg
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, run_node
from askfirst_core.ros.pulses import OVERDUE_S, Pulses
from askfirst_core.ros.qos import latched

_FLUSH_S = 0.5
_DECISIONS = {
    "prediction_sets": msg.PredictionSet,
    "model_exchanges": msg.ModelExchange,
    "scene": msg.Scene,
    "step_results": msg.StepResult,
    "teleop": msg.TeleopState,
    "halts": msg.Status,
}
_BULKY = {
    "scene/picture": CompressedImage,
    "scene/depth": Image,
    "markers": MarkerArray,
    "planned_path": MarkerArray,
    "trajectories": JointTrajectory,
    "/tf": TFMessage,
}


class Settings(Strict):
    robot: str = Field(DEFAULT_ROBOT, description="A profile in config/robots.")
    episodes: str = Field("", description="The folder of episodes; empty for the user's data folder.")
    max_gb: float = Field(5.0, gt=0, description="The cap on that folder.")
    frame_rate_hz: float = Field(5.0, gt=0, le=60, description="The most camera frames kept each second.")


class RecorderNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("episode_recorder", namespace=NAMESPACE, **options)
        self._settings = settings = declare_settings(self, Settings)
        robot, library = load_robot(settings.robot), Library(settings.episodes)
        library.mend()
        self.recording = Recording(library, settings.max_gb * 1e9, self._report)
        self._framed_at, self._ended, self._problem = 0.0, False, ""
        self._task_at = 0.0
        Pulses(self, self._on_restart)
        self._static: list[bytes] = []
        self._camera = robot.camera
        self._info = b""
        # Subscriptions that are ready together are served in this order, so a task begins before its events.
        self._tasks = self.create_subscription(msg.TaskState, "task", self._on_task, 100)
        for topics, bulky in ((_DECISIONS, False), (_BULKY, True)):
            for topic, kind in topics.items():
                self.create_subscription(kind, topic, partial(self._write, topic, kind, bulky), 100, raw=True)
        self.create_subscription(msg.HelpRequestArray, "help_requests", self._on_requests, 100)
        self.create_subscription(msg.HelpResult, "help_results", self._on_result, 100)
        self.create_subscription(TFMessage, "/tf_static", self._static.append, latched(100), raw=True)
        for kind, topic, receive in (
            (JointState, robot.joint_states, partial(self._write, robot.joint_states, JointState, True)),
            (CameraInfo, robot.camera.info, partial(setattr, self, "_info")),
            (Image, robot.camera.color, self._on_frame),
        ):
            self.create_subscription(kind, topic, receive, qos_profile_sensor_data, raw=True)
        self.create_timer(_FLUSH_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _on_task(self, task: msg.TaskState) -> None:
        if task.id != self.recording.task_id:
            self.recording.begin(task.id, instruction=task.instruction, robot=self._settings.robot)
            for links in self._static:
                self._write("/tf_static", TFMessage, False, links)
        self._write("task", msg.TaskState, False, serialize_message(task))
        self._ended, self._task_at = bool(task.outcome), time.monotonic()
        if self._ended:
            self.recording.note(outcome=task.outcome, message=task.status.message, questions=task.questions)

    def _on_restart(self, name: str) -> None:
        if name == "plan_act_executor" and time.monotonic() > self._task_at + OVERDUE_S:
            self._ended = True

    def _on_requests(self, requests: msg.HelpRequestArray) -> None:
        self._write("help_requests", msg.HelpRequestArray, False, serialize_message(requests))

    def _on_result(self, result: msg.HelpResult) -> None:
        self._write("help_results", msg.HelpResult, False, serialize_message(result))
        if result.state == result.CHOSEN or result.answer:
            self.recording.note(labelled=True)

    def _on_frame(self, cdr: bytes) -> None:
        if (
            self.recording.running
            and time.monotonic() >= self._framed_at + 0.9 / self._settings.frame_rate_hz
        ):
            self._framed_at, image = time.monotonic(), deserialize_message(cdr, Image)
            picture = picture_to_msg(jpeg(color_from_msg(image)), header=image.header)
            self._write(f"{self._camera.color}/compressed", CompressedImage, True, serialize_message(picture))
            if self._info:
                self._write(self._camera.info, CameraInfo, True, self._info)

    def _write(self, topic: str, kind: type, bulky: bool, cdr: bytes) -> None:
        if self.recording.running:
            self.recording.write(
                self.resolve_topic_name(topic), type_name(kind), definition(kind), cdr, bulky
            )

    def _tick(self) -> None:
        if self._ended or not self._tasks.get_publisher_count():
            self.recording.end()
        self.recording.flush()

    def _report(self, problem: str) -> None:
        if problem and problem != self._problem:
            self.get_logger().error(problem)
        self._problem = problem
        diagnose(self).record(Code.UNAVAILABLE if problem else "ok", problem)


def main() -> None:
    run_node(RecorderNode, threaded=False, after_exit=lambda node: node.recording.end())


if __name__ == "__main__":
    main()
