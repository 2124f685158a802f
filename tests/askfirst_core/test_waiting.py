import re
from pathlib import Path

import pytest
import rclpy
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.nodes import spinning
from askfirst_core.ros.waiting import call, wait_for


def test_a_callback_may_wait_for_another_service_and_its_node_serves_on(ros):
    node, user = (rclpy.create_node(name, context=ros) for name in ("relay", "user"))
    group = MutuallyExclusiveCallbackGroup()
    inner = node.create_client(Trigger, "inner", callback_group=group)
    user.create_service(Trigger, "inner", lambda *_: Trigger.Response(message="inner"))
    node.create_service(Trigger, "outer", lambda request, _: call(inner, request))
    outer = user.create_client(Trigger, "outer")
    with spinning(node, user):
        assert [call(outer, Trigger.Request()).message for _ in range(2)] == ["inner"] * 2


def test_a_reply_that_never_comes_ends_the_wait():
    with pytest.raises(AskfirstError, match="move_group gave no reply") as caught:
        wait_for(Future(), 0.05, "move_group")
    assert caught.value.code is Code.UNAVAILABLE


def test_one_module_owns_all_spinning_and_nothing_imports_a_library_known_to_break():
    sources = {path: path.read_text() for path in (Path(__file__).parents[2] / "src").glob("*/*/**/*.py")}

    def using(pattern):
        return [path.name for path, text in sources.items() if re.search(pattern, text)]

    assert using(r"\.spin(_once|_until_future_complete)?\(") == ["nodes.py"]
    # The first spins on its own, the second is tied to NumPy 1, and Gazebo's clouds are turned wrongly.
    assert using(r"(import|from) .*\b(pymoveit2|cv_bridge|PointCloud2|pointcloud_packed_pb2)\b") == []
