"""The executor's ROS connections to the arm and to the other nodes."""
