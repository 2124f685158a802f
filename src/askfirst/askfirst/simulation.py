"""Starts Gazebo and the nodes, each a process of its own, on a private network."""

import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askfirst.isolation import isolated
from askfirst.move_group import move_group_executable, move_group_parameters
from askfirst.processes import Processes
from askfirst.ros.client import StackClient, connected
from askfirst.stack import (
    BRIDGE,
    CONSOLE,
    ENVIRONMENT,
    GAZEBO,
    GAZEBO_ENVIRONMENT,
    NODES,
    PLANNER,
    WATCHDOG,
    Parameters,
    StackNode,
    launch_file,
    ros_arguments,
)
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import DEFAULT_ROBOT, RobotProfile, load_robot
from askfirst_core.ros.nodes import NAMESPACE
from askfirst_sim.descriptions import GUI_COMMAND, server_command, write_world
from askfirst_sim.gazebo import Gazebo
from askfirst_sim.scenes import Body

_START_TIMEOUT_S = 240.0
_DISCOVERY_S = 3.0  # Until then, a request may still go to the simulator that died.


@dataclass(frozen=True)
class Simulation:
    robot: RobotProfile
    processes: Processes
    client: StackClient
    gazebo: Gazebo

    def start_over(self, bodies: list[Body]) -> None:
        """Waits for a simulator that was started again, and sets its table."""
        self.gazebo.models.clear()
        self.gazebo.wait(_DISCOVERY_S)
        self.gazebo.set_table(bodies)


@contextlib.contextmanager
def bare_gazebo(
    robot: RobotProfile, logs: Path, speed: float, frame_rate_hz: float, contacts: bool = False
) -> Iterator[tuple[Processes, Gazebo]]:
    """The simulator alone. `speed` caps simulated seconds per real second."""
    with _sandbox(logs) as (processes, scratch):
        world = write_world(robot, scratch, speed, frame_rate_hz, contacts=contacts)
        # Gazebo has nothing to save, and its renderer can crash or hang in an orderly shutdown.
        processes.start(
            GAZEBO,
            server_command(world),
            {"XDG_RUNTIME_DIR": str(scratch), "HOME": str(scratch), **GAZEBO_ENVIRONMENT},
            stop=signal.SIGKILL,
        )
        yield processes, Gazebo(scratch)


@contextlib.contextmanager
def simulation(
    logs: Path,
    speed: float = 1.0,
    frame_rate_hz: float = 4.0,
    gui: bool = False,
    parameters: Parameters | None = None,
    robot_name: str = DEFAULT_ROBOT,
    nodes: Sequence[StackNode] = NODES,
    bridge: StackNode = BRIDGE,
    contacts: bool = False,
) -> Iterator[Simulation]:
    """The stack, ready, with the arm at home over an empty table. Without `nodes`, only the arm's side."""
    robot = load_robot(robot_name)
    if robot.gazebo and robot.gazebo.ros2_control:
        raise AskfirstError(
            Code.BAD_INPUT, f"Start {robot_name} with: ros2 launch askfirst gazebo.launch.py."
        )
    with bare_gazebo(robot, logs, speed, frame_rate_hz, contacts) as (processes, gazebo):
        _start(processes, (*nodes, WATCHDOG, bridge), robot_name, parameters or {}, logs)
        if robot.move_group:
            arguments = ros_arguments("move_group", move_group_parameters(robot), logs)
            command = [move_group_executable(), *arguments, "-r", f"__ns:=/{NAMESPACE}"]
            processes.start("move_group", command, {}, stop=signal.SIGKILL)  # It can crash on its way out.
        if gui:
            processes.start("gazebo_gui", GUI_COMMAND, {}, optional=True)
        with connected(robot) as client:
            _await(lambda: _serving(client, robot, nodes) and _at_home(client, robot), processes, logs)
            if frame_rate_hz >= 1:  # Gazebo's clock stands for seconds while it renders its first frame.
                _await(client.camera_works.is_set, processes, logs)
            yield Simulation(robot, processes, client, gazebo)


@contextlib.contextmanager
def hardware(
    logs: Path, robot_name: str, parameters: Parameters, nodes: Sequence[StackNode]
) -> Iterator[Processes]:
    """The nodes beside the user's own drivers, on the ROS network that the environment names."""
    robot = load_robot(robot_name)
    with Processes(logs) as processes:
        _start(processes, (*nodes, WATCHDOG), robot_name, parameters, logs)
        with connected(robot) as client:
            _await(lambda: _serving(client, robot, nodes), processes, logs)
        yield processes


@contextlib.contextmanager
def help_service(logs: Path, parameters: Parameters) -> Iterator[Processes]:
    """The planner and the console alone, on the ROS network that the environment names."""
    with Processes(logs) as processes:
        _start(processes, (PLANNER, CONSOLE), "", parameters, logs)
        with connected(load_robot()) as client:
            _await(lambda: client.helps() and _hearing(client, [CONSOLE]), processes, logs)
        yield processes


@contextlib.contextmanager
def launched(logs: Path, robot_name: str, **arguments: object) -> Iterator[Simulation]:
    """The same stack as `simulation` gives, started by launch/gazebo.launch.py."""
    robot = load_robot(robot_name)
    arguments = {"robot": robot_name, "scene": "none", "console": False, "recorder": False, **arguments}
    words = [f"{key}:={value}" for key, value in arguments.items()]
    command = [sys.executable, "-P", "-m", "askfirst.ros.launching", str(launch_file("gazebo")), *words]
    with _sandbox(logs) as (processes, scratch):
        processes.start("launch", command, {"XDG_RUNTIME_DIR": str(scratch), "TMPDIR": str(scratch)})
        with connected(robot) as client:

            def ready() -> bool:
                if "process has died" in (logs / "launch.log").read_text(errors="replace"):
                    raise AskfirstError(Code.UNAVAILABLE, f"A node ended; see {logs / 'launch.log'}.")
                return _serving(client, robot) and _at_home(client, robot)

            _await(ready, processes, logs)
            yield Simulation(robot, processes, client, Gazebo(scratch))


@contextlib.contextmanager
def _sandbox(logs: Path) -> Iterator[tuple[Processes, Path]]:
    with isolated(), tempfile.TemporaryDirectory(prefix="askfirst-") as scratch, Processes(logs) as processes:
        os.environ["ROS_LOG_DIR"] = scratch
        yield processes, Path(scratch)


def _start(
    processes: Processes, nodes: Iterable[StackNode], robot_name: str, parameters: Parameters, logs: Path
) -> None:
    for node in nodes:
        values = {"robot": robot_name, **parameters.get(node.name, {})}
        processes.start(node.name, node.command + ros_arguments(node.name, values, logs), ENVIRONMENT)


def _await(ready: Callable[[], bool], processes: Processes, logs: Path) -> None:
    deadline = time.monotonic() + _START_TIMEOUT_S
    while not ready():
        processes.check()
        if time.monotonic() > deadline:
            raise AskfirstError(
                Code.UNAVAILABLE, f"The stack did not come up in time; see the logs in {logs}."
            )
        time.sleep(0.1)


def _serving(client: StackClient, robot: RobotProfile, nodes: Sequence[StackNode] = NODES) -> bool:
    """A real cell's move_group is the user's to start, and may come later."""
    needed = ["watch_motion"]
    if robot.simulated and robot.move_group:
        needed.append(robot.move_group.name("apply_planning_scene"))
    served = all(client.count_services(client.resolve_service_name(name)) for name in needed)
    return served and (not nodes or client.ready()) and _hearing(client, nodes)


def _hearing(client: StackClient, nodes: Iterable[StackNode]) -> bool:
    return all(
        any(
            one.node_name == node.name
            for one in client.get_subscriptions_info_by_topic(client.resolve_topic_name(node.hears))
        )
        for node in nodes
        if node.hears
    )


def _at_home(client: StackClient, robot: RobotProfile) -> bool:
    """Gazebo starts with the fingers shut, and their controller opens them."""
    try:
        state = client.joints.next(timeout_s=0.5)
    except AskfirstError:
        return False
    return bool(
        np.abs(state.joints_rad - robot.arm.home).max() < 1e-3
        and robot.gripper.max_width_m - state.width_m < 1e-3
    )
