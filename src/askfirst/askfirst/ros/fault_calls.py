"""What the fault benchmark asks of the stack, beyond what the commands do."""

import numpy as np
from askfirst_msgs.srv import GetHelpResult
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from trajectory_msgs.msg import JointTrajectory

from askfirst.ros.faulty_bridge import SERVICE
from askfirst.simulation import Simulation
from askfirst_core.ros.waiting import call
from plan_act_executor.motion import Trajectory
from plan_act_executor.ros.trajectories import send


class FaultCalls:
    def __init__(self, cell: Simulation) -> None:
        self._cell = cell
        self._inject = cell.client.create_client(SetParameters, SERVICE)
        self._result = cell.client.create_client(GetHelpResult, "get_help_result")
        self._controller = cell.client.create_publisher(JointTrajectory, cell.robot.arm.topic, 10)

    def relay(self, fault: str, size: float = 0.0) -> None:
        parameter = Parameter(fault, value=float(size)).to_parameter_msg()
        call(self._inject, SetParameters.Request(parameters=[parameter]))

    def kept_answer(self, request_id: str) -> str:
        return call(self._result, GetHelpResult.Request(request_id=request_id)).result.answer

    def drive(self, goal_rad: np.ndarray, duration_s: float) -> None:
        """Straight to the controller, past the safety gate and the watchdog."""
        positions = np.linspace(self._cell.client.joints.next().joints_rad, goal_rad, 100)
        times = np.linspace(0, duration_s, len(positions))
        path = Trajectory(times, positions, np.gradient(positions, times, axis=0))
        send(self._controller, path, self._cell.robot.arm.joints)
        self._cell.gazebo.wait(duration_s + 0.5)
