from dataclasses import replace

import numpy as np
import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.outlines import inset_m
from moka_affordance import marks
from moka_affordance.placement import spots
from moka_affordance.setting import Setting


@pytest.fixture
def step(grounded):
    skills = {"in": "put_in", "on": "put_on", "delivery": "bring"}
    return lambda effect, *specs: grounded(skills[effect], *specs).affordances[0]


@pytest.mark.parametrize("yaw", [0.0, 0.4, 0.8, 1.2])
def test_a_block_is_taken_from_above_by_two_opposite_faces(step, yaw):
    affordance = step("in", ("red block", 0.45, -0.1, yaw), ("blue bowl", 0.5, 0.2))
    pose = affordance.pose("grasp")
    assert pose[:3, 2] == pytest.approx((0, 0, -1))
    assert pose[:3, 3] == pytest.approx((0.45, -0.1, 0.02), abs=0.004)
    assert abs(np.sin(2 * (np.arctan2(pose[1, 1], pose[0, 1]) - yaw))) < 0.25
    assert affordance.width_m == pytest.approx(0.04, abs=0.004)
    assert affordance.pose("target")[:2, 3] == pytest.approx((0.5, 0.2), abs=0.008)


def test_the_fingers_keep_clear_of_a_neighbour(step):
    affordance = step("in", ("red block", 0.45, -0.1), ("green block", 0.45, -0.05), ("blue bowl", 0.5, 0.2))
    assert abs(affordance.pose("grasp")[0, 1]) > 0.95


@pytest.mark.parametrize("container", ["blue bin", "blue bowl"])
def test_a_second_object_goes_next_to_the_first(step, container):
    affordance = step("in", ("red block", 0.45, -0.2), (container, 0.5, 0.2), ("green block", 0.5, 0.2))
    assert 0.04 < np.abs(affordance.pose("target")[:2, 3] - (0.5, 0.2)).max() < 0.06


def test_bringing_ends_in_the_delivery_zone(step, robot):
    assert robot.delivery_zone.contains(step("delivery", ("red can", 0.5, 0.2)).pose("target")[:2, 3])


@pytest.mark.parametrize(
    ("placement", "specs", "code", "cause"),
    [
        ("in", [("red block", 0.4, 0), ("blue can", 0.6, 0)], Code.NO_ROOM, "no opening"),
        ("on", [("red block", 0.4, 0), ("blue ball", 0.6, 0)], Code.NO_ROOM, "no flat top"),
        ("in", [("red bowl", 0.4, -0.2), ("blue mug", 0.6, 0.1)], Code.NO_ROOM, "no room"),
        (
            "in",
            [("red block", 0.4, 0), ("green block", 0.4, 0), ("blue bin", 0.6, 0.2)],
            Code.NOT_GRASPABLE,
            "first",
        ),
    ],
)
def test_an_impossible_step_says_why(step, placement, specs, code, cause):
    with pytest.raises(AskfirstError, match=cause) as caught:
        step(placement, *specs)
    assert caught.value.code is code


def test_six_distinct_marks_lie_on_their_object(look):
    frame, seen = look(("red mug", 0.4, -0.2, 1.0), ("blue ball", 0.6, 0), ("green bin", 0.5, 0.25))
    for item in seen.values():
        proposed = marks.propose(frame, item.mask, "P")
        assert len({mark.pixel for mark in proposed}) == 6
        assert all(item.mask[mark.pixel[::-1]] and np.isfinite(mark.position_m).all() for mark in proposed)


def test_tiles_count_from_the_bottom_left():
    assert [marks.tile(pixel, (600, 800)) for pixel in ((0, 599), (799, 0), (400, 300))] == ["a1", "e5", "c3"]


@pytest.mark.parametrize(("container", "off_center_m"), [("bin", 0.03), ("bowl", 0.0)])
def test_a_can_leaves_room_for_another_in_a_bin_but_not_on_a_bowls_slope(grounded, container, off_center_m):
    grounding = grounded("put_in", ("red can", 0.45, -0.15), (f"blue {container}", 0.5, 0.15, 0.3))
    spot = next(one for one in grounding.affordances[0].keypoints if one.role == "target").position_m
    assert np.hypot(spot[0] - 0.5, spot[1] - 0.15) == pytest.approx(off_center_m, abs=0.01)


def test_a_tall_thing_keeps_room_to_swing_in_a_bin(look, robot):
    _, seen = look(("red can", 0.45, -0.15), ("blue bin", 0.5, 0.15))
    can, walls_m = seen["red"], []
    for height_m in (0.095, 0.18):
        item = replace(can, box=replace(can.box, size_m=(*can.box.size_m[:2], height_m)))
        best = spots("in", Setting(robot, [item, seen["blue"]], item, target=seen["blue"]))[0]
        walls_m.append(inset_m(seen["blue"].rim_m, [best.target_m])[0])
    assert walls_m[1] - walls_m[0] > 0.012
