"""Times ask_for_help as a client sees it."""

import contextlib
import time
from collections.abc import Callable, Iterator

import rclpy
from askfirst_msgs.srv import AskForHelp
from rclpy.node import Node

from askfirst_core.ros.conversions import object_to_msg
from askfirst_core.ros.nodes import NAMESPACE, spinning
from askfirst_core.ros.waiting import call, checked
from introplan_planner.situation import Situation


@contextlib.contextmanager
def asking(check: Callable[[], None]) -> Iterator[Callable[[Situation], object]]:
    """Waits until the planner serves; `check` raises if it never will."""
    context = rclpy.Context()
    context.init()
    try:
        node = Node("planner_timing", namespace=NAMESPACE, context=context)
        client = node.create_client(AskForHelp, "ask_for_help")

        def ask(situation: Situation) -> object:
            objects = list(map(object_to_msg, situation.objects))
            request = AskForHelp.Request(instruction=situation.instruction, objects=objects, timeout_s=0.1)
            return checked(call(client, request))

        with spinning(node):
            while not client.service_is_ready():
                check()
                time.sleep(0.02)
            yield ask
    finally:
        context.try_shutdown()
