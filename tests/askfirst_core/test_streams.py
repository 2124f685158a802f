"""Subscriptions that are served apart from the executor."""

import queue
import threading
import time

import rclpy
from std_msgs.msg import Int32

from askfirst.isolation import isolated
from askfirst_core.ros.streams import stream


def test_a_stream_needs_no_executor_outlives_a_bad_message_and_ends_with_its_node():
    heard = queue.Queue()
    with isolated():
        (context := rclpy.Context()).init()
        node = rclpy.create_node("listener", context=context)
        publisher = node.create_publisher(Int32, "numbers", 10)
        stream(node, Int32, "numbers", lambda message: heard.put(6 // message.data))
        while not publisher.get_subscription_count():
            time.sleep(0.01)
        for number in (1, 0, 2, 3):
            publisher.publish(Int32(data=number))
        assert [heard.get(timeout=5) for _ in range(3)] == [6, 3, 2]
        (thread,) = (one for one in threading.enumerate() if one.name == "numbers")
        node.destroy_node()
        thread.join(5)
        context.shutdown()
    assert not thread.is_alive()
