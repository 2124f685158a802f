"""Watches the camera's depth while the arm moves, without waiting for the perception node."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds
from askfirst_core.ros.images import depth_from_msg
from askfirst_core.ros.joints import JointMonitor
from askfirst_core.ros.streams import stream
from askfirst_core.ros.transforms import Transforms
from plan_act_executor.intrusion import Cloud, Expected, IntrusionDetector

_COLUMNS = 130  # Of samples; about a centimetre apart at a metre.
_SKEW_S = (0.0, -0.04, 0.04)  # A frame's stamp is not quite the moment that it shows.
_LEAST_VALID = 0.2
_KEPT, _KEPT_EVERY_S = 15, 0.2  # Further back than any frame that a step is grounded in.


class DepthLookout:
    def __init__(self, node: Node, robot: RobotProfile, joints: JointMonitor, max_age_s: float) -> None:
        self._robot, self._joints, self._max_age_s = robot, joints, max_age_s
        self._detector = IntrusionDetector(robot)
        self._depth: Image | None = None
        self._earlier: deque[Image] = deque(maxlen=_KEPT)
        self._info: CameraInfo | None = None
        self._judged: tuple[Image | None, Expected | None, str] = (None, None, "")
        self._transforms = Transforms(node, MutuallyExclusiveCallbackGroup(), robot)
        self._noisy = not (robot.gazebo and robot.gazebo.ros2_control)
        stream(node, Image, robot.camera.depth, self._on_depth)
        stream(node, CameraInfo, robot.camera.info, partial(setattr, self, "_info"))

    def remember(self, as_of_s: float = math.inf) -> None:
        kept = [depth for depth in (*self._earlier.copy(), self._depth) if depth]
        earlier = [depth for depth in kept if seconds(depth.header.stamp) <= as_of_s] or kept[:1]
        if not (earlier and (cloud := self._cloud(earlier[-1]))):
            raise AskfirstError(
                Code.NO_FRAME, f"The executor gets no depth on {self._robot.camera.depth}; check the camera."
            )
        self._joints.current()  # There must be some.
        state = self._joints.nearest(seconds(earlier[-1].header.stamp))
        self._detector.remember(cloud, state.joints_rad, state.width_m)

    def danger(self, expected: Expected, ahead: Callable[[np.ndarray], np.ndarray]) -> str:
        depth = self._depth
        assert depth
        stamp_s, now = seconds(depth.header.stamp), self._joints.latest() or self._joints.next()
        if abs(age_s := now.stamp_s - stamp_s) > self._max_age_s:  # One from the future would never age.
            when = "old" if age_s > 0 else "ahead of the arm's clock"
            return f"The camera's last depth frame is {abs(age_s):.1f} s {when}."
        if self._judged[0] is not depth or self._judged[1] is not expected:
            self._judged = (depth, expected, self._judge(depth, expected, ahead(now.joints_rad)))
        return self._judged[2]

    def _on_depth(self, depth: Image) -> None:
        """Noise makes each frame differ. A driver that has lost its camera may stamp the last one anew."""
        if not (self._noisy and self._depth and memoryview(depth.data) == memoryview(self._depth.data)):
            self._depth, stamp_s = depth, seconds(depth.header.stamp)
            if self._earlier and stamp_s < seconds(self._earlier[-1].header.stamp):  # The clock jumped back.
                self._earlier.clear()
            if not self._earlier or abs(stamp_s - seconds(self._earlier[-1].header.stamp)) >= _KEPT_EVERY_S:
                self._earlier.append(depth)

    def _judge(self, depth: Image, expected: Expected, ahead_rad: np.ndarray) -> str:
        if not (cloud := self._cloud(depth)):
            return "The camera's depth is nearly empty."
        stamp_s = seconds(depth.header.stamp)
        states = self._joints.since(stamp_s - 0.5) or [self._joints.next()]
        times, joints = [s.stamp_s for s in states], np.transpose([s.joints_rad for s in states])
        recent = np.transpose([np.interp(np.add(_SKEW_S, stamp_s), times, joint) for joint in joints])
        where = self._detector.intrusion(cloud, recent, states[-1].width_m, expected, ahead_rad)
        return (
            ""
            if where is None
            else "Something is in the arm's way at ({:.2f}, {:.2f}, {:.2f}).".format(*where)
        )

    def _cloud(self, image: Image) -> Cloud | None:
        if not self._info:
            return None
        stride = max(1, image.width // _COLUMNS)
        depth_m = depth_from_msg(image)[::stride, ::stride]
        valid = np.isfinite(depth_m) & (depth_m > 0)
        if valid.mean() < _LEAST_VALID:
            return None
        fx, fy, cx, cy = (self._info.k[index] for index in (0, 4, 2, 5))
        (v, u), z = np.multiply(np.nonzero(valid), stride), depth_m[valid]
        pose = self._transforms.lookup(self._robot.base_frame, image.header.frame_id)
        points = np.column_stack([z * (u - cx) / fx, z * (v - cy) / fy, z]) @ pose[:3, :3].T + pose[:3, 3]
        return Cloud(points, (z * stride) ** 2 / (fx * fy))
