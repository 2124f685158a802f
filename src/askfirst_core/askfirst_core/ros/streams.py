"""Subscriptions to a sensor's topics, each on a thread of its own.

Jazzy's Python executors gather all of a node's entities anew, several times, for each message. At a sensor's
rate that takes a tenth of a core, and holds the GIL against the node's real work.
"""

import threading
import traceback
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.exceptions import InvalidHandle
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.subscription import Subscription

_WAIT_NS = 100_000_000


class _Unserved(CallbackGroup):
    """Executors pass its members by."""

    def can_execute(self, entity: Any) -> bool:
        return False


def stream(node: Node, kind: type, topic: str, receive: Callable[[Any], None]) -> Subscription:
    """`receive` gets each message, in order, for as long as the node lives."""
    subscription = node.create_subscription(
        kind, topic, receive, qos_profile_sensor_data, callback_group=_Unserved()
    )
    waits = rclpy_implementation.WaitSet(1, 0, 0, 0, 0, 0, node.context.handle)

    def take() -> Any:
        """As rclpy.wait_for_message does, but for a subscription that lasts."""
        with subscription.handle:
            waits.clear_entities()
            waits.add_subscription(subscription.handle)
            waits.wait(_WAIT_NS)
            return subscription.handle.take_message(kind, False)

    def serve() -> None:
        while node.context.ok() and threading.main_thread().is_alive():
            try:
                if taken := take():
                    receive(taken[0])
            except InvalidHandle:  # The node was destroyed.
                return
            except Exception:  # One bad message must not leave a node alive but deaf.
                node.get_logger().error(traceback.format_exc())

    threading.Thread(target=serve, name=topic).start()
    return subscription
