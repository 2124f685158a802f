"""What MoveIt, controllers and grippers are known to do, injected without them."""

import queue
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from std_msgs.msg import String

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import ARM_GROUP, RobotModel
from askfirst_core.options import Option
from askfirst_core.robot import load_robot
from plan_act_executor import moveit_replies
from plan_act_executor.choreography import Move
from plan_act_executor.hand import Hand
from plan_act_executor.motion import World
from plan_act_executor.recovery import note_failure
from plan_act_executor.ros.brake import Brake

ROBOT = load_robot()


def test_the_brake_tells_moveit_to_stop_since_a_cancel_would_not(rig):
    cell, heard = rig(watchdog=False), queue.Queue()
    cell.node.create_subscription(String, "trajectory_execution_event", heard.put, 10)
    brake = Brake(cell.node, load_robot("panda_moveit"), cell.arm.joints)
    cell.until(lambda: brake.apply() or not heard.empty())
    assert heard.get().data == "stop"


def test_a_start_that_has_drifted_is_planned_again_once_and_then_asked_about():
    asked, progress = [], SimpleNamespace(failed=[], tries=Counter(), notes=[])
    task = SimpleNamespace(choose=lambda question, _: asked.append(question) or 0)
    refusal = AskfirstError(Code.UNSAFE_MOTION, "It does not start where the arm is.")
    for questions in (0, 1):
        note_failure(task, progress, Option("bring", "pen"), refusal, more=False)
        assert len(asked) == questions


def test_a_joint_outside_its_limit_is_a_fault_of_the_arm_and_not_of_the_goal():
    start_state_invalid = SimpleNamespace(error_code=SimpleNamespace(val=-26))
    with pytest.raises(AskfirstError, match="outside MoveIt's limits") as caught:
        moveit_replies.solution_rad(start_state_invalid, ROBOT.arm.joints)
    assert caught.value.code is Code.ARM_FAULT


@pytest.mark.parametrize("name", ["panda_sim", "ur5_sim"])
def test_home_is_well_inside_the_limits_and_no_grip_asks_for_more_than_the_fingers_have(name):
    robot = load_robot(name)
    lowest, highest = RobotModel(robot).scene.getPositionLimitVectors(ARM_GROUP)
    assert np.minimum(robot.arm.home - lowest, highest - robot.arm.home).min() > 0.05
    assert [robot.gripper.position(width_m) for width_m in (-1, 1)] == [
        robot.gripper.closed,
        robot.gripper.open,
    ]


class Fingers:
    """They stall on an object of the given width."""

    def __init__(self, object_m):
        self.object_m, self.width_m = object_m, 0.07

    def grip(self, width_m):
        self.width_m = max(width_m, self.object_m)

    def state(self):
        return ArmState(0.0, np.array(ROBOT.arm.home), self.width_m)


@pytest.mark.parametrize(
    ("object_m", "held"), [(0.04, True), (0.028, True), (0.052, True), (0.0, False), (0.005, False)]
)
def test_a_grasp_is_judged_by_the_measured_width_with_room_for_error(tmp_path, object_m, held):
    fingers = Fingers(object_m)
    hand, lift = (
        Hand(ROBOT.gripper, fingers, tmp_path / "load.json"),
        Move("lift", None, World((), 0.04), "close"),
    )
    hand.prepare(lift, None)
    if held:
        hand.require_grasp(fingers.width_m, lift, fresh=True)
    else:
        with pytest.raises(AskfirstError, match="not held") as caught:
            hand.require_grasp(fingers.width_m, lift, fresh=True)
        assert caught.value.code is Code.GRASP_FAILED
    assert hand.holding() == held
