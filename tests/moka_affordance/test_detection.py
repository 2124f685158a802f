from dataclasses import replace

import numpy as np
import pytest
import trimesh
from transforms3d.affines import compose
from transforms3d.euler import euler2mat

from askfirst_core.affordance import Keypoint
from askfirst_core.errors import AskfirstError
from askfirst_core.relations import rests_on
from askfirst_core.robot import Region
from askfirst_core.scene import Box
from askfirst_sim import camera, textures
from askfirst_sim.colors import PAINTS
from askfirst_sim.models.building import tube
from askfirst_sim.scenes import Body, Entry, to_body
from askfirst_sim.shapes import Shape
from moka_affordance import marks
from moka_affordance.colors import WORDS, dominant
from moka_affordance.detection import Detector
from moka_affordance.fragments import join_fragments
from moka_affordance.frames import Intrinsics
from moka_affordance.local_vlm import noun_phrase
from moka_affordance.naming import Namer
from moka_affordance.regrouping import split_by_paint
from moka_affordance.tracking import Tracker


def test_objects_are_measured_within_millimetres(look):
    _, seen = look(("red block", 0.4, -0.3, 0.4), ("blue can", 0.68, 0.3), ("green bowl", 0.5, 0.05))
    assert seen["red"].box.center_m == pytest.approx((0.4, -0.3, 0.02), abs=0.002)
    assert seen["red"].box.size_m == pytest.approx((0.04, 0.04, 0.04), abs=0.002)
    assert seen["blue"].box.center_m == pytest.approx((0.68, 0.3, 0.0475), abs=0.004)
    assert seen["green"].box.size_m == pytest.approx((0.16, 0.16, 0.052), abs=0.004)
    assert [color for color, item in seen.items() if item.rim_m] == ["green"]


@pytest.mark.parametrize("model", ["block", "can", "ball"])
def test_every_paint_gets_its_word(look, model):
    specs = [
        (f"{color} {model}", 0.35 + 0.15 * (n // 4), -0.3 + 0.2 * (n % 4)) for n, color in enumerate(PAINTS)
    ]
    _, seen = look(*specs)
    for name, x, y in specs:
        assert seen[name.split()[0]].box.center_m[:2] == pytest.approx((x, y), abs=0.006)


@pytest.mark.parametrize("below", ["blue bowl", "blue bin", "blue block"])
def test_what_stands_in_or_on_something_is_an_object_of_its_own(look, below):
    _, seen = look((below, 0.5, 0.0), ("red block", 0.5, 0.0))
    red, blue = (replace(seen[color], id=color).described() for color in ("red", "blue"))
    assert rests_on(red, blue)
    assert not rests_on(blue, red)


def test_stray_depths_do_not_part_a_button_from_its_cap():
    rng = np.random.default_rng(0)
    base = rng.uniform((-0.035, -0.035, 0.02), (0.035, 0.035, 0.026), (1300, 3))
    cap = rng.uniform((-0.02, -0.02, 0.027), (0.02, 0.02, 0.046), (550, 3))
    base[:8, 2], cap[:3, 2] = 0.047, 0.018
    labels = np.repeat([1, 2], [len(base), len(cap)])
    assert set(join_fragments(labels, np.vstack([base, cap]).astype(np.float32), np.zeros_like(labels))) == {
        1
    }


def test_what_lies_well_outside_the_workspace_is_not_marked(photograph, robot):
    narrow = robot.model_copy(update={"workspace": Region(min=(0.15, -0.48, 0), max=(0.8, 0, 0.75))})
    frame = photograph(("red block", 0.5, -0.2), ("blue block", 0.5, 0.3))
    assert [item.color for item in Detector(narrow)(frame, np.array(robot.arm.home), 0.08)] == ["red"]


def test_an_empty_table_has_no_objects(photograph, detect):
    assert detect(photograph()) == []


@pytest.mark.parametrize("missing", [0.0, np.nan, np.inf, -np.inf])
def test_holes_in_depth_do_not_move_an_object(photograph, detect, missing):
    frame = photograph(("red block", 0.5, 0.1))
    depth = frame.depth_m.copy()
    depth[np.random.default_rng(0).random(depth.shape) < 0.05] = missing
    (block,) = detect(replace(frame, depth_m=depth))
    assert block.box.center_m == pytest.approx((0.5, 0.1, 0.02), abs=0.003)


def test_a_displaced_camera_is_reported(photograph, detect):
    frame = photograph(("red block", 0.5, 0.1))
    tilt = np.eye(4)
    tilt[:3, :3] = euler2mat(0, 0.08, 0)
    with pytest.raises(AskfirstError, match="camera's pose"):
        detect(replace(frame, base_from_camera=frame.base_from_camera @ tilt))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda frame: {"depth_m": frame.depth_m * 1000}, "unit"),
        (lambda frame: {"depth_m": frame.depth_m * 0}, "empty"),
        (lambda frame: {"depth_m": frame.depth_m[::2, ::2]}, "aligned"),
        (lambda frame: {"intrinsics": Intrinsics(277, 277, 160, 120)}, "do not fit"),
    ],
)
def test_a_bad_frame_names_its_cause(photograph, change, cause):
    frame = photograph()
    with pytest.raises(AskfirstError, match=cause):
        replace(frame, **change(frame))


def test_the_gallery_names_each_built_in_kind(look):
    kinds = {
        "red": "block",
        "blue": "can",
        "yellow": "ball",
        "white": "mug",
        "green": "bowl",
        "purple": "bin",
    }
    specs = [
        (f"{c} {k}", 0.38 + 0.24 * (n // 3), -0.26 + 0.26 * (n % 3), n)
        for n, (c, k) in enumerate(kinds.items())
    ]
    frame, seen = look(*specs)
    name = Namer()
    assert dict(zip(seen, name(frame.color, list(seen.values())), strict=True)) == kinds
    block = [seen["red"]]
    assert [name.sift(frame.color, block, {kind}) for kind in ("block", "banana")] == [([], []), ([], block)]


def test_the_local_vlm_names_what_the_gallery_lacks(render_bodies, detect):
    arc = np.linspace(-0.9, 0.9, 15)
    mesh = tube(0.11 * np.stack([np.sin(arc), 0 * arc, np.cos(arc)], axis=-1), 0.018)
    mesh.vertices -= (mesh.vertices - 0.11 * trimesh.unitize(mesh.vertices * [1, 0, 1])) * (
        mesh.vertices[:, :1] / 0.1
    ) ** 4
    shape = Shape(mesh.apply_transform(np.eye(4)[[0, 2, 1, 3]]), textures.plain(PAINTS["yellow"]), [], 0.1)
    frame = render_bodies([Body("a", shape.centered(), (0.55, 0.0), 1.2)])
    assert Namer()(frame.color, detect(frame)) == ["banana"]


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        (" blue and red lunch box.", "lunch box"),
        (" picture of a white plate.", "plate"),
        (" red color.", ""),
        (" 3D model of a", ""),
        (" <b>cup</b>; $(x).", "b cup b x"),
    ],
)
def test_a_models_reply_becomes_plain_words(reply, name):
    assert noun_phrase(reply) == name


def test_a_name_that_was_skipped_is_given_later_and_only_once(look):
    kinds = iter(["block", "ball"])
    tracker = Tracker(lambda _, seen: [next(kinds) for _ in seen])
    frame, seen = look(("red block", 0.4, 0))
    updates = [tracker.update(frame.color, [seen["red"]], skip)[0] for skip in (True, False, False, True)]
    assert [item.kind for item in updates] == ["object", "block", "block", "block"]
    assert len({item.id for item in updates}) == 1


@pytest.mark.parametrize(("within_a_task", "likely"), [(True, "ball"), (False, "object")])
def test_what_goes_into_a_container_within_a_task_is_likely_still_what_it_was(look, within_a_task, likely):
    def kinds(x, y, skip_names):
        frame, seen = look(("green bowl", 0.5, 0.2), ("red ball", x, y))
        return {one.color: one.kind for one in tracker.update(frame.color, list(seen.values()), skip_names)}

    first = {"green": "bowl", "red": "ball"}
    tracker = Tracker(lambda _, seen: [first.pop(item.color, item.kind) for item in seen])
    kinds(0.4, -0.2, False)
    kinds(0.5, 0.2, within_a_task)
    assert kinds(0.5, 0.2, False) == {"green": "bowl", "red": likely}


def test_an_id_lasts_only_while_its_object_stays_put(look):
    tracker = Tracker(lambda _, seen: ["block"] * len(seen))

    def ids(*specs):
        frame, seen = look(*specs)
        return {item.color: item.id for item in tracker.update(frame.color, list(seen.values()))}

    first = ids(("red block", 0.4, 0), ("blue block", 0.5, 0), ("green block", 0.6, 0))
    second = ids(("red block", 0.402, 0), ("blue block", 0.5, 0.1), ("pink block", 0.6, 0))
    assert second["red"] == first["red"]
    assert not {second["blue"], second["pink"]} & set(first.values())


def test_noise_and_holes_leave_sizes_right_and_marks_on_measured_depth(look):
    frame, seen = look(
        ("red block", 0.4, -0.2), ("blue holder", 0.6, 0), ("green bottle", 0.5, 0.2), noisy=True
    )
    assert (~frame.valid).mean() > 0.01
    assert seen["red"].box.size_m == pytest.approx((0.04, 0.04, 0.04), abs=0.003)
    assert seen["blue"].rim_m and seen["green"].box.top_m == pytest.approx(0.105, abs=0.003)
    assert all(
        frame.valid[mark.pixel[::-1]]
        for item in seen.values()
        for mark in marks.propose(frame, item.mask, "P")
    )


def test_a_camera_on_the_wrist_sees_the_same_objects(look):
    looking_down = compose((0.42, 0.03, 0.5), euler2mat(np.pi + 0.15, 0, -np.pi / 2 + 0.3), np.ones(3))
    _, seen = look(("red block", 0.45, -0.1), ("blue mug", 0.5, 0.12), noisy=True, pose=looking_down)
    assert seen["red"].box.center_m == pytest.approx((0.45, -0.1, 0.02), abs=0.003)
    assert seen["blue"].rim_m


@pytest.mark.parametrize("kind", ["chest", "drawer"])
@pytest.mark.parametrize("yaw", [0.3, 1.8, 3.0])
def test_what_opens_is_one_object_and_hollow_only_when_open(look, kind, yaw):
    for state in ("", "open"):
        _, seen = look((f"red {kind} {state}", 0.5, 0.0, yaw), noisy=True)
        assert bool(seen["red"].rim_m) == bool(state)


@pytest.mark.parametrize("aside_m", [-0.013, 0.013])
def test_a_marker_against_the_wall_of_its_case_is_still_seen(render_bodies, detect, aside_m):
    case = to_body(Entry(name="case", model="case", color="white", xy=(0.48, 0.19)))
    marker = to_body(Entry(name="marker", model="marker", color="yellow", xy=(0.48, 0.19 + aside_m)))
    seen = detect(render_bodies([case, replace(marker, base_m=0.004)]))
    assert [(item.color, bool(item.rim_m)) for item in seen] == [("white", True), ("yellow", False)]


def test_a_stack_that_was_seen_as_one_thing_does_not_lend_its_colour_to_its_parts(look):
    frame, seen = look(("red block", 0.45, 0), ("blue block", 0.45, 0, 0.6))
    tracker = Tracker(lambda _, seen: ["block"] * len(seen))
    whole = replace(seen["blue"], palette=frozenset(seen), box=Box((0.45, 0, 0.04), (0.05, 0.05, 0.08)))
    tracker.update(frame.color, [whole])
    assert [item.color for item in tracker.update(frame.color, list(seen.values()), True)] == ["red", "blue"]


@pytest.mark.parametrize(("within_a_task", "color"), [(True, "brown"), (False, "white")])
def test_a_thing_that_went_lends_its_colour_only_within_a_task(look, within_a_task, color):
    frame, seen = look(("brown can", 0.45, -0.2))
    tracker = Tracker(lambda _, seen: ["thing"] * len(seen))
    tracker.update(frame.color, [replace(seen["brown"], palette=frozenset({"brown", "white"}))])
    frame, seen = look(("blue bin", 0.5, 0.2), ("white block", 0.5, 0.2))
    assert tracker.update(frame.color, list(seen.values()), within_a_task)[1].color == color


@pytest.mark.parametrize(
    "specs",
    [
        [("brown case", 0.64, 0.212, -1.377), ("pink marker", 0.65, 0.209, -1.432)],
        [("purple holder", 0.516, 0.163, -0.035), ("brown battery", 0.52, 0.166, -0.035)],
    ],
)
def test_contents_of_several_colours_leave_a_container_its_opening(render_bodies, detect, specs):
    outer, inner = (
        to_body(Entry(name=name, color=name.split()[0], model=name.split()[1], xy=(x, y), yaw=yaw))
        for name, x, y, yaw in specs
    )
    frame = render_bodies([outer, replace(inner, base_m=0.004)])
    for seed in range(8):
        noisy = replace(frame, depth_m=camera.measured(frame.depth_m, np.random.default_rng(seed)) / 1000)
        assert [bool(one.rim_m) for one in detect(noisy)] == [True, False]


def test_a_white_thing_is_white_though_its_sides_are_gray():
    points = np.arange(30.0).reshape(10, 3)
    named = [
        dominant(np.uint8([[top] * 3] * 4 + [[side] * 3] * 6), points)
        for top, side in ((220, 145), (170, 90))
    ]
    assert named == ["white", "gray"]


def test_keypoints_that_nearly_coincide_are_drawn():
    chosen = [Keypoint("grasp", "P0", (50, 50), (0, 0, 0)), Keypoint("target", "Q0", (51, 50), (0, 0, 0))]
    assert marks.draw(np.zeros((600, 800, 3), np.uint8), [], chosen=chosen)[45:55, 45:55].any()


def test_a_block_flush_behind_another_is_an_object_of_its_own(look):
    assert look(("purple block", 0.55, 0.0), ("white block", 0.5905, 0.0))[1].keys() == {"purple", "white"}


@pytest.mark.parametrize("xy", [(0.54, 0.04), (0.46, 0.04)])
def test_a_block_in_the_corner_of_a_bin_of_its_colour_is_found_whole_and_alone(photograph, detect, xy):
    container, block = detect(photograph(("green bin", 0.5, 0.0), ("green block", *xy, 0.1), noisy=True))
    assert container.rim_m
    assert block.box.size_m == pytest.approx((0.04, 0.04, 0.04), abs=0.008)


def test_a_side_in_shade_is_no_object_of_its_own():
    edge = np.linspace(0, 0.04, 20)
    a, b = (grid.ravel() for grid in np.meshgrid(edge, edge))
    lit = [(a, b, 0 * a + 0.04), (a, 0 * a, b), (a, 0 * a + 0.04, b)]
    points = np.vstack([np.column_stack(face) for face in (*lit, (0 * a + 0.041, a, b))]).astype(np.float32)
    words = np.repeat([WORDS.index(word) for word in ["white"] * 3 + ["gray"]], len(a))
    assert set(split_by_paint(np.ones(len(words), int), points, words)) == {1}
