from dataclasses import replace

import numpy as np
import pytest

from askfirst_core.errors import AskfirstError
from askfirst_core.robot import load_robot
from askfirst_sim.scenes import Entry, to_body
from moka_affordance.lessons import Lessons, plain_name
from moka_affordance.naming import Namer
from moka_affordance.perception import Perception, View
from moka_affordance.teaching import lesson_from, taught_points

OTHERS = ("blue marker", 0.4, 0.25), ("green block", 0.65, 0.25)


@pytest.fixture(scope="module")
def namer(look, tmp_path_factory):
    """Has been taught that a brush is a scraper, held by its head and working with its handle's tip."""
    namer = Namer(lessons=Lessons(tmp_path_factory.mktemp("lessons")))
    frame, seen = look(("red brush", 0.5, 0.0), *OTHERS, noisy=True)
    grasp, function = (tuple(frame.project(np.array([x, 0.0, 0.022])).astype(int)) for x in (0.56, 0.425))
    lesson, _ = lesson_from(
        frame, list(seen.values()), "The Scraper ", namer.encoder, grasp=grasp, function=function
    )
    namer.lessons.add(lesson)
    return namer


@pytest.mark.parametrize(
    ("color", "yaw", "scale"), [("red", 1.7, 1.0), ("red", -2.6, 1.0), ("yellow", 0.8, 1.2)]
)
def test_a_name_and_its_points_are_found_in_other_poses_and_on_a_similar_object(
    namer, render_bodies, detect, color, yaw, scale
):
    body = to_body(Entry(name="b", model="brush", color=color, xy=(0.58, -0.15), yaw=yaw))
    frame = render_bodies([replace(body, shape=body.shape.moved(np.zeros(3), scale))])
    (item,) = detect(frame)
    assert namer.recognize(frame.color, [item]) == ["scraper"]
    wish = taught_points(Lessons(namer.lessons.folder).all(), replace(item, kind="scraper"))
    axis = scale * np.array([np.cos(yaw), np.sin(yaw)])
    assert wish.grasp_m[:2] == pytest.approx(body.xy_m + 0.06 * axis, abs=0.01)
    assert wish.function_m[:2] == pytest.approx(body.xy_m - 0.075 * axis, abs=0.01)


def test_other_objects_keep_their_names(namer, look):
    frame, seen = look(*OTHERS, ("red case", 0.5, -0.1), noisy=True)
    assert namer.recognize(frame.color, [seen["blue"], seen["green"], seen["red"]]) == [
        "marker",
        "block",
        "case",
    ]


@pytest.mark.parametrize(
    ("clicks", "cause"),
    [
        ({}, "2 objects are in view"),
        ({"click": (5, 590)}, "No object"),
        ({"grasp": (900, 5)}, "outside the 800x600"),
    ],
)
def test_a_lesson_must_point_at_one_object(namer, look, clicks, cause):
    frame, seen = look(*OTHERS)
    with pytest.raises(AskfirstError, match=cause):
        lesson_from(frame, list(seen.values()), "thing", namer.encoder, **clicks)


@pytest.mark.parametrize("name", ["", "  ", "../up", "x" * 61, "<b>", "=1+1"])
def test_a_name_is_plain_words(name):
    with pytest.raises(AskfirstError, match="name needs"):
        plain_name(name)


def test_forgetting_removes_only_that_name(namer, tmp_path):
    lessons, (lesson,) = Lessons(tmp_path), namer.lessons.all()
    for name in ("scraper", "scraper", "çatal"):
        lessons.add(replace(lesson, name=name))
    assert lessons.forget("scraper") == 2
    assert [lesson.name for lesson in Lessons(tmp_path).all()] == ["çatal"]


def test_a_damaged_lesson_is_named_and_left_alone(tmp_path):
    (tmp_path / "torn.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(AskfirstError, match=r"torn\.npz is not a readable lesson"):
        Lessons(tmp_path).all()
    assert (tmp_path / "torn.npz").exists()


def test_a_forgotten_name_leaves_the_object_that_is_still_in_view(look, tmp_path):
    frame, seen = look(("red brush", 0.5, 0.0), noisy=True)
    view = View(frame, list(seen.values()), 0.0)
    perception = Perception(load_robot(), {}, lambda: view, Namer(lessons=Lessons(tmp_path)))
    perception.teach("scraper")
    assert [item.kind for item in perception.look(False).seen] == ["scraper"]
    Lessons(tmp_path).forget("scraper")
    assert [item.kind for item in perception.look(False).seen] == ["brush"]
