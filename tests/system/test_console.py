"""The console in headless Chromium, on the whole stack in Gazebo."""

import argparse
import os
import re
import signal
import time
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect
from rosbags.highlevel import AnyReader

from askfirst.bench.browser import served
from askfirst.commands import replay
from askfirst.recorded import uses_in
from askfirst.stack import CONSOLE
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.kinematics import RobotModel
from askfirst_sim import camera
from askfirst_sim.judge import Goal, faults
from askfirst_sim.scenes import Entry, to_body

pytestmark = pytest.mark.gazebo

TABLET = {"width": 820, "height": 1180}
AMBIGUOUS = "put the block in the bowl"
BODIES = [
    to_body(Entry(name="red", model="block", color="red", xy=(0.45, -0.15))),
    to_body(Entry(name="blue", model="block", color="blue", xy=(0.6, -0.03), yaw=0.4)),
    to_body(Entry(name="bowl", model="bowl", color="green", xy=(0.52, 0.2))),
]


@pytest.fixture(scope="module")
def stack(tmp_path_factory, browser):
    logs = tmp_path_factory.mktemp("logs")
    with served(logs) as (cell, link):
        library = Library(str(logs / "episodes"))
        yield SimpleNamespace(**vars(cell), link=link, model=RobotModel(cell.robot), library=library)


@pytest.fixture
def page(stack, visit):
    stack.gazebo.set_table(BODIES)
    return visit(stack.link)


def photograph(page, name):
    if folder := os.environ.get("ASKFIRST_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def order(page, instruction, button="Do it"):
    page.get_by_label("Instruction").fill(instruction)
    page.get_by_role("button", name=button).click()


def click_on(page, point_m):
    fx, fy, cx, cy = camera.intrinsics()
    x, y, z, _ = np.linalg.inv(camera.base_from_camera()) @ [*point_m, 1]
    scale = page.locator("#overlay").bounding_box()["width"] / camera.WIDTH
    page.locator("#overlay").click(position={"x": scale * (cx + fx * x / z), "y": scale * (cy + fy * y / z)})


def tool_m(stack):
    return stack.model.base_from_tool(stack.client.joints.next().joints_rad)[:3, 3]


def until(page, condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, page.locator("#teleop-message").inner_text()
        page.wait_for_timeout(10)


def assert_still(stack):
    stack.gazebo.wait(0.3)
    joints = stack.client.joints.next().joints_rad
    stack.gazebo.wait(0.5)
    assert stack.client.joints.next().joints_rad == pytest.approx(joints, abs=2e-3)


def hold(page, key, condition):
    page.keyboard.down(key)
    until(page, condition)
    page.keyboard.up(key)


def test_an_ambiguous_instruction_is_answered_by_a_click_done_recorded_and_replayed(stack, page, visit):
    before = stack.gazebo.true_poses()
    order(page, AMBIGUOUS)
    expect(page.locator(".option canvas")).to_have_count(4)
    expect(page.locator(".question")).to_contain_text("generated text")
    photograph(page, "question")
    tablet = visit(stack.link, TABLET, has_touch=True)
    expect(tablet.locator(".option canvas")).to_have_count(4)
    expect(tablet.locator("#overlay")).to_be_visible()
    photograph(tablet, "tablet")
    tablet.close()
    click_on(page, before["blue"][:3, 3])
    expect(page.locator("#steps .running")).to_have_text("put the blue block in the green bowl")
    expect(page.locator("#overlay polyline")).to_have_count(7)
    photograph(page, "moving")
    expect(page.locator("#outcome")).to_have_text("done", timeout=120_000)
    assert faults(BODIES, before, stack.gazebo.true_poses(), Goal("blue", "in", "bowl")) == []
    expect(page.locator("#help-rate")).to_contain_text("1 of 1 tasks")

    page.get_by_role("tab", name="Episodes").click()
    page.locator("#episode-list button", has_text=AMBIGUOUS).click()
    expect(page.locator("#episode-log")).to_contain_text(
        re.compile("The (blue|red) block or the (red|blue) one")
    )
    expect(page.locator("#episode-picture")).to_have_attribute("width", str(camera.WIDTH))
    photograph(page, "episode")
    [path] = stack.library.paths()
    with AnyReader([path]) as bag:
        topics = {link.topic for link, _, data in bag.messages() if bag.deserialize(data, link.msgtype)}
    wanted = "task prediction_sets help_results trajectories joint_states scene/depth"
    assert f"/askfirst/{stack.robot.camera.color}/compressed" in topics
    assert topics >= {f"/askfirst/{name}" for name in wanted.split()}
    with Episode(path) as episode:
        [use] = uses_in(episode)
    assert (use.told, len(use.offered), use.situation.names[use.step.object_id]) == (True, 2, "blue block")
    [same] = replay.run(argparse.Namespace(episode=str(path), planner=None, set=[])).records
    assert (same["changed"], len(same["decisions"]), len(same["plan"]["replayed"]["steps"])) == (0, 1, 1)


def test_of_two_tabs_that_answer_at_once_one_wins_and_the_other_is_told(stack, page, visit):
    pages = [page, visit(stack.link)]
    order(page, AMBIGUOUS, "Plan only")
    for number, tab in enumerate(pages):
        tab.locator(".option").nth(number).evaluate("button => { window.press = button.onclick }")
    for tab in pages:
        tab.evaluate("() => { window.ended = press().then(() => 'won', error => error.message) }")
    lost, won = sorted(tab.evaluate("ended") for tab in pages)
    assert (won, lost.partition(":")[0]) == ("won", "That question was already answered")
    for tab in pages:
        expect(tab.locator("#outcome")).to_have_text("planned")
        assert tab.locator("#steps").inner_text() in lost


def test_stop_halts_the_arm_in_mid_motion_and_a_held_key_does_not_move_it_again(stack, page):
    def at_home():
        return stack.client.joints.next().near(stack.robot.arm.home)

    order(page, "put the red block in the bowl")
    until(page, lambda: not at_home())
    page.get_by_role("button", name="STOP").click()
    expect(page.locator("#outcome")).to_have_text("cancelled")
    expect(page.locator("#status")).to_contain_text("Disarmed")
    assert_still(stack)
    assert stack.gazebo.true_poses()["red"][:3, 3] == pytest.approx([0.45, -0.15, 0.02], abs=0.002)
    page.get_by_role("tab", name="Teleop").click()
    page.keyboard.down("r")
    expect(page.locator("#teleop-message")).to_contain_text("stopped")
    page.get_by_role("button", name="Arm", exact=True).click()
    expect(page.locator("#status")).to_have_text("Armed")
    assert_still(stack)
    page.keyboard.up("r")
    page.get_by_role("button", name="Go home").click()
    expect(page.locator("#outcome")).to_have_text("done")
    assert at_home()


def test_a_jog_ends_on_release_and_when_the_connection_is_lost(stack, page):
    page.get_by_role("tab", name="Teleop").click()
    start = tool_m(stack)
    hold(page, "ArrowRight", lambda: tool_m(stack)[1] > start[1] + 0.02)
    assert_still(stack)
    assert tool_m(stack) - start == pytest.approx([0, 0.04, 0], abs=0.03)

    # A frozen server closes nothing, like a cut cable: only the silence can end the motion.
    console, start = stack.processes.running[CONSOLE.name], tool_m(stack)
    page.get_by_role("button", name="Lower").hover()
    page.mouse.down()
    until(page, lambda: tool_m(stack)[2] < start[2] - 0.02)
    console.send_signal(signal.SIGSTOP)
    try:
        lost_at = tool_m(stack)
        assert_still(stack)
        assert np.linalg.norm(tool_m(stack) - lost_at) < 0.04
        page.close()
    finally:
        console.send_signal(signal.SIGCONT)
    assert_still(stack)


def test_a_step_is_taken_over_jogged_against_the_gate_and_handed_back(stack, page, visit):
    order(page, "put the red block in the bowl")
    expect(page.locator("#task-message")).to_have_text("Moving: grasp.", timeout=120_000)
    page.get_by_role("button", name="Take over").click()
    expect(page.locator("#outcome")).to_have_text("taken over")
    hold(page, "f", lambda: "no further" in page.locator("#teleop-message").inner_text())
    assert 0 < tool_m(stack)[2] < 0.03
    other = visit(stack.link)
    page.keyboard.down("g")
    other.get_by_role("button", name="Hand back").click()
    expect(other.locator("#toast")).to_contain_text("Another client")
    other.close()
    until(page, lambda: stack.client.joints.next().width_m < 0.042)
    stack.gazebo.wait(1.5)
    page.keyboard.up("g")
    hold(page, "r", lambda: stack.gazebo.true_poses()["red"][2, 3] > 0.06)
    photograph(page, "teleop")
    page.get_by_role("button", name="Hand back").click()
    page.get_by_role("button", name="put it down").click()
    expect(page.locator("#outcome")).to_have_text("done", timeout=180_000)
    poses = stack.gazebo.true_poses()
    assert faults(BODIES, poses, poses, Goal("red", "in", "bowl")) == []


def test_an_object_is_taught_by_a_click(stack, page):
    expect(page.locator("#overlay")).to_contain_text("red block")
    page.get_by_role("tab", name="Teach").click()
    click_on(page, (0.45, -0.15, 0.03))
    page.get_by_label("Its name").fill("widget")
    photograph(page, "teach")
    page.get_by_role("button", name="Teach").click()
    expect(page.locator("#overlay")).to_contain_text("red widget")
