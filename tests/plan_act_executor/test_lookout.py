"""The check of live depth against the path ahead, and resuming a path."""

from types import SimpleNamespace

import numpy as np
import pytest
import rclpy
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from askfirst_core.arm_state import ArmState
from askfirst_core.robot import load_robot
from askfirst_core.ros.conversions import time_to_msg
from askfirst_core.scene import Box
from plan_act_executor.embedded import EmbeddedPlanner
from plan_act_executor.gate import SafetyGate
from plan_act_executor.intrusion import Cloud, Expected, IntrusionDetector
from plan_act_executor.motion import World
from plan_act_executor.mover import resumed
from plan_act_executor.ros.lookout import DepthLookout

ROBOT, EMPTY = load_robot(), World((), 0.08)
HOME = np.array(ROBOT.arm.home)


@pytest.fixture(scope="module")
def path():
    """From home to (0.5, 0.2, 0.12)."""
    goal = np.diag([1.0, -1, -1, 1])
    goal[:3, 3] = 0.5, 0.2, 0.12
    return EmbeddedPlanner(ROBOT).to_pose(HOME, goal, EMPTY)


@pytest.fixture(scope="module")
def detector():
    return IntrusionDetector(ROBOT)


def patch(center, side=0.1):
    points = np.mgrid[-side / 2 : side / 2 : 0.01, -side / 2 : side / 2 : 0.01, 0:1].reshape(3, -1).T + center
    return Cloud(points, np.full(len(points), 1e-4))


@pytest.mark.parametrize(
    ("before", "now", "known", "halts"),
    [
        ((0.5, 0.2, 0), patch((0.5, 0.2, 0.1)), [], True),
        ((0.5, 0.2, 0), patch((0.5, -0.35, 0.1)), [], False),
        ((0.5, 0.2, 0), patch((0.5, 0.2, 0.1), 0.02), [], False),
        ((0.5, 0.2, 0.1), patch((0.5, 0.2, 0.1)), [], False),
        ((0.5, 0.2, 0), patch((0.5, 0.2, 0.1)), [Box((0.5, 0.2, 0.05), (0.1, 0.1, 0.1))], False),
    ],
    ids=["a hand ahead", "a hand elsewhere", "a speck", "there all along", "a known object"],
)
def test_only_something_new_near_the_path_is_an_intrusion(detector, path, before, now, known, halts):
    detector.remember(patch(before), HOME, 0.08)
    found = detector.intrusion(now, HOME[None], 0.08, Expected(known), path.positions_rad)
    assert (found is not None) == halts


def test_stale_or_blank_depth_is_a_danger(ros, path):
    node = rclpy.create_node("executor", context=ros)
    joints = SimpleNamespace(latest=lambda: ArmState(10.0, HOME, 0.08))
    lookout = DepthLookout(node, ROBOT, joints, max_age_s=0.5)
    for stamp_s, reason in ((9.0, "1.0 s old"), (12.0, "2.0 s ahead"), (9.9, "nearly empty")):
        lookout._depth = Image(header=Header(stamp=time_to_msg(stamp_s)))
        assert reason in lookout.danger(Expected(), lambda _: path.positions_rad)
    for stamp_s in (9.0, 10.0):  # The same picture, stamped anew.
        lookout._on_depth(Image(header=Header(stamp=time_to_msg(stamp_s)), data=b"depth"))
    assert "1.0 s old" in lookout.danger(Expected(), lambda _: path.positions_rad)
    node.destroy_node()


def test_the_background_is_no_later_than_the_frame_that_the_step_was_planned_in(ros):
    node, state, remembered = rclpy.create_node("executor", context=ros), ArmState(10.0, HOME, 0.08), []
    lookout = DepthLookout(node, ROBOT, SimpleNamespace(current=lambda: state, nearest=lambda _: state), 0.5)
    lookout._cloud = lambda depth: remembered.append(bytes(depth.data)) or patch((0.5, 0, 0))
    for stamp_s, content in ((9.0, b"earlier"), (9.5, b"planned in"), (9.9, b"a hand")):
        lookout._on_depth(Image(header=Header(stamp=time_to_msg(stamp_s)), data=content))
    lookout.remember(9.5)
    lookout.remember(5.0)
    lookout.remember()
    assert remembered == [b"planned in", b"earlier", b"a hand"]
    node.destroy_node()


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_path_resumed_from_anywhere_starts_at_rest_and_passes_the_gate(path, share):
    halted = path.positions_rad[int(share * (len(path.times_s) - 1))]
    rest = resumed(path, halted)
    SafetyGate(ROBOT).check(rest, halted, EMPTY)
    assert not rest.velocities_rad_s[0].any()
    assert (rest.positions_rad[-1] == path.positions_rad[-1]).all()
