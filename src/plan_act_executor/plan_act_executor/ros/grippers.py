"""The ways to move a gripper. Whether it holds anything is judged afterwards, from its measured width."""

from collections.abc import Callable
from functools import partial

import numpy as np
from rclpy.node import Node
from rclpy.publisher import Publisher
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.extras import installed
from askfirst_core.robot import Gripper
from askfirst_core.ros.joints import JointMonitor
from askfirst_core.ros.waiting import wait_for
from plan_act_executor.motion import Trajectory
from plan_act_executor.ros.drivers import Goals
from plan_act_executor.ros.trajectories import send

RAMP_SPEED_M_S = 0.15
_FRANKA_SPEED_M_S = 0.05
_STILL_M_S = 0.004
_REACHED_M = 0.005
_LATE_S = 3.0
_REPLY_S = 30.0

Command = Callable[[float, float], float]  # From the width now and the one wanted, to seconds still to go.


def connect_gripper(node: Node, gripper: Gripper, joints: JointMonitor) -> Callable[[float], None]:
    """A function of the width to go to. Zero or less is a grasp, which ends where the fingers stall."""
    command: Command
    if gripper.topic:
        command = partial(_ramp, gripper, node.create_publisher(JointTrajectory, gripper.topic, 10))
    else:
        command = _ACTIONS[gripper.action_type](node, gripper)

    def grip(width_m: float) -> None:
        state = joints.next()
        remaining_s = command(state.width_m, width_m)
        state = joints.latest() or state
        end_s = state.stamp_s + remaining_s
        while state.stamp_s < end_s + _LATE_S:
            before, state = state, joints.after(state)
            still = abs(state.width_m - before.width_m) < _STILL_M_S * (state.stamp_s - before.stamp_s)
            if (
                still
                and state.stamp_s > end_s
                and (width_m <= 0 or abs(state.width_m - width_m) < _REACHED_M)
            ):
                return
        raise AskfirstError(Code.ARM_FAULT, "The gripper did not reach its width; check for an obstruction.")

    return grip


def _ramp(gripper: Gripper, publisher: Publisher, start_m: float, width_m: float) -> float:
    times = np.linspace(0, abs(width_m - start_m) / RAMP_SPEED_M_S + 0.05, 30)
    ends = ([gripper.position(end_m, clip=False)] * len(gripper.joints) for end_m in (start_m, width_m))
    positions = np.linspace(next(ends), next(ends), len(times))
    send(publisher, Trajectory(times, positions, 0 * positions), gripper.joints)
    return times[-1]


def _run(goals: Goals, **fields: object) -> float:
    """Controllers abort a goal that stalls on an object, so how it ended says nothing."""
    goals.send(**fields)
    wait_for(goals.outcome, _REPLY_S, goals.name)
    return 0.0


def _gripper_command(node: Node, gripper: Gripper) -> Command:
    goals = Goals(node, installed("control_msgs.action").GripperCommand, gripper.action)
    kind = installed("control_msgs.msg").GripperCommand
    return lambda _, width_m: _run(
        goals, command=kind(position=gripper.position(width_m), max_effort=gripper.force_n)
    )


def _parallel_gripper_command(node: Node, gripper: Gripper) -> Command:
    goals = Goals(node, installed("control_msgs.action").ParallelGripperCommand, gripper.action)
    return lambda _, width_m: _run(
        goals,
        command=JointState(
            name=gripper.joints[:1], position=[gripper.position(width_m)], effort=[gripper.force_n]
        ),
    )


def _franka_grasp(node: Node, gripper: Gripper) -> Command:
    """The action is the gripper node's name. Its own GripperCommand lets go of an unexpected width."""
    actions = installed("franka_msgs.action")
    grasp = Goals(node, actions.Grasp, f"{gripper.action}/grasp")
    move = Goals(node, actions.Move, f"{gripper.action}/move")
    epsilon = installed("franka_msgs.msg").GraspEpsilon(inner=gripper.max_width_m, outer=gripper.max_width_m)

    def command(_: float, width_m: float) -> float:
        if width_m > 0:
            return _run(move, width=float(min(width_m, gripper.max_width_m)), speed=_FRANKA_SPEED_M_S)
        return _run(grasp, width=0.0, epsilon=epsilon, speed=_FRANKA_SPEED_M_S, force=gripper.force_n)

    return command


_ACTIONS = {
    "gripper_command": _gripper_command,
    "parallel_gripper_command": _parallel_gripper_command,
    "franka_grasp": _franka_grasp,
}
