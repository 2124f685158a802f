"""The parts of a robot profile that describe the arm, the gripper, the camera and move_group."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, model_validator

from askfirst_core.affordance import OPENING_MARGIN_M
from askfirst_core.config import AS_KEYWORD, Strict

Placement = tuple[float, float, float, float, float, float]  # x, y, z, roll, pitch, yaw


class Commanded(Strict):
    topic: str = ""  # Of JointTrajectory messages.
    action: str = ""

    @model_validator(mode="after")
    def _one_way_in(self) -> "Commanded":
        if bool(self.topic) == bool(self.action):
            raise ValueError("give either a topic or an action")
        return self


class Health(Strict):
    """Where the driver reports a protective stop or a reflex."""

    topic: str
    type: str = Field(pattern=r"^\w+/msg/\w+$")
    field: str
    ok: list[int]
    latched: bool = False


class Arm(Commanded):
    """Its action is FollowJointTrajectory."""

    joints: list[str] = Field(min_length=1)
    home: list[float]
    speed_scale: float = Field(gt=0, le=1)
    acceleration_rad_s2: PositiveFloat
    tool_speed_m_s: PositiveFloat
    speed_slider: str = ""  # A Float64 topic, in percent.
    health: Health | None = None

    @model_validator(mode="after")
    def _home_fits(self) -> "Arm":
        if len(self.home) != len(self.joints):
            raise ValueError(f"home needs one angle for each of the {len(self.joints)} joints")
        return self


class Gripper(Commanded):
    """A parallel gripper. Its width is taken to be linear in its joints, from `closed` to `open`."""

    action_type: Annotated[
        Literal["gripper_command", "parallel_gripper_command", "franka_grasp"], AS_KEYWORD
    ] = "gripper_command"
    joints: list[str] = Field(min_length=1)
    links: list[str]
    open: float
    closed: float
    force_n: PositiveFloat = 30.0
    max_width_m: PositiveFloat
    squeeze_m: float = Field(ge=0)
    finger_width_m: PositiveFloat
    finger_thickness_m: PositiveFloat
    tip_m: float
    palm_m: PositiveFloat

    @model_validator(mode="after")
    def _has_travel(self) -> "Gripper":
        if self.open == self.closed:
            raise ValueError("open and closed must differ")
        return self

    def position(self, width_m: float, clip: bool = True) -> float:
        """Of each joint."""
        share = width_m / self.max_width_m
        return float(self.closed + (min(max(share, 0), 1) if clip else share) * (self.open - self.closed))

    def opening_m(self, width_m: float) -> float:
        """How wide the fingers open to take something, or let it go."""
        return min(width_m + OPENING_MARGIN_M, self.max_width_m)

    def width_m(self, positions: list[float]) -> float:
        mean = sum(positions) / len(positions)
        return (mean - self.closed) / (self.open - self.closed) * self.max_width_m


class CameraTopics(Strict):
    color: str
    depth: str
    info: str
    mount: str = ""  # The link that carries a wrist camera.
    pose: str = ""  # A file from `askfirst hand-eye`. Without one, TF must know the camera.


class MoveGroup(Strict):
    group: str
    namespace: str = "/"  # Empty for that of our own nodes.
    pipeline: str = ""
    planning_time_s: PositiveFloat = 2.0

    def name(self, relative: str) -> str:
        return f"{self.namespace.rstrip('/')}/{relative}" if self.namespace else relative


class Simulated(Strict):
    """What Gazebo needs besides the URDF."""

    servos: list[tuple[float, float, float]]  # Position gain, velocity gain and torque limit of each joint.
    camera_pose: Placement | None = None  # Where it truly is on its mount. TF does not hear of it.
    marker_pose: Placement | None = None  # On the tool frame, or for a wrist camera on the base.
    ros2_control: bool = False  # gz_ros2_control and ros_gz in place of our own bridge.
