"""Faults of a controller, played by a node that reports joint states and never moves."""

import itertools
import queue

import numpy as np
import pytest
import rclpy
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import load_robot
from askfirst_core.ros.conversions import time_to_msg
from askfirst_core.ros.nodes import spinning
from plan_act_executor.motion import Trajectory
from plan_act_executor.ros.arm import TopicArm

ROBOT = load_robot()


@pytest.mark.parametrize(("tick_s", "cause"), [(0.05, "did not follow"), (0.0, "clock stopped")])
def test_a_stuck_arm_is_told_to_hold_where_it_is(ros, tick_s, cause):
    node, controller = (rclpy.create_node(name, context=ros) for name in ("executor", "controller"))
    commands, clock = queue.Queue(), itertools.count(1.0, tick_s)
    controller.create_subscription(JointTrajectory, ROBOT.arm.topic, commands.put, 10)
    states = controller.create_publisher(JointState, "joint_states", 10)
    joints = {"name": ROBOT.arm.joints + ROBOT.gripper.joints, "position": [*ROBOT.arm.home, 0.04, 0.04]}
    controller.create_timer(
        0.02, lambda: states.publish(JointState(header=Header(stamp=time_to_msg(next(clock))), **joints))
    )
    arm = TopicArm(node, ROBOT)
    positions = np.linspace(ROBOT.arm.home, np.add(ROBOT.arm.home, 1.0), 50)

    with spinning(node, controller):
        with pytest.raises(AskfirstError, match=cause) as caught:
            arm.follow(Trajectory(np.linspace(0, 5, 50), positions, 0 * positions), lambda: None)
        sent, hold = commands.get(timeout=5), commands.get(timeout=5)
        assert next(clock) < 6, "the fault was noticed only after the trajectory's end"
    assert caught.value.code is Code.ARM_FAULT
    assert len(sent.points) == 50
    assert [list(point.positions) for point in hold.points] == [ROBOT.arm.home]
