"""What the LLM step planner makes of a model's replies, good and bad. A real one runs in bench long."""

import json

import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Completion, Endpoint, ModelClient
from askfirst_core.scene import Box, SceneObject
from askfirst_learning.desk import Desk
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.dialogue import Dialogue
from plan_act_executor.steps.llm import LlmStepPlanner
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.table import Knowledge, Table
from plan_act_executor.task import Task

KNOWN = Knowledge.load()
TABLE = Table(
    KNOWN,
    [
        SceneObject(name, name, Box((0.5, y, 0.025), (0.05, 0.05, 0.05)), hollow="bin" in name)
        for name, y in (("red can", -0.2), ("blue can", 0), ("gray bin", 0.2))
    ],
)
BOTH, RED, BLUE = ["red can", "blue can"], ["red can"], ["blue can"]


class Faulty(ModelClient):
    """Gives the plans in turn, and passes those whose conclusion names all of `wanted`."""

    def __init__(self, plans, wanted):
        super().__init__(Endpoint(url="http://127.0.0.1:9/v1", model="faulty"))
        self.plans, self.wanted, self.prompts = list(plans), wanted, []

    def complete(self, messages, *_, response_format, **__):
        self.prompts.append(prompt := messages[-1]["content"])
        if "verdict" in response_format["json_schema"]["schema"]["properties"]:
            reply = {"verdict": all(name in prompt.partition("Conclusion")[2] for name in self.wanted)}
        else:
            step = {"instruction": "", "skill": "put_in", "target": "gray bin", "tool": ""}
            reply = {"steps": [{**step, "object": name} for name in self.plans.pop(0)]}
        return Completion(json.dumps({"reasoning": "The lid is loose.", **reply}), False, [])


def planner(model, method="true_false", samples=3, answers=()):
    task = Task("bin the cans", Desk(None, list(answers)), lambda *_: None, lambda: None)
    return LlmStepPlanner(task, Dialogue(model, KNOWN), Decisions(task), method, samples, False, False, None)


def moved(plan):
    return [step.object_id for step in plan.steps]


@pytest.mark.parametrize(("method", "chosen"), [("vote", RED), ("true_false", BOTH)])
def test_verification_overrules_a_wrong_majority(method, chosen):
    assert moved(planner(Faulty([RED, BOTH, RED], BOTH), method).plan(Progress(TABLE, TABLE))) == chosen


def test_plans_that_tie_but_differ_become_a_question():
    plan = planner(Faulty([RED, BLUE, RED], []), answers=["blue"]).plan(Progress(TABLE, TABLE))
    assert moved(plan) == BLUE


def test_a_plan_that_fails_its_check_needs_confirming():
    assert planner(Faulty([RED], BOTH), samples=1).plan(Progress(TABLE, TABLE)).doubt


def test_a_revised_plan_is_told_what_was_learned_and_may_not_quietly_give_up():
    model, progress = Faulty([BOTH, []], []), Progress(TABLE, TABLE)
    steps = planner(model, samples=1)
    progress.done.append(steps.plan(progress).steps[0])
    assert "does not put the blue can" in steps.plan(progress).doubt
    assert all(text in model.prompts[-2] for text in ("The lid is loose.", "Done so far: put the red can"))


@pytest.mark.parametrize("plans", [[["green can"]] * 2, [["gray bin"]]], ids=["unknown", "impossible"])
def test_a_plan_that_cannot_be_carried_out_is_a_model_error(plans):
    with pytest.raises(AskfirstError) as raised:
        planner(Faulty(plans, []), samples=1).plan(Progress(TABLE, TABLE))
    assert raised.value.code is Code.MODEL_ERROR
