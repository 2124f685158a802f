"""Names inside Gazebo, shared by the world and its clients."""

WORLD = "cell"
JOINTS = "/arm/joint_state"
ARM = "/arm/trajectory"
GRIPPER = "/gripper/trajectory"
CONTACTS = "/arm/contacts"  # With a link's name after it.
CAMERA = "/camera"
