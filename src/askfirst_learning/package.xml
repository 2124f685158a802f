<?xml version="1.0"?>
<package format="3">
  <name>askfirst_learning</name>
  <version>0.1.0</version>
  <description>Data synthesis and training for askfirst's models.</description>
  <maintainer email="maintainers@askfirst.invalid">askfirst maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>askfirst_core</exec_depend>
  <exec_depend>askfirst_sim</exec_depend>
  <exec_depend>askfirst_uncertainty</exec_depend>
  <exec_depend>introplan_planner</exec_depend>
  <exec_depend>moka_affordance</exec_depend>
  <exec_depend>plan_act_executor</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pandas</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-sklearn</exec_depend>
  <exec_depend>python3-transforms3d</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <!-- Not available through rosdep: gguf, huggingface-hub, safetensors. -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
