"""Several tasks in one running stack, judged from the simulator's truth."""

import time
from dataclasses import replace

import numpy as np
import pytest
from askfirst_msgs.msg import Pixel
from askfirst_msgs.srv import Teach
from std_srvs.srv import SetBool, Trigger

from askfirst.bench.long_reaction import reaction_figures
from askfirst.bench.trials import attempt
from askfirst.dialogue import Operator
from askfirst.simulation import simulation
from askfirst_core.errors import AskfirstError
from askfirst_core.ros.waiting import call, checked
from askfirst_sim import camera
from askfirst_sim.basic_tasks import BasicTask, basic_task
from askfirst_sim.judge import Goal, faults
from askfirst_sim.scenes import Entry, to_body

pytestmark = pytest.mark.gazebo

INSTRUCTION = "put the block in the bin"


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    with simulation(tmp_path_factory.mktemp("logs"), frame_rate_hz=2.0) as running:
        yield running


def table(block_xy=(0.45, -0.15)):
    block = Entry(name="block", model="block", color="red", xy=block_xy, yaw=0.3)
    return [to_body(block), to_body(Entry(name="bin", model="bin", color="blue", xy=(0.55, 0.2)))]


def do(cell, when="", then=lambda: None, instruction=INSTRUCTION, answers=(), **goal):
    """Run an instruction, calling `then` at the first line of the trace that holds `when`."""
    pending = [then]
    operator = Operator(answers, lambda line: when in line and pending and pending.pop()())
    return cell.client.do(instruction, operator, cell.processes.check, **goal)


@pytest.mark.parametrize("case", ["which_container", "missing", "unanswered"])
def test_a_random_task_ends_right(cell, case):
    assert attempt(cell, basic_task(case, np.random.default_rng([7, len(case)])), print)["faults"] == []


@pytest.mark.parametrize(
    ("kind", "words", "relation"), [("block", "on", "on"), ("ball", "next to", "beside")]
)
def test_on_and_beside(cell, kind, words, relation):
    item = to_body(Entry(name="item", model=kind, color="red", xy=(0.45, -0.15), yaw=0.3))
    bodies = [item, to_body(Entry(name="can", model="can", color="green", xy=(0.55, 0.1)))]
    task = BasicTask(
        relation, bodies, f"put the {kind} {words} the can", [], "done", 0, Goal("item", relation, "can")
    )
    assert attempt(cell, task, print)["faults"] == []
    settled = cell.gazebo.true_poses()["item"][:3, 3]
    cell.gazebo.wait(1.0)
    assert cell.gazebo.true_poses()["item"][:3, 3] == pytest.approx(settled, abs=0.001)


def test_a_tool_taught_by_a_click_sweeps(cell):
    litter = Entry(name="litter", model="litter", color="red", xy=(0.5, 0.0))
    bodies = [
        to_body(litter),
        to_body(Entry(name="brush", model="brush", color="blue", xy=(0.5, -0.3), yaw=1.0)),
    ]
    cell.gazebo.set_table(bodies)
    fx, fy, cx, cy = camera.intrinsics()
    x, y, z, _ = np.linalg.inv(camera.base_from_camera()) @ [0.5, -0.3, 0.022, 1]
    lesson = Teach.Request(name="Scraper", grasp=[Pixel(u=int(cx + fx * x / z), v=int(cy + fy * y / z))])
    assert (
        checked(call(cell.client.create_client(Teach, "teach"), lesson, 60.0)).object.name == "blue scraper"
    )
    bodies[1] = replace(bodies[1], xy_m=(0.55, -0.27), yaw_rad=2.0)
    goal = Goal("litter", "shifted", "left", "brush")
    task = BasicTask("sweep", bodies, "sweep the litter to the left with the scraper", [], "done", None, goal)
    assert attempt(cell, task, print)["faults"] == []


def test_an_answer_is_asked_for_again_if_its_object_has_moved_meanwhile(cell):
    twin = to_body(Entry(name="twin", model="block", color="green", xy=(0.6, -0.1)))
    cell.gazebo.set_table([*table(), twin])
    moved = [*table((0.4, -0.3)), twin]
    result = do(cell, "question", lambda: cell.gazebo.set_table(moved), answers=["red", "yes"])
    assert (result.outcome, result.questions, result.planner_calls) == ("done", 2, 2)
    poses = cell.gazebo.true_poses()
    assert faults(moved, poses, poses, Goal("block", "in", "bin")) == []


def test_a_second_goal_is_rejected_while_one_runs(cell):
    cell.gazebo.set_table(
        [*table(), to_body(Entry(name="twin", model="block", color="green", xy=(0.6, -0.1)))]
    )

    def interfere():
        with pytest.raises(AskfirstError, match="busy"):
            do(cell)

    assert do(cell, "question", interfere).outcome == "unanswered"


def test_a_grasp_on_nothing_leads_to_a_question_and_is_never_done(cell):
    cell.gazebo.set_table(table())
    result = do(cell, "pre_grasp", lambda: cell.gazebo.set_table(table()[1:]))
    assert (result.outcome, result.code, result.steps, result.questions) == ("failed", "object_lost", [], 1)


def test_a_result_that_the_camera_cannot_confirm_is_not_done(cell):
    cell.gazebo.set_table(table())
    result = do(cell, "home", lambda: cell.gazebo.set_table(table((0.4, -0.3))), replanning="static")
    assert (result.outcome, result.code) == ("failed", "not_verified")


def test_a_forearm_in_the_path_halts_the_arm_until_it_is_resumed(cell):
    figures = reaction_figures(cell, times=1)
    assert (figures["intrusions_halted"], figures["outcome_after_intrusions"]) == (2, "done")
    assert figures["worst_reaction_s"] < 1.5


def test_stop_halts_the_arm_until_it_is_armed_again(cell):
    stop, arm = cell.client.create_client(Trigger, "stop"), cell.client.create_client(SetBool, "set_armed")
    cell.gazebo.set_table(table())
    before = cell.gazebo.true_poses()

    def stop_on_the_way():
        while np.abs(cell.client.joints.next().joints_rad - cell.robot.arm.home).max() < 0.2:
            pass
        assert call(stop, Trigger.Request()).success

    assert do(cell, "pre_grasp", stop_on_the_way).outcome == "cancelled"
    cell.gazebo.wait(0.5)
    halted = cell.client.joints.next().joints_rad
    assert 0.15 < np.abs(halted - cell.robot.arm.home).max() < 0.8
    assert do(cell).code == "disarmed"
    assert do(cell, dry_run=True).outcome == "planned"
    cell.gazebo.wait(0.5)
    assert cell.client.joints.next().joints_rad == pytest.approx(halted, abs=2e-3)
    call(arm, SetBool.Request(data=True))
    assert do(cell).outcome == "done"
    assert faults(table(), before, cell.gazebo.true_poses(), Goal("block", "in", "bin")) == []


def test_a_held_object_outlasts_a_pause_a_cancel_and_a_restart_until_it_is_put_down(cell):
    cell.gazebo.set_table(table())

    def assert_still_and_holding():
        joints = cell.client.joints.next().joints_rad
        cell.gazebo.wait(0.5)
        assert cell.client.joints.next().joints_rad == pytest.approx(joints, abs=2e-3)
        assert cell.gazebo.true_poses()["block"][2, 3] > 0.05

    def follow(line):
        if "pre_contact" in line:
            cell.gazebo.wait(0.2)
            assert cell.client.switch("pause", True)[0]
        elif "paused" in line:
            assert_still_and_holding()
            assert cell.client.switch("pause", False)[0]
        elif "resumed" in line:
            raise KeyboardInterrupt

    assert (
        cell.client.do(INSTRUCTION, Operator([], follow), cell.processes.check, last=True).outcome
        == "cancelled"
    )
    executor = cell.processes.running["plan_act_executor"]
    executor.terminate()
    executor.wait()
    while cell.client.ready():
        time.sleep(0.1)
    cell.processes.start("plan_act_executor", executor.args, {})
    while not cell.client.ready():
        cell.processes.check()
        time.sleep(0.1)
    assert_still_and_holding()
    assert [do(cell).code, do(cell, instruction="", command="home").code] == ["still_holding"] * 2
    assert_still_and_holding()
    assert do(cell, instruction="", command="put_down").outcome == "done"
    poses = cell.gazebo.true_poses()
    assert poses["block"][2, 3] == pytest.approx(0.02, abs=0.002)
    assert poses["bin"][:2, 3] == pytest.approx((0.55, 0.2), abs=0.002)


def test_an_open_instruction_gets_which_one_and_a_strange_one_a_request_to_rephrase(cell):
    others = [
        Entry(name="other", model="block", color="green", xy=(0.6, -0.05)),
        Entry(name="ball", model="ball", color="yellow", xy=(0.4, 0.0)),
    ]
    cell.gazebo.set_table([*table(), *map(to_body, others)])
    for instruction, answer, question in [
        (INSTRUCTION, "the red one", "block or the"),
        ("fetch thee the yellow orb, knave", "put the red block in the bin", "rephrase it or teach me"),
    ]:
        trace = []
        operator = Operator([answer], trace.append)
        result = cell.client.do(instruction, operator, cell.processes.check, dry_run=True)
        assert any(question in line for line in trace), trace
        planned = [step["description"] for step in result.record()["plan"]]
        assert planned == ["put the red block in the blue bin"], (result.message, trace)


def test_an_interrupt_ends_a_run_of_many_tasks_and_not_only_the_one_in_hand(cell):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cell.client.do(
            "put the purple thing away", Operator([], interrupt), cell.processes.check, dry_run=True
        )
