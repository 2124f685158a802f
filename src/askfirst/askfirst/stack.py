"""The nodes of the stack and their settings, for the command and for the launch files alike."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from askfirst_core.config import config_dir

Parameters = Mapping[str, Mapping[str, Any]]  # Node name to its ROS parameters.

# The models are small; threads that spin while they wait would only starve the rest.
# By default each thread has a heap of its own, and in time each grows to hold a frame's work.
_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
ENVIRONMENT = {"OMP_NUM_THREADS": "1", **_ONE_HEAP}
# Gazebo's buffers of 8 MB for each frame stay off its heap, where they would leave holes.
GAZEBO_ENVIRONMENT = {
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=4000000:glibc.malloc.trim_threshold=16000000",
    **_ONE_HEAP,
}


@dataclass(frozen=True)
class StackNode:
    name: str
    module: str
    hears: str = ""  # For a node that serves nothing: it is ready once it subscribes to this.

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-P", "-m", self.module]


PLANNER = StackNode("introplan_planner", "introplan_planner.node")
PERCEPTION = StackNode("moka_affordance", "moka_affordance.node")
EXECUTOR = StackNode("plan_act_executor", "plan_act_executor.node")
NODES = (PLANNER, PERCEPTION, EXECUTOR)
CONSOLE = StackNode("askfirst_console", "askfirst_console.node", hears="help_requests")
RECORDER = StackNode("episode_recorder", "askfirst_console.ros.recorder", hears="help_results")
WATCHDOG = StackNode("arm_watchdog", "plan_act_executor.ros.watchdog")
BRIDGE = StackNode("gazebo_bridge", "askfirst_sim.bridge")
GAZEBO = "gazebo"


def launch_file(name: str) -> Path:
    return config_dir().parent / "launch" / f"{name}.launch.py"


def parameter_file(name: str, values: Mapping[str, Any], folder: Path) -> Path:
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump({"/**": {"ros__parameters": dict(values)}}))
    return path


def ros_arguments(name: str, values: Mapping[str, Any], folder: Path) -> list[str]:
    return ["--ros-args", "--params-file", str(parameter_file(name, values, folder))]
