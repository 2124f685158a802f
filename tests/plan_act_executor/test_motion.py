from dataclasses import replace

import numpy as np
import pytest
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import ARM_GROUP
from askfirst_core.robot import load_robot
from askfirst_core.scene import Box
from plan_act_executor.collisions import CollisionModel
from plan_act_executor.embedded import EmbeddedPlanner
from plan_act_executor.gate import SafetyGate
from plan_act_executor.motion import Trajectory, World
from plan_act_executor.obstacles import held

ROBOT = load_robot()
HOME = np.array(ROBOT.arm.home)
EMPTY = World((), 0.08)
WALL = World((Box((0.55, 0, 0.15), (0.3, 0.03, 0.3)),), 0.08)
planner, gate, model = EmbeddedPlanner(ROBOT), SafetyGate(ROBOT), CollisionModel(ROBOT)


def above(x, y, z, yaw=0):
    return compose([x, y, z], euler2mat(np.pi, 0, yaw), np.ones(3))


def reach(x, y, z):
    return planner.to_pose(HOME, above(x, y, z), EMPTY).positions_rad[-1]


def slowly(start, end):
    positions = np.linspace(start, end, 100)
    return Trajectory(np.arange(len(positions)) * 0.1, positions, 0 * positions)


@pytest.mark.parametrize("x", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("y", [-0.35, 0.0, 0.35])
def test_the_whole_table_is_within_safe_reach(x, y):
    over = planner.to_pose(HOME, above(x, y, 0.18), EMPTY)
    down = planner.along_line(over.positions_rad[-1], above(x, y, 0.02), EMPTY)
    gate.check(over, HOME, EMPTY)
    gate.check(down, over.positions_rad[-1], EMPTY)
    path = model.tool_path_m(down.positions_rad)
    assert np.abs(path[:, :2] - (x, y)).max() < 0.001
    assert path[-1, 2] == pytest.approx(0.02, abs=0.001)


@pytest.mark.parametrize("yaw", [-1.5, -0.5, 1.5])
def test_near_the_base_the_hand_can_go_straight_down_at_any_heading(yaw):
    over = planner.to_pose(HOME, above(0.3, 0.05, 0.13, yaw), EMPTY).positions_rad[-1]
    down = planner.along_line(over, above(0.3, 0.05, 0.03, yaw), EMPTY)
    assert model.tool_path_m(down.positions_rad)[-1] == pytest.approx([0.3, 0.05, 0.03], abs=0.001)


def test_the_planner_goes_around_what_the_gate_would_refuse():
    start, goal = reach(0.5, -0.25, 0.1), above(0.5, 0.25, 0.1)
    with pytest.raises(AskfirstError, match="collides"):
        gate.check(planner.to_pose(start, goal, EMPTY), start, WALL)
    gate.check(planner.to_pose(start, goal, WALL), start, WALL)


def test_a_partly_possible_line_gives_no_trajectory():
    with pytest.raises(AskfirstError, match="in reach") as caught:
        planner.along_line(reach(0.5, 0, 0.2), above(1.2, 0, 0.2), EMPTY)
    assert caught.value.code is Code.NO_PLAN
    with pytest.raises(AskfirstError, match="in the hand's way"):
        planner.along_line(reach(0.5, -0.25, 0.1), above(0.5, 0.25, 0.1), WALL)


def test_a_held_object_hangs_below_the_fingers():
    can = held(Box((0.5, 0, 0.05), (0.05, 0.05, 0.1)), above(0.5, 0, 0.07), in_contact=False)
    model.set_world(World((), 0.05, can))
    assert not model.collides(reach(0.5, 0, 0.075))
    assert model.collides(reach(0.5, 0, 0.065))
    model.set_world(EMPTY)
    assert not model.collides(reach(0.5, 0, 0.065))


def turned(joint, angle):
    return HOME + angle * np.eye(7)[joint]


GOOD = slowly(HOME, turned(0, 0.5))


@pytest.mark.parametrize(
    ("trajectory", "fault"),
    [
        (replace(GOOD, positions_rad=GOOD.positions_rad * np.nan), "malformed"),
        (replace(GOOD, times_s=GOOD.times_s * 0), "malformed"),
        (slowly(turned(0, 0.1), HOME), "does not start"),
        (slowly(HOME, turned(6, 2.5)), "limit"),
        (Trajectory(np.array([0, 9.0]), GOOD.positions_rad[[0, -1]], np.zeros((2, 7))), "jumps"),
        (GOOD.slowed(0.02), "joint too fast"),
        (replace(GOOD, velocities_rad_s=GOOD.velocities_rad_s + 0.1), "at rest"),
        (slowly(HOME, turned(0, 2.0)), "workspace"),
        (slowly(HOME, reach(0.5, 0, 0.012) + 0.015 * np.eye(7)[1]), "collides"),
    ],
)
def test_the_gate_refuses(trajectory, fault):
    gate.check(GOOD, HOME, EMPTY)
    with pytest.raises(AskfirstError, match=fault) as caught:
        gate.check(trajectory, HOME, EMPTY)
    assert caught.value.code is Code.UNSAFE_MOTION


def test_the_gate_limits_the_speed_of_the_tool():
    slow = ROBOT.model_copy(update={"arm": ROBOT.arm.model_copy(update={"tool_speed_m_s": 0.01})})
    with pytest.raises(AskfirstError, match="tool too fast"):
        SafetyGate(slow).check(GOOD, HOME, EMPTY)
    SafetyGate(slow).check(EmbeddedPlanner(slow).to_joints(HOME, turned(0, 0.5), EMPTY), HOME, EMPTY)


def test_a_model_that_has_held_many_worlds_finds_the_same_collisions_as_a_new_one():
    rng, used = np.random.default_rng(0), CollisionModel(ROBOT)
    boxes = [Box(tuple(rng.uniform([0.2, -0.4, 0], [0.7, 0.4, 0.6])), (0.1, 0.1, 0.1)) for _ in range(120)]
    for number in range(20):
        load = held(boxes[number], boxes[number].base_from_box, number % 4 == 1) if number % 2 else None
        world, new = World(tuple(rng.choice(boxes, 6, replace=False)), 0.04, load), CollisionModel(ROBOT)
        for one in (used, new):
            one.set_world(world)
        poses = HOME + rng.uniform(-0.7, 0.7, (30, 7))
        assert list(map(used.collides, poses)) == list(map(new.collides, poses))


def test_a_new_scene_needs_no_disk(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/dev/full")
    limits = model.new_scene().getAccelerationLimitVectors(ARM_GROUP)[1]
    assert limits == pytest.approx(ROBOT.arm.acceleration_rad_s2)
