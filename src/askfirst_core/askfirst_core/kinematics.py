"""A profile's robot as a roboplan scene."""

import numpy as np
from roboplan import core

from askfirst_core.robot import RobotProfile, package_folders, resolve

ARM_GROUP = "askfirst_arm"


class RobotModel:
    """Not thread-safe."""

    def __init__(self, profile: RobotProfile) -> None:
        self.profile = profile
        self.scene = core.Scene(
            "cell", core.loadUrdfSceneDescription(resolve(profile.urdf), package_folders())
        )
        self.scene.importSrdf(resolve(profile.srdf).read_text())
        self.scene.addGroup(ARM_GROUP, profile.arm.joints)
        self._arm = self.scene.getJointPositionIndices(profile.arm.joints)
        driven = [name for name in profile.gripper.joints if name in self.scene.getJointNames()]
        self._fingers = self.scene.getJointPositionIndices(driven)
        self._rest = np.array(self.scene.getCurrentJointPositions())

    def configuration(self, joints: np.ndarray, width_m: float = 0.0) -> np.ndarray:
        """The whole model's position vector, from the arm's joints and the gripper's width."""
        full = self._rest.copy()
        full[self._arm] = joints
        full[self._fingers] = np.clip(width_m, 0, self.profile.gripper.max_width_m) / len(
            self.profile.gripper.joints
        )
        return full

    def base_from_tool(self, joints: np.ndarray) -> np.ndarray:
        return np.array(self.scene.forwardKinematics(self.configuration(joints), self.profile.tool_frame))
