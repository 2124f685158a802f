"""The VLM's path. Scripted replies stand for a model's mistakes; one test runs a real server."""

import json

import numpy as np
import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Completion, Endpoint, ModelClient
from askfirst_core.options import Option
from askfirst_core.skills import load_skills
from askfirst_learning.planner.model_server import SMALL_VLM, llama_server
from moka_affordance.doubts import MODEL, agree
from moka_affordance.examples import Examples
from moka_affordance.lessons import Lessons
from moka_affordance.naming import Namer
from moka_affordance.perception import Perception, View
from moka_affordance.vlm_chooser import VlmChooser


class Scripted(ModelClient):
    def __init__(self, **choice):
        super().__init__(Endpoint(url="http://127.0.0.1:9/v1", model="scripted"))
        self.choice, self.prompts = choice, []

    def complete(self, messages, *_, **__):
        self.prompts.append(messages)
        return Completion(json.dumps(self.choice), False, [])


@pytest.fixture(scope="module")
def cell(look, robot, tmp_path_factory):
    """cell(client, folder) gives a Perception that sees a marker and a bin, its view, and the step."""
    frame, seen = look(("red marker", 0.45, -0.2), ("blue bin", 0.5, 0.2), noisy=True)
    namer = Namer(lessons=Lessons(tmp_path_factory.mktemp("lessons")))

    def cell(client, folder):
        chooser = VlmChooser(client, Examples(folder), shots=2)
        perception = Perception(
            robot, load_skills(), lambda: View(frame, list(seen.values()), 0.0), namer, chooser
        )
        view = perception.look(skip_names=True)
        ids = {item.color: item.id for item in view.seen}
        return perception, view, Option("put_in", ids["red"], ids["blue"], "put the marker in the bin")

    return cell


def never(doubt):
    pytest.fail(f"asked: {doubt.question}")


def grasp_x(grounding):
    return grounding.affordances[0].pose("grasp")[0, 3]


def test_a_choice_that_agrees_needs_no_question_and_is_shown_next_time_if_it_worked(cell, tmp_path):
    client = Scripted(grasp="P0", target="Q0")
    perception, _, step = cell(client, tmp_path)
    for worked in (False, True):
        perception.ground(step, never)
        perception.note_result(step, worked)
    cell(client, tmp_path)[0].ground(step, never)
    assert [len(prompt) for prompt in client.prompts] == [2, 2, 4]
    assert json.loads(client.prompts[-1][2]["content"]) == client.choice


def test_a_disputed_mark_is_settled_by_a_choice_or_a_click(cell, tmp_path):
    perception, view, step = cell(Scripted(grasp="P1", target="Q0"), tmp_path)
    _, backed = perception.ground(step, lambda doubt: next(o for o in doubt.options if o.target_id == MODEL))
    assert abs(grasp_x(backed) - 0.45) > 0.035
    click = tuple(view.frame.project(np.array([0.43, -0.2, 0.018])).astype(int))
    assert grasp_x(perception.ground(step, lambda doubt: click)[1]) == pytest.approx(0.43, abs=0.005)


@pytest.mark.parametrize("choice", [{"grasp": "P9", "target": "Q0"}, {"grasp": "Q0", "target": "P0"}, {}])
def test_a_mark_that_was_not_drawn_is_an_error(cell, tmp_path, choice):
    perception, _, step = cell(Scripted(**choice), tmp_path)
    with pytest.raises(AskfirstError) as caught:
        perception.ground(step, never)
    assert caught.value.code is Code.MODEL_ERROR


def test_a_real_server_chooses_among_the_marks(cell, tmp_path):
    with llama_server(SMALL_VLM) as endpoint:
        perception, _, step = cell(client := ModelClient(endpoint), tmp_path)
        _, grounding = perception.ground(step, lambda doubt: doubt.options[-1])
    assert client.usage.calls == 1 and abs(grasp_x(grounding) - 0.45) < 0.06


def test_a_press_beside_the_cap_is_disputed(grounded):
    button = ("red button", 0.5, 0.0)
    assert not agree(
        grounded("press", button), grounded("press", button, target_m=np.array([0.52, 0.0, 0.04]))
    )


@pytest.mark.parametrize(("recent", "frames"), [(True, [1, 2]), (False, [2, 3])])
def test_a_recent_look_serves_one_grounding(look, robot, tmp_path, recent, frames):
    frame, seen = look(("red marker", 0.45, -0.2), ("blue bin", 0.5, 0.2), noisy=True)
    views = (View(frame, list(seen.values()), stamp_s) for stamp_s in range(1, 9))
    perception = Perception(robot, load_skills(), views.__next__, Namer(), recent=lambda _: recent)
    ids = {item.color: item.id for item in perception.look(skip_names=True).seen}
    step = Option("put_in", ids["red"], ids["blue"])
    assert [perception.ground(step, never)[0].stamp_s for _ in frames] == frames
