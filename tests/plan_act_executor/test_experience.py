import numpy as np
import pytest

from askfirst_core.affordance import Affordance, Waypoint
from askfirst_core.arm_state import ArmState
from askfirst_core.errors import AskfirstError
from askfirst_core.scene import Box, SceneObject
from plan_act_executor.experience import FEWEST, Experience
from plan_act_executor.fits import released, spare_m
from plan_act_executor.motion import Trajectory
from plan_act_executor.tracking import Tracker

ENDS = np.array([[0.0], [0.05]])
MOTION = Trajectory(np.array([0, 1.0]), ENDS, 0 * ENDS)


def block(x=0.5, drop_m=0.0):
    return Box((x, 0, 0.02 + drop_m), (0.04, 0.04, 0.04))


def test_a_punctual_arm_gets_an_earlier_deadline_which_outlasts_a_restart(tmp_path):
    experience, rng = Experience(tmp_path, print), np.random.default_rng(0)
    for _ in range(FEWEST):
        experience.digest()
        assert experience.late_s(MOTION, False) == MOTION.late_s
        experience.note_motion(MOTION, False, 1 + rng.uniform(0.1, 0.2))
    experience.digest()
    late_s = Experience(tmp_path, print).late_s(MOTION, False)
    assert late_s == experience.late_s(MOTION, False) == pytest.approx(1.7, abs=0.1)

    def stuck(stamp_s):
        return ArmState(stamp_s=stamp_s, joints_rad=ENDS[0], width_m=0.08)

    assert not Tracker(MOTION, stuck(0)).arrived(stuck(3))
    with pytest.raises(AskfirstError, match="did not follow"):
        Tracker(Trajectory(MOTION.times_s, ENDS, 0 * ENDS, late_s=late_s), stuck(0)).arrived(stuck(3))


def test_it_learns_that_a_higher_drop_lands_farther_off(tmp_path):
    experience, rng = Experience(tmp_path, print), np.random.default_rng(0)
    assert experience.placing_error_m(block(), 0) == 0
    for drop_m in rng.uniform(0.002, 0.02, 100):
        experience.note_placing(block(drop_m=drop_m), block(0.5 + drop_m * rng.uniform(0.3, 0.6)))
    experience.digest()
    low, high = (experience.placing_error_m(block(drop_m=drop_m), 0) for drop_m in (0.004, 0.018))
    assert low < 0.004 < 0.009 < high < 0.02


def test_a_damaged_record_is_reported_and_leaves_the_defaults(tmp_path):
    (tmp_path / "motions.json").write_text("{")
    warnings = []
    assert Experience(tmp_path, warnings.append).late_s(MOTION, False) == MOTION.late_s
    assert "motions.json" in warnings[0]


@pytest.mark.parametrize("kept", ["{", '{"version": 2, "rows": []}', '{"version": 1, "rows": [[1, 2]]}'])
def test_a_record_that_is_damaged_or_of_a_later_version_is_never_overwritten(tmp_path, kept):
    (tmp_path / "motions.json").write_text(kept)
    warnings = []
    experience = Experience(tmp_path, warnings.append)
    experience.note_motion(MOTION, False, 1.1)
    experience.note_placing(block(), block())
    experience.digest()
    assert (tmp_path / "motions.json").read_text() == kept
    Experience(tmp_path, warnings.append)
    assert ["motions.json" in warning for warning in warnings] == [True, True]


def test_the_room_in_a_container_is_measured_where_the_object_is_let_go():
    item = SceneObject("a", "block", block(0.3))
    holder = SceneObject(
        "b", "holder", rim_m=((0.47, -0.1, 0), (0.6, -0.1, 0), (0.6, 0.1, 0), (0.47, 0.1, 0))
    )
    legs = [("grasp", 0.3, "open"), ("target", 0.5, "close"), ("post_contact", 0.9, "open")]
    waypoints = [Waypoint(phase, block(x).base_from_box, grip=grip) for phase, x, grip in legs]
    assert spare_m(released(item, Affordance([], waypoints, "a")), holder) == pytest.approx(0.01, abs=1e-5)
    assert released(item, Affordance([], waypoints, "brush")) is None
