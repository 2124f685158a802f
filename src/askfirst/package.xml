<?xml version="1.0"?>
<package format="3">
  <name>askfirst</name>
  <version>0.1.0</version>
  <description>The askfirst command and the configuration of the stack.</description>
  <maintainer email="maintainers@askfirst.invalid">askfirst maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>askfirst_console</exec_depend>
  <exec_depend>askfirst_core</exec_depend>
  <exec_depend>askfirst_learning</exec_depend>
  <exec_depend>askfirst_msgs</exec_depend>
  <exec_depend>askfirst_sim</exec_depend>
  <exec_depend>askfirst_uncertainty</exec_depend>
  <exec_depend>introplan_planner</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>moka_affordance</exec_depend>
  <exec_depend>moveit_msgs</exec_depend>
  <exec_depend>plan_act_executor</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-requests</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-transforms3d</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
