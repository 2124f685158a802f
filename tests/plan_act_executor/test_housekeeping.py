"""Getting ready after a task that was cut short."""

from types import SimpleNamespace

import numpy as np
import pytest

from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import load_robot
from askfirst_core.scene import Box, SceneObject
from plan_act_executor.choreography import Choreographer
from plan_act_executor.embedded import EmbeddedPlanner
from plan_act_executor.gate import SafetyGate
from plan_act_executor.hand import Hand
from plan_act_executor.housekeeping import Housekeeping
from plan_act_executor.motion import Held, World

ROBOT = load_robot()
PLANNER, GATE, MODEL = EmbeddedPlanner(ROBOT), SafetyGate(ROBOT), RobotModel(ROBOT)
BLOCK = Held((0.04, 0.04, 0.04), np.diag([1.0, -1, -1, 1]))
RIM = ((0.5, 0.12, 0.05), (0.58, 0.12, 0.05), (0.58, 0.28, 0.05), (0.5, 0.28, 0.05))
HALF_A_BIN = SceneObject("bin", "bin", Box((0.54, 0.2, 0.025), (0.08, 0.16, 0.05)), hollow=True, rim_m=RIM)


class Arm:
    """Low over (0.5, 0.2), with a block between the fingers."""

    def __init__(self):
        pose = np.diag([1.0, -1, -1, 1])
        pose[:3, 3] = 0.5, 0.2, 0.03
        self.joints_rad = PLANNER.to_pose(np.array(ROBOT.arm.home), pose, World((), 0.06)).positions_rad[-1]
        self.width_m, self.phases, self.dies = 0.062, [], False

    def state(self):
        return ArmState(0.0, self.joints_rad, self.width_m)

    def grip(self, width_m):
        self.width_m = max(width_m, 0.04)
        if self.dies:
            raise SystemExit

    def run(self, _, moves):
        self.phases += [move.phase for move in moves]
        self.joints_rad = moves[-1].trajectory.positions_rad[-1]


def chores(arm, hand=None):
    lookout = SimpleNamespace(remember=lambda: None)
    mover = SimpleNamespace(arm=arm, hand=hand, model=MODEL, gate=GATE, lookout=lookout, run=arm.run)
    return Housekeeping(ROBOT, Choreographer(ROBOT, PLANNER, GATE), mover)


def task(*looks, choose=None):
    looks = iter(looks)
    peers = SimpleNamespace(look=lambda *_, **__: next(looks))
    return SimpleNamespace(peers=peers, check=lambda: None, choose=choose)


def test_the_hand_goes_straight_up_out_of_a_container_that_it_half_hides():
    chores(arm := Arm()).retreat(task([HALF_A_BIN]))
    assert arm.phases == ["retreat", "home"]


def test_a_blocked_way_home_is_a_question():
    def silence(*_):
        raise AskfirstError(Code.UNANSWERED, "")

    arm, person = Arm(), SceneObject("tall", "tall", Box((0.5, 0.2, 0.2), (0.1, 0.1, 0.4)))
    with pytest.raises(AskfirstError, match="Clear the way") as caught:
        chores(arm).retreat(task([person], choose=silence))
    assert (caught.value.code, arm.phases) == (Code.NO_PLAN, [])
    chores(arm).retreat(task([person], [], choose=lambda *_: 0))
    assert arm.phases[-1] == "home"


def test_a_free_spot_is_chosen_only_once_the_arm_hides_nothing(tmp_path):
    arm, targets = Arm(), []
    (hand := Hand(ROBOT.gripper, arm, tmp_path / "load.json")).close(BLOCK)
    whole = SceneObject("bin", "bin", Box((0.5, 0.2, 0.025), (0.16, 0.16, 0.05)))
    run = arm.run
    arm.run = lambda _, moves: (targets.extend(one for one in moves if one.phase == "target"), run(_, moves))
    chores(arm, hand).put_down(task([HALF_A_BIN], [whole]))
    assert whole.box.outside_m(MODEL.base_from_tool(targets[0].trajectory.positions_rad[-1])[:3, 3]) > 0.05


def test_a_restarted_executor_knows_what_its_fingers_were_doing(tmp_path):
    arm, record = Arm(), tmp_path / "load.json"
    Hand(ROBOT.gripper, arm, record).open(0.062)
    assert not Hand(ROBOT.gripper, arm, record).holding() and arm.width_m == 0.062
    arm.dies = True
    with pytest.raises(SystemExit):
        Hand(ROBOT.gripper, arm, record).close(BLOCK, 0.041)
    assert Hand(ROBOT.gripper, arm, record).load().size_m == BLOCK.size_m


def test_a_disk_that_cannot_be_written_does_not_end_a_grasp(tmp_path):
    hand = Hand(ROBOT.gripper, Arm(), tmp_path / "missing" / "load.json")
    hand.close(BLOCK, 0.04)
    assert hand.load().size_m == BLOCK.size_m
