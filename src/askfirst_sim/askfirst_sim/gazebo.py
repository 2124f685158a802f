"""A client of the running simulator: sets the table, and reads true poses for the judge."""

import itertools
import queue
import time
from pathlib import Path
from typing import Any

import numpy as np
from gz.msgs11.boolean_pb2 import Boolean
from gz.msgs11.entity_factory_pb2 import EntityFactory
from gz.msgs11.entity_pb2 import Entity
from gz.msgs11.image_pb2 import Image
from gz.msgs11.pose_v_pb2 import Pose_V
from gz.transport14 import Node

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.poses import pose_matrix
from askfirst_sim.body_files import describe_body, part_name
from askfirst_sim.scenes import Body
from askfirst_sim.topics import CAMERA, WORLD

_TIMEOUT_S = 60.0
_SETTLE_S = 0.4


class Gazebo:
    """It subscribes only for a moment at a time: a request stalls while a Python subscriber is live."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._node = Node()
        self._numbers = itertools.count()
        self.models: dict[str, str] = {}  # Scene name to Gazebo's.

    def set_table(self, bodies: list[Body]) -> None:
        """Replace whatever is on the table, and wait until the new objects have settled."""
        for model in self.models.values():
            self.request("remove", Entity(name=model, type=Entity.MODEL))
        self.models = {body.name: f"object_{next(self._numbers)}" for body in bodies}
        for body in bodies:
            self.request(
                "create", EntityFactory(sdf=describe_body(body, self.models[body.name], self._folder))
            )
        deadline = time.monotonic() + _TIMEOUT_S
        while missing := set(self.models.values()) - {pose.name for pose in self._snapshot().pose}:
            if time.monotonic() > deadline:
                raise AskfirstError(
                    Code.UNAVAILABLE, f"Gazebo did not load {len(missing)} objects; see its log."
                )
        if not all(body.posing for body in bodies):
            self.wait(_SETTLE_S)

    def wait(self, simulated_s: float) -> None:
        until = self._time_s() + simulated_s
        while self._time_s() < until:
            time.sleep(0.05)

    def true_poses(self) -> dict[str, np.ndarray]:
        """Scene name to the 4x4 pose of the object's bounding-box centre."""
        poses = {pose.name: pose for pose in self._snapshot().pose}
        return {name: _matrix(poses[model]) for name, model in self.models.items()}

    def part_poses(self) -> dict[str, np.ndarray]:
        """Scene name to the pose of the object's moving part, in the object's frame."""
        poses = {pose.name: pose for pose in self._snapshot().pose}
        return {
            name: _matrix(poses[link])
            for name, model in self.models.items()
            if (link := part_name(model)) in poses
        }

    def picture(self) -> tuple[np.ndarray, np.ndarray]:
        """Colour and depth in metres, for making training data while nothing moves."""
        color, depth = (
            self._receive(Image, f"{CAMERA}/{topic}", skip=1) for topic in ("image", "depth_image")
        )
        size = (color.height, color.width)
        return np.frombuffer(color.data, np.uint8).reshape(*size, 3), np.frombuffer(
            depth.data, np.float32
        ).reshape(size)

    def _time_s(self) -> float:
        stamp = self._snapshot().header.stamp
        return stamp.sec + stamp.nsec * 1e-9

    def _snapshot(self) -> Pose_V:
        return self._receive(Pose_V, f"/world/{WORLD}/pose/info")

    def _receive(self, kind: type, topic: str, skip: int = 0) -> Any:
        received: queue.Queue = queue.Queue()
        self._node.subscribe(kind, topic, received.put)
        try:
            return [received.get(timeout=_TIMEOUT_S) for _ in range(skip + 1)][-1]
        except queue.Empty:
            raise AskfirstError(
                Code.UNAVAILABLE, f"Gazebo publishes nothing on {topic}; see its log."
            ) from None
        finally:
            self._node.unsubscribe(topic)
            time.sleep(0.05)  # A callback still on its way needs the GIL, which a request would keep from it.

    def request(self, service: str, request: Any) -> None:
        answered, reply = self._node.request(
            f"/world/{WORLD}/{service}", request, type(request), Boolean, int(_TIMEOUT_S * 1000)
        )
        if not (answered and reply.data):
            raise AskfirstError(Code.UNAVAILABLE, f"Gazebo did not {service} an object; see its log.")


def _matrix(pose: Any) -> np.ndarray:
    return pose_matrix(pose.position, pose.orientation)
