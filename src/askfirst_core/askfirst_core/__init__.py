"""What the askfirst nodes share: scene, skills, robot model, settings and ROS conversions."""
