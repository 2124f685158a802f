"""Laws that hold for any pose, box, camera and outline."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from transforms3d.affines import compose

from askfirst_core.camera_pose import CameraPose
from askfirst_core.config import load_yaml
from askfirst_core.outlines import inset_m
from askfirst_core.ros.conversions import pose_from_msg, pose_to_msg
from askfirst_core.scene import Box
from moka_affordance import marks
from moka_affordance.frames import Frame, Intrinsics
from moka_affordance.plan_view import PlanView

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)

angles = st.floats(-np.pi, np.pi) | st.sampled_from([np.pi, np.pi / 2])
points = st.tuples(*[st.floats(-2, 2)] * 3)
poses = st.builds(
    lambda position, *rpy: compose(position, Rotation.from_euler("xyz", rpy).as_matrix(), np.ones(3)),
    points,
    angles,
    angles,
    angles,
)
boxes = st.builds(Box, points, st.tuples(*[st.floats(0.005, 0.5)] * 3), angles)
cameras = st.builds(Intrinsics, st.floats(20, 90), st.floats(20, 90), st.floats(16, 24), st.floats(12, 18))
pixels = st.tuples(st.integers(0, 39), st.integers(0, 29)).map(np.array)


def frame_at(pose, intrinsics, depth_m):
    return Frame(np.zeros((30, 40, 3), np.uint8), np.full((30, 40), depth_m), intrinsics, pose)


def corners(box):
    local = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) * box.size_m / 2
    return local @ box.base_from_box[:3, :3].T + box.center_m


@seeded
@given(poses)
def test_a_pose_is_sent_as_an_xyzw_quaternion_and_comes_back(pose):
    message = pose_to_msg(pose)
    rotation_xyzw = [getattr(message.orientation, axis) for axis in "xyzw"]
    assert Rotation.from_quat(rotation_xyzw).as_matrix() == pytest.approx(pose[:3, :3], abs=1e-9)
    assert pose_from_msg(message) == pytest.approx(pose, abs=1e-9)


@seeded
@given(poses)
def test_a_camera_pose_comes_back_from_its_file(tmp_path_factory, pose):
    CameraPose.of("base", "on", pose).save(path := tmp_path_factory.getbasetemp() / "camera.yaml")
    assert load_yaml(CameraPose, path).parent_from_child == pytest.approx(pose, abs=1e-9)


@seeded
@given(poses, cameras, st.floats(0.2, 4), pixels)
def test_a_pixel_lifts_to_its_depth_along_z_and_projects_back(pose, intrinsics, depth_m, pixel):
    frame = frame_at(pose, intrinsics, depth_m)
    point = frame.point_m(pixel)
    x, y, z, _ = np.linalg.solve(pose, [*point, 1])
    fx, fy, cx, cy = intrinsics
    assert (fx * x / z + cx, fy * y / z + cy, z) == pytest.approx((*pixel, depth_m), abs=1e-6)
    assert frame.project(point) == pytest.approx(pixel, abs=1e-6)
    assert frame.points_m[pixel[1], pixel[0]] == pytest.approx(point, abs=1e-5)
    assert frame.decimated(2).points_m == pytest.approx(frame.points_m[::2, ::2], abs=1e-5)


@seeded
@given(cameras, st.floats(-0.4, 0.4), angles, pixels, st.floats(-0.2, 0.5))
def test_a_ray_meets_a_level_where_its_pixel_is(intrinsics, tilt, yaw, pixel, height_m):
    pose = compose((0.5, 0, 1), Rotation.from_euler("xyz", (np.pi + tilt, 0, yaw)).as_matrix(), np.ones(3))
    frame = frame_at(pose, intrinsics, 1.0)
    point = frame.on_level(pixel, height_m)
    assert (*frame.project(point), point[2]) == pytest.approx((*pixel, height_m), abs=1e-6)


@seeded
@given(boxes, points)
def test_a_box_and_the_polygon_of_its_corners_agree_on_distance(box, point):
    probes = np.array([point, np.add(box.center_m, np.divide(point, 20))])
    assert box.outside_m(probes) == pytest.approx(-inset_m(corners(box), probes), abs=1e-5)


@seeded
@given(boxes, points, points, angles)
def test_moving_a_box_and_a_point_together_keeps_their_distance(box, point, shift, yaw):
    motion = Box(shift, (1, 1, 1), yaw).base_from_box
    assert box.moved(motion).outside_m(motion @ [*point, 1]) == pytest.approx(
        box.outside_m(np.array(point)), abs=1e-9
    )


@seeded
@given(boxes)
def test_a_footprint_from_above_is_right_to_within_two_cells(box):
    view = PlanView.around(corners(box), 0.03, 0.01)
    covered, outside_m = view.footprint(corners(box)), box.outside_m(view.positions_m())
    assert np.abs(view.distance_m(covered) - np.maximum(outside_m, 0)).max() < 2 * view.cell_m


@seeded
@given(st.sampled_from(marks.COLUMNS), st.sampled_from(marks.ROWS), st.tuples(*[st.integers(5, 5000)] * 2))
def test_a_tiles_centre_is_in_that_tile(column, row, shape):
    assert marks.tile(marks.tile_center(column + row, shape), shape) == column + row


@seeded
@given(st.integers(0, 2**16), st.floats(0, 0.9), st.sampled_from([0, np.nan, np.inf, -np.inf, -1]), pixels)
def test_marks_are_few_and_lie_on_their_object_where_depth_was_measured(seed, share, missing, pixel):
    depth_m = np.where(np.random.default_rng(seed).random((30, 40)) < share, missing, 1.0)
    depth_m[pixel[1], pixel[0]] = 1.0
    frame = frame_at(np.eye(4), Intrinsics(50, 50, 20, 15), depth_m)
    mask = np.hypot(*(np.indices((30, 40)) - pixel[::-1, None, None])) < 6
    proposed = marks.propose(frame, mask, "P")
    assert len(proposed) == 6
    assert all(mask[mark.pixel[::-1]] and mark.position_m[2] == 1 for mark in proposed)
