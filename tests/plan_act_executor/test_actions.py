"""The embedded planner on FollowJointTrajectory, and each gripper action of control_msgs, in Gazebo."""

import numpy as np
import pytest
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.errors import AskfirstError, Code

pytest.importorskip("control_msgs", reason="control_msgs not on the ament path")
pytest.importorskip("gz.transport14", reason="Gazebo's Python bindings are not installed")

from askfirst.simulation import simulation
from askfirst_sim.scenes import Entry, to_body
from plan_act_executor.motion import World
from plan_act_executor.ros.backends import connect

pytestmark = pytest.mark.gazebo


@pytest.mark.parametrize("kind", ["gripper_command", "parallel_gripper_command"])
def test_a_stalled_gripper_lifts_a_block_and_a_cancel_holds_the_arm(tmp_path, kind):
    (profile := tmp_path / "robot.yaml").write_text(
        f"extends: panda_moveit\nmove_group:\ngripper: {{action_type: {kind}}}\n"
    )
    with simulation(tmp_path, 10.0, 0.01, robot_name=str(profile), nodes=()) as cell:
        cell.gazebo.set_table([to_body(Entry(name="block", model="block", color="red", xy=(0.45, 0)))])
        planner, arm = connect(cell.client, cell.robot)

        def go(plan, height_m, check=lambda: None):
            goal = compose([0.45, 0, height_m], euler2mat(np.pi, 0, 0), np.ones(3))
            arm.follow(plan(arm.state().joints_rad, goal, World((), 0.08)), check)

        def cancel_on_the_way():
            if np.abs(arm.joints.latest().joints_rad - grasping).max() > 0.15:
                raise AskfirstError(Code.CANCELLED, "Cancelled.")

        go(planner.to_pose, 0.02)
        arm.grip(-cell.robot.gripper.squeeze_m)
        grasping = arm.state().joints_rad
        assert arm.state().width_m == pytest.approx(0.04, abs=0.002)
        with pytest.raises(AskfirstError, match="Cancelled"):
            go(planner.along_line, 0.4, cancel_on_the_way)
        cell.gazebo.wait(1.0)
        assert 0.04 < cell.gazebo.true_poses()["block"][2, 3] < 0.25
        go(planner.along_line, 0.022)
        arm.grip(0.07)
        assert arm.state().width_m == pytest.approx(0.07, abs=0.005)
