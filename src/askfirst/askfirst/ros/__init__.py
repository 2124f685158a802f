"""The command's ROS clients."""
