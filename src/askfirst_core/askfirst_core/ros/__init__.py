"""The only part of askfirst_core that imports ROS."""
