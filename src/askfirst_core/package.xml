<?xml version="1.0"?>
<package format="3">
  <name>askfirst_core</name>
  <version>0.1.0</version>
  <description>What the askfirst nodes share: scene, skills, robot model, settings and ROS conversions.</description>
  <maintainer email="maintainers@askfirst.invalid">askfirst maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>askfirst_msgs</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-openai-pip</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-pytransform3d-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-transformers-pip</exec_depend>
  <exec_depend>python3-transforms3d</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>xacro</exec_depend>
  <!-- Not available through rosdep: mcap, roboplan 0.7, rosbags, sentence-transformers. -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
