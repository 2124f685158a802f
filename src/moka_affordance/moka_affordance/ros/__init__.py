"""ROS inputs and outputs of the perception node."""
