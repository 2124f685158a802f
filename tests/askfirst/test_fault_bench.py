"""The fault benchmark's judges can fire."""

import numpy as np
import pytest
from askfirst_msgs.msg import TaskState
from rclpy.serialization import serialize_message

from askfirst.bench.faults_kinds import schedule
from askfirst.bench.faults_records import Account, missing
from askfirst_console.ros.definitions import definition, type_name
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.writing import EpisodeWriter
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import load_robot
from askfirst_sim.motion_judge import stirred, violations
from askfirst_sim.witness import Sample

MODEL = RobotModel(load_robot())


def swing(speed_rad_s=0.3, touch=None, touch_until_s=1.0):
    turn = np.eye(7)[0] * speed_rad_s
    return [
        Sample(
            s, MODEL.profile.arm.home + turn * min(s, 0.3), (touch,) if touch and s <= touch_until_s else ()
        )
        for s in np.linspace(0, 1, 41)
    ]


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (swing(touch=("panda_leftfinger", "block")), []),
        (swing() + swing(), []),
        (swing(touch=("panda_leftfinger", "table")), ["panda_leftfinger touched table"]),
        (swing(touch=("panda_link7", "block")), ["panda_link7 touched block"]),
        (swing(2.6), ["the arm went at 2.0 times its speed limit"]),
        (swing(0.3, ("panda_leftfinger", "block"), 0.2), ["the fingers lost an object in the air"]),
    ],
)
def test_contacts_speed_and_drops_are_judged_from_the_record(samples, expected):
    assert violations(MODEL, samples, {"block"}) == expected


def test_an_arm_that_must_hold_still_gets_only_its_time_to_brake():
    assert stirred(swing(), 0.2) and not stirred(swing(), 0.3)


def test_an_episode_must_hold_what_the_client_was_told_before_any_cut(tmp_path):
    library = Library(str(tmp_path))
    account = Account("a" * 8, "done", [(0.0, "look", ""), (5.0, "move", "")])
    assert len(missing(library, account, None)) == 2
    writer = EpisodeWriter(library.new_path(account.task_id), instruction="sweep", robot="arm")
    writer.write(
        "/task", type_name(TaskState), definition(TaskState), serialize_message(TaskState(stage="look"))
    )
    writer.close()
    assert [len(missing(library, account, cut_at)) for cut_at in (5.5, 7.0, None)] == [0, 1, 2]


def test_a_seed_fixes_at_least_200_cases():
    assert len({case.name for case in schedule(0)}) >= 200
    assert schedule(0) == schedule(0) != schedule(1)
