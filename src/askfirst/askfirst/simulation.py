"""Starts Gazebo and the nodes, each a process of its own, on a private network."""

import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askfirst.isolation import isolated
from askfirst.processes import Processes
from askfirst.ros.client import StackClient, connected
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile, load_robot
from askfirst_sim.descriptions import write_world
from askfirst_sim.gazebo import GUI_COMMAND, Gazebo, server_command

NODES = {
    "introplan_planner": "introplan_planner.node",
    "moka_affordance": "moka_affordance.node",
    "plan_act_executor": "plan_act_executor.node",
    "gazebo_bridge": "askfirst_sim.bridge",
}
_START_TIMEOUT_S = 240.0


@dataclass(frozen=True)
class Simulation:
    robot: RobotProfile
    processes: Processes
    gazebo: Gazebo
    client: StackClient


@contextlib.contextmanager
def bare_gazebo(
    robot: RobotProfile, logs: Path, speed: float, frame_rate_hz: float
) -> Iterator[tuple[Processes, Gazebo]]:
    """The simulator alone. `speed` caps simulated seconds per real second."""
    with isolated(), tempfile.TemporaryDirectory(prefix="askfirst-") as scratch, Processes(logs) as processes:
        os.environ["ROS_LOG_DIR"] = scratch
        world = write_world(robot, Path(scratch), speed, frame_rate_hz)
        # Gazebo has nothing to save, and its renderer can crash or hang in an orderly shutdown.
        processes.start(
            "gazebo",
            server_command(world),
            {"XDG_RUNTIME_DIR": scratch, "HOME": scratch},
            stop=signal.SIGKILL,
        )
        yield processes, Gazebo(Path(scratch))


@contextlib.contextmanager
def simulation(
    logs: Path, speed: float = 1.0, frame_rate_hz: float = 4.0, gui: bool = False
) -> Iterator[Simulation]:
    """The whole stack, ready, with the arm at home over an empty table."""
    robot = load_robot()
    with bare_gazebo(robot, logs, speed, frame_rate_hz) as (processes, gazebo):
        # The models are small; threads that spin while they wait would only starve the simulator.
        for name, module in NODES.items():
            processes.start(
                name,
                [sys.executable, "-P", "-m", module],
                {"OMP_NUM_THREADS": "1"},
            )
        if gui:
            processes.start("gazebo_gui", GUI_COMMAND, {}, optional=True)
        with connected(robot) as client:
            deadline = time.monotonic() + _START_TIMEOUT_S
            while not (client.ready() and _at_home(client, robot)):
                processes.check()
                if time.monotonic() > deadline:
                    raise AskfirstError(
                        Code.UNAVAILABLE, f"The stack did not come up in time; see the logs in {logs}."
                    )
                time.sleep(0.1)
            yield Simulation(robot, processes, gazebo, client)


def _at_home(client: StackClient, robot: RobotProfile) -> bool:
    """Gazebo starts the arm stretched out, and its controller brings it home."""
    try:
        state = client.joints.next(timeout_s=0.5)
    except AskfirstError:
        return False
    return bool(
        np.abs(state.joints_rad - robot.arm.home).max() < 1e-3
        and robot.gripper.max_width_m - state.width_m < 1e-3
    )
