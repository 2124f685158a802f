"""The services that bench speed times, as a client calls them."""

from collections.abc import Callable

from askfirst_msgs.srv import AskForHelp, DescribeScene
from rclpy.node import Node

from askfirst_core.ros.conversions import object_from_msg, object_to_msg
from askfirst_core.ros.waiting import call, checked
from askfirst_core.scene import SceneObject

_TIMEOUT_S = 600.0

Seen = list[SceneObject]


def service_calls(node: Node) -> tuple[Callable[[], Seen], Callable[[str, Seen], object]]:
    """describe_scene and ask_for_help."""
    describing, asking = (
        node.create_client(DescribeScene, "describe_scene"),
        node.create_client(AskForHelp, "ask_for_help"),
    )

    def look() -> Seen:
        return list(
            map(object_from_msg, checked(call(describing, DescribeScene.Request(), _TIMEOUT_S)).objects)
        )

    def ask(instruction: str, seen: Seen) -> object:
        request = AskForHelp.Request(
            instruction=instruction, objects=list(map(object_to_msg, seen)), consult=True
        )
        return checked(call(asking, request))

    return look, ask
