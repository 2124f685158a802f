"""Plan-and-Act's data, and a real model tuned on it."""

import json
from argparse import Namespace
from itertools import islice

import pytest

from askfirst.commands import learn_plans
from askfirst.commands.learn_plans import errands_from
from askfirst.trial_runs import finished
from askfirst_core.errors import AskfirstError
from askfirst_core.model_client import Completion, Endpoint, ModelClient
from askfirst_core.options import Option
from askfirst_core.scene import Box, SceneObject
from askfirst_learning.desk import Desk
from askfirst_learning.planner.model_server import SMALL_MODEL, model_folder
from askfirst_learning.plans.chats import chat
from askfirst_learning.plans.curriculum import proposed, served_plans
from askfirst_learning.plans.errands import Errand
from askfirst_learning.plans.hindsight import Attempt, needed, playable
from askfirst_learning.plans.seeds import read_seeds
from askfirst_learning.plans.tuning import tune
from introplan_planner.loading import load_planner
from plan_act_executor.settings import Settings, StepPlanners
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.dialogue import Dialogue
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.prompts import Prompts
from plan_act_executor.steps.table import Knowledge, Table
from plan_act_executor.task import Task

KNOWN = Knowledge.load()
PROMPTS = Prompts(KNOWN, tuned=True)
TABLE = Table(
    KNOWN,
    [
        SceneObject("red block", "red block", Box((0.5, -0.2, 0.02), (0.04, 0.04, 0.04))),
        SceneObject("blue block", "blue block", Box((0.5, -0.2, 0.06), (0.04, 0.04, 0.04))),
        SceneObject("gray bin", "gray bin", Box((0.5, 0.2, 0.03), (0.16, 0.16, 0.06)), hollow=True),
    ],
)
RED_IN, BLUE_IN = (TABLE.step("in", name, "gray bin") for name in ("red block", "blue block"))
BLUE_ASIDE = TABLE.step("beside", "blue block", "gray bin")


class Saying(ModelClient):
    def __init__(self, text):
        super().__init__(Endpoint(url="http://127.0.0.1:9/v1", model="none"))
        self.text = text

    def complete(self, messages, *_, **__):
        self.asked = messages
        return Completion(self.text, False, [])


@pytest.fixture(scope="module")
def errands():
    return errands_from(["Put every block in the red bowl."])


def test_new_tasks_can_be_played_and_their_chats_are_the_planners_own_calls(errands):
    made = list(islice(errands.stream("a"), 6))
    assert errands.dropped and len({one.instruction for one in made}) == 6
    assert next(errands.stream("a")).steps == made[0].steps
    for errand in made:
        *asked, reply = chat(PROMPTS, errand)
        model = Saying(reply["content"])
        steps = proposed(Dialogue(model, KNOWN, tuned=True), errand.instruction, errand.table)
        assert model.asked == asked and playable(steps, errand.table)
        assert [one.description for one in steps] == [one.description for one in errand.steps]


def test_a_sentence_of_every_skill_reads_back_and_any_other_is_no_plan():
    for name, skill in KNOWN.skills.items():
        target = "left" if name in ("push", "sweep") else "gray bin" * ("{target}" in skill.phrase)
        step = Option(
            name, "red block", "user" if name == "bring" else target, tool_id="blue block" * bool(skill.tool)
        )
        said = Saying(chat(PROMPTS, Errand("go", TABLE, (step,)))[-1]["content"])
        assert proposed(Dialogue(said, KNOWN, tuned=True), "go", TABLE) == (TABLE.described(step),)
    for sentence in ("put the pink block in the gray bin", "put the red block in left", "juggle"):
        assert not proposed(
            Dialogue(Saying(json.dumps({"steps": [sentence]})), KNOWN, tuned=True), "go", TABLE
        )


def test_a_plan_written_backwards_drops_failures_and_repeats_but_keeps_what_cleared_the_way():
    tries = [(BLUE_ASIDE, True), (RED_IN, False), (RED_IN, True), (BLUE_IN, True), (BLUE_IN, True)]
    attempts = [Attempt(step, at, worked=worked) for at, (step, worked) in enumerate(tries)]
    assert [one.started_s for one in needed(attempts, TABLE)] == [0, 2, 4]


@pytest.mark.parametrize(("steps", "doubted"), [((BLUE_IN, RED_IN), False), ((BLUE_IN,), True)])
def test_a_tuned_models_plan_is_confirmed_unless_the_embedded_planner_passes_it(steps, doubted):
    instruction = "put all the blocks in the bin"
    settings = Settings(step_planner="llm", llm_url="http://127.0.0.1:9/v1", llm_model="m", llm_tuned=True)
    planners = StepPlanners(settings, KNOWN)
    planners.dialogue.client = Saying(chat(PROMPTS, Errand(instruction, TABLE, steps))[-1]["content"])
    task = Task(instruction, Desk(load_planner(), []), lambda *_: None, lambda: None)
    assert bool(planners(task, Decisions(task)).plan(Progress(TABLE, TABLE)).doubt) == doubted


def test_a_real_model_learns_a_plan_and_is_served(tmp_path):
    errand = Errand("tidy up", TABLE, (BLUE_IN, RED_IN))
    tune(model_folder(SMALL_MODEL), [chat(PROMPTS, errand)], tmp_path / "model", epochs=10, seed=0, say=print)
    assert served_plans(str(tmp_path / "model"), True, [("tidy up", TABLE)]) == [errand.steps]


def test_models_of_another_base_are_not_taken_for_finished_stages(tmp_path):
    (tmp_path / "recipe.json").write_text(json.dumps({"version": 1, "base": SMALL_MODEL}))
    (tmp_path / "model-plans").mkdir()
    (tmp_path / "model-plans/config.json").touch()
    with pytest.raises(AskfirstError, match=f"tuned from {SMALL_MODEL}"):
        learn_plans.tune(Namespace(data=tmp_path, model="another"))


def test_seeds_read_as_people_save_them(tmp_path):
    (path := tmp_path / "seeds.txt").write_bytes("\ufeff# Mine\r\n\r\n Stack the blocks. \r\n".encode())
    assert read_seeds(path) == ["Stack the blocks."]
    path.write_text("Stack the blocks.", encoding="utf-16")
    with pytest.raises(AskfirstError, match="UTF-8"):
        read_seeds(path)


def test_half_a_verdict_is_left_out_and_a_later_version_is_refused(tmp_path):
    (path := tmp_path / "shard.jsonl").write_text(json.dumps({"version": 1}) + '\n{"vers')
    assert finished(path) == [{"version": 1}]
    path.write_text('{"version": 2}\n')
    with pytest.raises(AskfirstError, match="later version"):
        finished(path)
