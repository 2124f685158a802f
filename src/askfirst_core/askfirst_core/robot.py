"""Robot profiles: config/robots/NAME.yaml."""

import os
import sysconfig
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from askfirst_core.config import Strict, config_dir, load_yaml, unknown
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.scene import Vector

DEFAULT_ROBOT = "panda_sim"


class Region(Strict):
    min: Vector
    max: Vector

    def contains(self, points: np.ndarray, margin_m: float = 0.0) -> np.ndarray:
        """For points (..., 3), or (..., 2) to ignore height. A positive margin widens the region."""
        axes = points.shape[-1]
        low, high = np.subtract(self.min[:axes], margin_m), np.add(self.max[:axes], margin_m)
        return np.logical_and.reduce(
            [(points[..., i] >= low[i]) & (points[..., i] <= high[i]) for i in range(axes)]
        )


class Arm(Strict):
    joints: list[str]
    home: list[float]
    topic: str
    speed_scale: float = Field(gt=0, le=1)
    acceleration_rad_s2: PositiveFloat
    tool_speed_m_s: PositiveFloat

    @model_validator(mode="after")
    def _home_fits(self) -> "Arm":
        if len(self.home) != len(self.joints):
            raise ValueError(f"home needs one angle for each of the {len(self.joints)} joints")
        return self


class Gripper(Strict):
    """A parallel gripper whose sliding joints add up to its width."""

    joints: list[str]
    links: list[str]
    topic: str
    max_width_m: PositiveFloat
    squeeze_m: float = Field(ge=0)
    finger_width_m: PositiveFloat
    finger_thickness_m: PositiveFloat
    tip_m: float
    palm_m: PositiveFloat


class CameraTopics(Strict):
    color: str
    depth: str
    info: str


class RobotProfile(Strict):
    version: Literal[1]
    simulated: bool = False
    urdf: str
    srdf: str
    base_frame: str
    tool_frame: str
    arm: Arm
    gripper: Gripper
    camera: CameraTopics
    table_height_m: float
    workspace: Region
    delivery_zone: Region


def load_robot(name: str = DEFAULT_ROBOT) -> RobotProfile:
    profiles = {path.stem: path for path in (config_dir() / "robots").glob("*.yaml")}
    if name not in profiles:
        raise AskfirstError(Code.BAD_INPUT, f"In {config_dir()}: {unknown('robot', name, sorted(profiles))}.")
    return load_yaml(RobotProfile, profiles[name])


def package_folders() -> list[Path]:
    """Where package:// addresses resolve: ROS prefixes, and the one that pip's robot packages install to."""
    prefixes = [
        *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep),
        sysconfig.get_path("purelib") + "/cmeel.prefix",
    ]
    return [Path(prefix, "share") for prefix in prefixes if prefix]


def resolve(address: str) -> Path:
    """The file at a package:// address or an absolute path."""
    for folder in package_folders():
        if (path := folder / address.removeprefix("package://")).is_file():
            return path
    raise AskfirstError(Code.BAD_INPUT, f"The robot profile names {address}, which is not installed.")
