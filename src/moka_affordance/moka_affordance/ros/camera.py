"""Fresh RGB-D frames from a camera's topics."""

import threading
from collections import deque
from functools import partial
from typing import Any

import numpy as np
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds
from askfirst_core.ros.images import color_from_msg, depth_from_msg
from askfirst_core.ros.streams import stream
from askfirst_core.ros.transforms import Transforms
from moka_affordance.frames import Frame, Intrinsics

_MAX_SKEW_S = 0.04


class Camera:
    def __init__(self, node: Node, robot: RobotProfile) -> None:
        self._node, self._robot = node, robot
        self._transforms = Transforms(node, MutuallyExclusiveCallbackGroup(), robot)
        self._changed = threading.Condition()
        topics = robot.camera
        self._recent: dict[str, deque] = {
            topic: deque(maxlen=3) for topic in (topics.color, topics.depth, topics.info)
        }
        for topic in self._recent:
            kind = CameraInfo if topic == topics.info else Image
            stream(node, kind, topic, partial(self._keep, topic))

    def frame(self, not_before_s: float, timeout_s: float, posed: bool = True) -> tuple[Frame, Header]:
        """The first frame stamped at or after a time on the robot's clock. Only `posed` needs TF."""
        with self._changed:
            found = self._changed.wait_for(lambda: self._matched(not_before_s), timeout_s)
            if not found:
                raise AskfirstError(Code.NO_FRAME, self._why_none(not_before_s))
        color, depth, info = found
        if (depth.header.frame_id, info.width, info.height) != (
            color.header.frame_id,
            color.width,
            color.height,
        ):
            raise AskfirstError(
                Code.BAD_FRAME,
                "Colour, depth and CameraInfo differ in frame or size; "
                "use the aligned depth topic and the colour camera's info.",
            )
        pose = self._transforms.lookup(self._robot.base_frame, color.header.frame_id) if posed else np.eye(4)
        intrinsics = Intrinsics(*(float(info.k[index]) for index in (0, 4, 2, 5)))
        return Frame(color_from_msg(color), depth_from_msg(depth), intrinsics, pose), color.header

    def _keep(self, topic: str, message: Any) -> None:
        with self._changed:
            recent = self._recent[topic]
            if recent and seconds(message.header.stamp) < seconds(recent[0].header.stamp):
                recent.clear()  # The clock has jumped back, so the old ones would pass for new.
            recent.appendleft(message)
            self._changed.notify_all()

    def _matched(self, not_before_s: float) -> tuple[Image, Image, CameraInfo] | None:
        colors, depths, infos = self._recent.values()
        for color in colors:
            for depth in depths:
                stamps = seconds(color.header.stamp), seconds(depth.header.stamp)
                if infos and min(stamps) >= not_before_s and abs(stamps[0] - stamps[1]) <= _MAX_SKEW_S:
                    return color, depth, infos[0]
        return None

    def _why_none(self, not_before_s: float) -> str:
        for topic, messages in self._recent.items():
            name = self._node.resolve_topic_name(topic)
            if not messages:
                publishers = self._node.count_publishers(name)
                return f"Nothing came on {name}, which has {publishers} publishers; check the camera."
            lag_s = not_before_s - seconds(messages[0].header.stamp)
            if lag_s > 0 and topic != self._robot.camera.info:
                return f"{name} is {lag_s:.1f} s behind the joints; it has stalled or is on another clock."
        return f"Colour and depth are stamped over {_MAX_SKEW_S} s apart; synchronise them in the driver."
