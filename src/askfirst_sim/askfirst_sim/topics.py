"""Names inside Gazebo, shared by the world and its clients."""

WORLD = "cell"
JOINTS = "/arm/joint_state"
ARM = "/arm/trajectory"
GRIPPER = "/gripper/trajectory"
CAMERA = "/camera"
