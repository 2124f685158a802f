import queue
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from askfirst_msgs.msg import HelpRequest, HelpRequestArray, HelpResult, Option, Pixel, PredictionSet
from askfirst_msgs.srv import AnswerHelp, AskForHelp, GetHelpResult, OpenHelpRequest
from rclpy.node import Node
from rclpy.parameter import Parameter
from sensor_msgs.msg import CompressedImage

from askfirst_core.pictures import jpeg
from askfirst_core.ros.conversions import object_to_msg
from askfirst_core.ros.help import HelpLine
from askfirst_core.ros.images import picture_to_msg
from askfirst_core.ros.nodes import NAMESPACE, spinning
from askfirst_core.ros.qos import latched
from askfirst_core.ros.waiting import call
from askfirst_core.scene import Box, SceneObject
from introplan_planner.examples import NOTHING, Step
from introplan_planner.files.datasets import read_examples
from introplan_planner.loading import save_planner
from introplan_planner.node import PlannerNode

SCENE = [
    SceneObject("a", "red block", Box((0.5, 0.2, 0.02), (0.04, 0.04, 0.04))),
    SceneObject("b", "blue block", Box((0.5, -0.2, 0.02), (0.04, 0.04, 0.04))),
    SceneObject("c", "green bowl", Box((0.4, 0.0, 0.03), (0.16, 0.16, 0.06)), hollow=True),
    SceneObject("d", "gray bin", Box((0.6, 0.0, 0.03), (0.16, 0.16, 0.06)), hollow=True),
]


class Operator(Node):
    def __init__(self, context):
        super().__init__("operator", namespace=NAMESPACE, context=context)
        self.asking = self.create_client(AskForHelp, "ask_for_help")
        self.answering = self.create_client(AnswerHelp, "answer_help")
        self.fetching = self.create_client(GetHelpResult, "get_help_result")
        self.opening = self.create_client(OpenHelpRequest, "open_help_request")

    def open(self, *descriptions, **fields):
        options = [Option(description=description) for description in descriptions]
        request = HelpRequest(question="What now?", options=options, **fields)
        return call(self.opening, OpenHelpRequest.Request(request=request))

    def ask(self, instruction, timeout_s=0.0, asker=""):
        objects = list(map(object_to_msg, SCENE))
        return call(
            self.asking,
            AskForHelp.Request(instruction=instruction, objects=objects, timeout_s=timeout_s, asker=asker),
        )

    def answer(self, request_id, **fields):
        return call(self.answering, AnswerHelp.Request(request_id=request_id, **fields))

    def fetch(self, request_id):
        return call(self.fetching, GetHelpResult.Request(request_id=request_id)).result

    def first(self, kind, topic):
        """What a subscriber that joins now hears first."""
        heard = queue.Queue()
        self.create_subscription(kind, topic, heard.put, latched(50))
        return heard.get(timeout=10)


@pytest.fixture
def operator(ros):
    client = Operator(ros)
    with spinning(PlannerNode(context=ros), client):
        yield client


def test_a_clear_instruction_is_acted_on_and_names_its_calibration(operator):
    response = operator.ask("put the red cube into the bin")
    decision = response.prediction_set
    assert (decision.decision, response.request_id) == (PredictionSet.ACT, "")
    assert [(o.skill, o.object_id, o.target_id) for o in decision.options if o.in_set] == [
        ("put_in", "a", "d")
    ]
    assert "generated text" in decision.calibration


def test_answers_narrow_a_request_until_one_settles_it(operator):
    request_id = operator.ask("put the block in the container").request_id
    assert operator.answer(request_id, text="the purple one").status.code == "answer_rejected"
    assert not operator.answer(request_id, text="the blue one").settled
    [request] = operator.first(HelpRequestArray, "help_requests").requests
    assert (request.id, request.revision) == (request_id, 1)
    assert request.question == "In the green bowl or the gray bin?"

    assert operator.answer(request_id, option=2).settled
    result = operator.first(HelpResult, "help_results")
    assert (result.state, result.option.object_id, result.option.target_id) == (HelpResult.CHOSEN, "b", "d")
    assert result.questions == 2
    assert operator.answer(request_id, option=1).status.code == "already_ended"
    assert operator.answer("nonsense", option=1).status.code == "unknown_request"


def test_an_unanswered_request_expires_with_nothing_chosen(operator):
    request_id = operator.ask("put the block in the bowl", timeout_s=0.2).request_id
    result = operator.first(HelpResult, "help_results")
    assert (result.request_id, result.state, result.option.skill) == (request_id, HelpResult.EXPIRED, "")
    assert not operator.first(HelpRequestArray, "help_requests").requests


def test_a_question_that_nobody_is_there_to_answer_expires_at_once(operator):
    assert operator.answer(operator.open("try again").request_id, abort=True, no_answer=True).settled
    assert operator.first(HelpResult, "help_results").state == HelpResult.EXPIRED


def test_bad_calls_get_a_status_and_the_node_lives(operator):
    assert operator.ask(" ").status.code == "bad_input"
    assert operator.ask("put " * 500).status.code == "bad_input"
    assert operator.ask("bring me the red block", timeout_s=float("nan")).status.code == "bad_input"
    assert operator.open().status.code == "bad_input"
    assert "picture" in operator.open(accepts_click=True).status.message
    refusal = operator.ask("put the ripe banana on the left in the bin").prediction_set
    assert (refusal.decision, refusal.unmatched) == (PredictionSet.REFUSE, ["ripe banana"])


def test_another_nodes_question_is_answered_by_a_click_inside_its_picture(operator):
    png = cv2.imencode(".png", np.zeros((30, 40), np.uint8))[1].tobytes()
    request_id = operator.open(picture=CompressedImage(format="png", data=png), accepts_click=True).request_id
    [request] = operator.first(HelpRequestArray, "help_requests").requests
    assert (bytes(request.picture.data), request.accepts_click) == (png, True)
    for wrong in ({"click": [Pixel(u=5, v=30)]}, {"text": "click 40, 5"}, {"text": "any"}, {"option": 1}):
        assert operator.answer(request_id, **wrong).status.code == "answer_rejected"
    assert operator.answer(request_id, click=[Pixel(u=39, v=0)]).settled
    result = operator.first(HelpResult, "help_results")
    assert (result.state, list(result.click)) == (HelpResult.CHOSEN, [Pixel(u=39, v=0)])


def test_an_uncalibrated_planner_confirms_every_step_and_keeps_the_answers(ros, planner, tmp_path):
    save_planner(replace(planner, calibration=None), tmp_path)
    settings = [
        Parameter("planner", value=str(tmp_path)),
        Parameter("labels", value=str(tmp_path / "kept.jsonl")),
    ]
    operator = Operator(ros)
    with spinning(PlannerNode(context=ros, parameter_overrides=settings), operator):
        for answer in ("yes", "no"):
            assert operator.answer(operator.ask("bring me the red block").request_id, text=answer).settled
        request_id = operator.open("try again", "skip it").request_id
        assert operator.answer(request_id, click=[Pixel()]).status.code == "answer_rejected"
        assert operator.answer(request_id, text="skip").settled
    labels = read_examples(tmp_path / "kept.jsonl")
    assert [label.valid for label in labels] == [(Step("bring", "a", "user"),), NOTHING]
    assert labels[0].situation.objects == tuple(SCENE)


def test_an_answer_to_an_outdated_list_of_options_is_rejected(operator):
    request_id = operator.ask("put the block in the container").request_id
    assert not operator.answer(request_id, text="the blue one", revision=[0]).settled
    assert operator.answer(request_id, option=1, revision=[0]).status.code == "answer_rejected"


def test_a_click_on_an_object_leaves_the_options_that_concern_it(operator):
    regions = [(10, 10, 20, 20), (60, 10, 20, 20), (0, 0, 100, 100), (150, 0, 50, 50)]
    objects = [object_to_msg(replace(one, region=at)) for one, at in zip(SCENE, regions, strict=True)]
    picture = picture_to_msg(jpeg(np.zeros((100, 200, 3), np.uint8)))
    request = AskForHelp.Request(instruction="put the block in the bowl", objects=objects, picture=picture)
    request_id = call(operator.asking, request).request_id
    assert "every option" in operator.answer(request_id, click=[Pixel(u=50, v=80)]).status.message
    assert "none of" in operator.answer(request_id, click=[Pixel(u=170, v=20)]).status.message
    assert operator.answer(request_id, click=[Pixel(u=70, v=20)]).settled
    assert operator.fetch(request_id).option.object_id == "b"


def test_a_new_instruction_supersedes_only_its_own_askers_question(operator):
    mine, theirs = (operator.ask("put the block in the bowl", asker=name).request_id for name in "ab")
    assert not operator.ask("put the red block in the bowl", asker="a").request_id
    assert [operator.fetch(one).state for one in (mine, theirs)] == ["superseded", "open"]


def test_questions_and_results_outlast_a_restart_and_their_asker_waits_on(ros):
    operator, png = Operator(ros), cv2.imencode(".png", np.zeros((30, 40), np.uint8))[1].tobytes()
    line, pool = HelpLine(operator), ThreadPoolExecutor()
    with spinning(operator):
        with spinning(PlannerNode(context=ros)):
            narrowed = operator.ask("put the block in the container").request_id
            operator.answer(narrowed, text="the blue one")
            answered = operator.open("left", "right").request_id
            operator.answer(answered, option=2)
            pictured = operator.open(picture=picture_to_msg(png, "png"), accepts_click=True).request_id
            brief = operator.ask("put the block in the bowl", timeout_s=0.3).request_id
            waiting = pool.submit(line.answer_to, narrowed, lambda: None)
        time.sleep(0.3)
        with spinning(PlannerNode(context=ros)):
            assert operator.fetch(answered).option.description == "right"
            assert operator.fetch(brief).state == "expired"
            assert operator.answer(pictured, click=[Pixel(u=39, v=29)]).settled
            assert operator.answer(narrowed, text="the bin").settled
            chosen = waiting.result(10)
    assert (chosen.option.object_id, chosen.option.target_id, chosen.questions) == ("b", "d", 2)


def test_a_planner_that_is_swapped_in_is_taken_up_without_a_restart(ros, planner, tmp_path):
    save_planner(planner, tmp_path / "old")
    save_planner(replace(planner, glossary={"widget": "red block"}), tmp_path / "new")
    link, operator = tmp_path / "current", Operator(ros)
    link.symlink_to("old")
    with spinning(
        PlannerNode(context=ros, parameter_overrides=[Parameter("planner", value=str(tmp_path))]), operator
    ):
        assert operator.ask("bring me the widget").prediction_set.decision == PredictionSet.REFUSE
        link.unlink()
        link.symlink_to("new")
        assert (
            operator.ask("bring me the widget").prediction_set.question == "Shall I bring you the red block?"
        )


def test_a_question_with_over_a_hundred_readings_is_still_asked(operator):
    objects = [
        object_to_msg(SceneObject(f"{kind}{n}", kind)) for kind in ("block", "bowl") for n in range(11)
    ]
    reply = call(
        operator.asking, AskForHelp.Request(instruction="put the block in the bowl", objects=objects)
    )
    assert operator.answer(reply.request_id, option=121).settled


def test_a_flood_of_questions_is_refused_but_one_can_still_be_answered(ros, monkeypatch):
    monkeypatch.setattr("introplan_planner.node.CALLS_PER_S", 0.001)
    monkeypatch.setattr("introplan_planner.node.BURST", 2)
    operator = Operator(ros)
    with spinning(PlannerNode(context=ros), operator):
        asked = [operator.ask("put the block in the bowl") for _ in range(3)]
        opened = [operator.open("try again") for _ in range(3)]
        assert [reply.status.code for reply in asked + opened] == ["ok", "ok", "busy"] * 2
        assert operator.answer(asked[0].request_id, option=1).settled
        assert operator.answer(opened[0].request_id, text="x" * 10**5, abort=True).status.code == "bad_input"


def test_a_question_expires_though_the_simulators_clock_stands_still(ros):
    operator = Operator(ros)
    with spinning(
        PlannerNode(context=ros, parameter_overrides=[Parameter("use_sim_time", value=True)]), operator
    ):
        asked, heard = operator.ask("put the block in the bowl", 0.2), queue.Queue()
        operator.create_subscription(HelpResult, "help_results", heard.put, latched(50))
        while (result := heard.get(timeout=10)).request_id != asked.request_id:
            pass
        assert result.state == HelpResult.EXPIRED
