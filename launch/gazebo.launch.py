"""The whole stack on a simulated arm, with MoveIt if the profile names a move_group."""

import os
import tempfile
from pathlib import Path

from launch import LaunchDescription
from launch.actions import ExecuteProcess, OpaqueFunction, RegisterEventHandler, SetEnvironmentVariable
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from askfirst.move_group import move_group_executable, move_group_parameters
from askfirst.ros.launching import STACK_ARGUMENTS, Values, described, flag, include, remappings, stack_nodes
from askfirst.stack import BRIDGE, GAZEBO_ENVIRONMENT, parameter_file
from askfirst_core.robot import RobotProfile, load_robot
from askfirst_sim import ros2_control
from askfirst_sim.descriptions import GUI_COMMAND, server_command, write_world
from askfirst_sim.scenes import DEMO_SCENE, load_scene

HERE = Path(__file__).parent
ARGUMENTS = {
    "robot": ("panda_ros2_control", "A simulated profile. panda_moveit needs no gz_ros2_control or ros_gz."),
    "scene": (str(DEMO_SCENE), "A scene file, or 'none' for a bare table."),
    "speed": ("1.0", "The most simulated seconds in a real one."),
    "frame_rate": ("4.0", "Of the camera, in Hz."),
    "gui": ("false", "Show Gazebo's window."),
    "rviz": ("false", "Show RViz."),
    **STACK_ARGUMENTS,
}


def _actions(values: Values) -> list:
    robot, scratch = load_robot(values["robot"]), tempfile.TemporaryDirectory(prefix="askfirst-")
    folder, namespace = Path(scratch.name), f"/{values['namespace'].strip('/')}"
    bodies = [] if values["scene"] == "none" else load_scene(Path(values["scene"]))
    world = write_world(robot, folder, float(values["speed"]), float(values["frame_rate"]), bodies, namespace)
    common = {"namespace": namespace, "remappings": remappings(values), "output": "screen"}
    actions = [
        SetEnvironmentVariable("GZ_IP", os.environ.get("GZ_IP", "127.0.0.1")),  # Or Gazebo multicasts.
        RegisterEventHandler(OnShutdown(on_shutdown=[OpaqueFunction(function=lambda _: scratch.cleanup())])),
        ExecuteProcess(
            cmd=server_command(world),
            name="gazebo",
            additional_env=ros2_control.plugin_path() | GAZEBO_ENVIRONMENT,
            output="screen",
        ),
        include(HERE / "askfirst.launch.py", robot=values["robot"], use_sim_time="true"),
    ]
    if robot.gazebo and robot.gazebo.ros2_control:
        actions += _ros_gz(robot, folder, common)
    else:
        actions += stack_nodes([BRIDGE], values, use_sim_time=False)  # It is the clock's source.
    if robot.move_group:
        settings = parameter_file("move_group", move_group_parameters(robot), folder)
        actions.append(Node(executable=move_group_executable(), parameters=[settings], **common))
    if flag(values, "gui"):
        actions.append(ExecuteProcess(cmd=GUI_COMMAND))
    if flag(values, "rviz"):
        actions.append(include(HERE / "rviz.launch.py", robot=values["robot"], use_sim_time="true"))
    return actions


def _ros_gz(robot: RobotProfile, folder: Path, common: dict) -> list:
    description = {"robot_description": (folder / "arm.urdf").read_text(), "use_sim_time": True}
    return [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[parameter_file("robot_state_publisher", description, folder)],
            **common,
        ),
        Node(
            package="controller_manager",
            executable="spawner",
            arguments=[*ros2_control.controller_names(robot), "--controller-manager-timeout", "120"],
            **common,
        ),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            parameters=[{"config_file": str(ros2_control.write_bridges(robot, folder))}],
            **common,
        ),
        Node(
            package="tf2_ros",
            executable="static_transform_publisher",
            arguments=ros2_control.camera_transform(robot),
            **common,
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    return described(ARGUMENTS, _actions)
