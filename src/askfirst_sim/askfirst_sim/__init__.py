"""The Gazebo world, its ROS bridge, scenes and the judge of success."""
