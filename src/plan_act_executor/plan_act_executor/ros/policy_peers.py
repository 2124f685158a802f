"""Peers whose steps are grounded by a distilled policy, in place of marks and their chooser."""

import threading
from functools import partial
from typing import Any

from askfirst_msgs.msg import Scene
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import Image

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.pictures import from_jpeg
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import seconds, transform_from_msg
from askfirst_core.ros.images import depth_from_msg
from askfirst_core.scene import SceneObject
from plan_act_executor.policy.policy import Policy
from plan_act_executor.policy.view import top_view
from plan_act_executor.ros.peers import RosPeers
from plan_act_executor.task import Task

_FRAME_TIMEOUT_S = 10.0


class PolicyPeers(RosPeers):
    """It reads the frames that perception publishes, which are those that episodes hold."""

    def __init__(
        self, node: Node, timeout_s: float, pictures: bool, policy: Policy, robot: RobotProfile
    ) -> None:
        super().__init__(node, timeout_s, pictures)
        self._policy, self._robot = policy, robot
        self._latest: dict[type, Any] = {Scene: Scene(), Image: Image()}
        self._arrived, group = threading.Condition(), MutuallyExclusiveCallbackGroup()
        for kind, topic in ((Scene, "scene"), (Image, "scene/depth")):
            node.create_subscription(kind, topic, partial(self._keep, kind), 1, callback_group=group)

    def ground(self, task: Task, step: Option) -> tuple[list[SceneObject], list[Affordance]]:
        if step.skill not in self._policy.skills:
            return super().ground(task, step)
        seen = self.look(task, skip_names=True)
        with self._arrived:
            if not self._arrived.wait_for(partial(self._have, task.seen_s), _FRAME_TIMEOUT_S):
                raise AskfirstError(Code.NO_FRAME, "No frame came on scene/depth; check the perception node.")
            scene, depth = self._latest.values()
        pose = transform_from_msg(scene.base_from_camera)
        view = top_view(from_jpeg(task.picture), depth_from_msg(depth), scene.intrinsics, pose, self._robot)
        task.report("policy", "the distilled policy proposes the motion")
        return seen, self._policy.affordances(view, step, seen, self._robot)

    def _have(self, stamp_s: float) -> bool:
        return all(seconds(one.header.stamp) >= stamp_s for one in self._latest.values())

    def _keep(self, kind: type, message: Any) -> None:
        with self._arrived:
            self._latest[kind] = message
            self._arrived.notify_all()
