"""Tells the arm to hold still, whoever set it moving."""

import numpy as np
from action_msgs.srv import CancelGoal
from rclpy.node import Node
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from askfirst_core.robot import RobotProfile
from askfirst_core.ros.joints import JointMonitor
from plan_act_executor.motion import Trajectory
from plan_act_executor.ros.trajectories import trajectory_to_msg

BRAKING_S = 0.3  # On the robot's clock. Applied more often, a hold point would creep.
_FRESH_S = 0.5


class Brake:
    def __init__(self, node: Node, robot: RobotProfile, joints: JointMonitor) -> None:
        self._robot, self._joints = robot, joints
        self._owed = False
        arm, moveit = robot.arm, robot.move_group
        self._hold = arm.topic and node.create_publisher(JointTrajectory, arm.topic, 10)
        self._cancel = arm.action and node.create_client(CancelGoal, f"{arm.action}/_action/cancel_goal")
        self._event = moveit and node.create_publisher(String, moveit.name("trajectory_execution_event"), 10)

    def apply(self) -> None:
        """Returns at once."""
        if self._cancel:
            # An empty request cancels every goal of the controller, so this works with move_group dead.
            self._cancel.call_async(CancelGoal.Request())
        if self._event:
            # Cancelling execute_trajectory does not stop the arm: moveit/moveit2#2808.
            self._event.publish(String(data="stop"))
        self._owed = bool(self._hold)
        self.catch_up()

    def catch_up(self) -> None:
        """Sends a hold that is owed, if joint states are fresh. An old position would throw the arm back."""
        if (
            self._hold
            and self._owed
            and self._joints.silent_s() < _FRESH_S
            and (state := self._joints.latest())
        ):
            self._owed = False
            here = np.array([state.joints_rad])
            hold = Trajectory(np.array([0.1]), here, 0 * here)
            self._hold.publish(trajectory_to_msg(hold, self._robot.arm.joints))
