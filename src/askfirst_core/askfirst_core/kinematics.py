"""A profile's robot as a roboplan scene."""

import tempfile
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import yaml
from roboplan import core

from askfirst_core.config import unknown
from askfirst_core.description import as_text, srdf_of, urdf_of
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile

ARM_GROUP = "askfirst_arm"
_OFF_LIMIT_RAD = 0.05


class RobotModel:
    """Not thread-safe."""

    def __init__(self, profile: RobotProfile) -> None:
        self.profile, self.urdf = profile, urdf_of(profile)
        self._require("joint", [*profile.arm.joints, *profile.gripper.joints])
        self._require("link", [profile.base_frame, profile.tool_frame, *profile.gripper.links])
        self._require("link", [profile.camera.mount or profile.base_frame])
        for link in self.urdf.findall("link"):
            link[:] = [part for part in link if part.tag != "visual"]
        gearing = self._free_fingers()
        srdf = srdf_of(profile)
        srdf[:] = srdf.findall("disable_collisions")
        self._srdf = as_text(srdf)
        self._limits = _joint_limits(profile)  # Once, so that a full disk cannot fail a later scene.
        self.scene = self.new_scene()
        self._arm = self.scene.getJointPositionIndices(profile.arm.joints)
        if len(self._arm) != len(profile.arm.joints):
            raise AskfirstError(Code.BAD_INPUT, "An arm joint is continuous; give it limits in the URDF.")
        self._fingers = self.scene.getJointPositionIndices(list(gearing))
        self._ratios, self._offsets = np.array(list(gearing.values())).T
        self._rest = np.array(self.scene.getCurrentJointPositions())
        if not np.allclose(self.base_from(profile.base_frame, np.array(profile.arm.home)), np.eye(4)):
            raise AskfirstError(
                Code.BAD_INPUT,
                f"{profile.base_frame} is not at the URDF's root; make the root the base_frame.",
            )

    def new_scene(self) -> core.Scene:
        scene = core.Scene("cell", core.loadUrdfSceneDescriptionFromXml(as_text(self.urdf), []))
        scene.importSrdf(self._srdf)
        scene.addGroup(ARM_GROUP, self.profile.arm.joints)
        scene.importJointLimitsFromConfig(self._limits)
        return scene

    def configuration(self, joints: np.ndarray, width_m: float = 0.0) -> np.ndarray:
        """The whole model's position vector, from the arm's joints and the gripper's width."""
        full = self._rest.copy()
        full[self._arm] = joints
        full[self._fingers] = self._ratios * self.profile.gripper.position(width_m) + self._offsets
        return full

    def base_from(self, link: str, joints: np.ndarray) -> np.ndarray:
        return np.array(self.scene.forwardKinematics(self.configuration(joints), link))

    def base_from_tool(self, joints: np.ndarray) -> np.ndarray:
        return self.base_from(self.profile.tool_frame, joints)

    def tool_path_m(self, positions_rad: np.ndarray) -> np.ndarray:
        return np.array([self.base_from_tool(joints)[:3, 3] for joints in positions_rad])

    def home_facing(self, base_from_tool: np.ndarray) -> np.ndarray:
        """The home posture, with its first joint turned toward a pose and its last joint to that heading.

        Inverse kinematics from here keeps the elbow up and the arm in one plane, where a straight move down
        meets no singularity of the wrist.
        """
        joints = np.array(self.profile.arm.home)
        low, high = self.scene.getPositionLimitVectors(ARM_GROUP)
        for joint, column in ((0, 3), (-1, 0)):  # The tool's position, then its x axis.
            nudged = joints.copy()
            nudged[joint] += 0.1
            poses = (self.base_from_tool(joints), self.base_from_tool(nudged), base_from_tool)
            here, near, goal = (complex(*pose[:2, column]) for pose in poses)
            joints[joint] += np.sign(np.angle(near * here.conjugate())) * np.angle(goal * here.conjugate())
            joints = joints.clip(low + _OFF_LIMIT_RAD, high - _OFF_LIMIT_RAD)
        return joints

    def fixed_links(self) -> list[str]:
        """Those that no joint moves and that can collide."""
        joints = {j.findall("child")[0].attrib["link"]: j for j in self.urdf.findall("joint")}

        def fixed(link: str) -> bool:
            joint = joints.get(link)
            return joint is None or (
                joint.get("type") == "fixed" and fixed(joint.findall("parent")[0].attrib["link"])
            )

        return list(filter(fixed, (link.attrib["name"] for link in self.urdf.findall("link[collision]"))))

    def _free_fingers(self) -> dict[str, tuple[float, float]]:
        """Each finger joint's ratio and offset. Pinocchio refuses a Robotiq's mimic joints."""
        gearing = dict.fromkeys(self.profile.gripper.joints, (1.0, 0.0))
        for joint in self.urdf.findall("joint"):
            for mimic in joint.findall("mimic"):
                if mimic.get("joint") in self.profile.gripper.joints:
                    ratio, offset = float(mimic.get("multiplier", 1)), float(mimic.get("offset", 0))
                    gearing[joint.attrib["name"]] = ratio, offset
                    joint.remove(mimic)
                    if joint.get("type") == "continuous":
                        joint.set("type", "revolute")
                        joint.insert(0, Element("limit", lower="-7", upper="7", effort="1", velocity="1"))
        return gearing

    def _require(self, kind: str, names: list[str]) -> None:
        known = [one.attrib["name"] for one in self.urdf.findall(kind)]
        for name in names:
            if name not in known:
                raise AskfirstError(Code.BAD_INPUT, f"The profile names an {unknown(kind, name, known)}.")


def _joint_limits(profile: RobotProfile) -> Any:
    """roboplan reads them only from a file."""
    limits = {name: {"max_acceleration": [profile.arm.acceleration_rad_s2]} for name in profile.arm.joints}
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump({"joint_limits": limits}, file)
        file.flush()
        return core.loadJointLimitsConfig(file.name)
