"""Plans for instructions in words, and the loop around them, on a table that exists only as boxes."""

from dataclasses import replace

import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.scene import Box, SceneObject
from askfirst_learning.desk import Desk
from introplan_planner.loading import load_planner
from plan_act_executor.loop import Run
from plan_act_executor.settings import Settings, StepPlanners
from plan_act_executor.steps.plans import Want
from plan_act_executor.steps.table import Knowledge, Table
from plan_act_executor.steps.verification import unmet, unrecovered
from plan_act_executor.task import Task

KNOWN = Knowledge.load()
BLOCKS = ["red block", "blue block", "green block"]
USUAL = [*BLOCKS, "red ball", "yellow ball", "orange can", "red bowl", "blue bowl", "gray bin"]
BLOCKS_IN_BIN = [f"{name} in gray bin" for name in BLOCKS]


@pytest.fixture(scope="module")
def planner():
    return load_planner()


@pytest.fixture(scope="module")
def planners():
    return StepPlanners(Settings(), KNOWN)


class Cell(Desk):
    """Stands in for the camera and the arm, so that faults can be injected. Ids change as perception's do."""

    def __init__(self, planner, names, answers=()):
        super().__init__(planner, list(answers))
        self.objects, self.inside, self.tried, self.asked, self.faults, self._serial = {}, {}, [], [], {}, 0
        for name in names:
            self.put(name)

    def put(self, name, over=None, hollow=None):
        self._serial += 1
        wide = name.split()[1] in ("bowl", "bin", "drawer", "microwave")
        size = (0.16, 0.16, 0.05) if wide else (0.04, 0.04, 0.04)
        x, y, bottom = 0.5 + 0.3 * (self._serial // 5), 0.3 * (self._serial % 5), 0.0
        if over:
            below = self.objects[over]
            x, y, _ = below.box.center_m
            x, bottom = (x + 0.02 * (self._serial % 5 - 2), 0.005) if below.hollow else (x, below.box.top_m)
        box = Box((x, y, bottom + size[2] / 2), size)
        hollow = wide and "drawer" not in name if hollow is None else hollow
        self.objects[name] = SceneObject(f"o{self._serial}", name.rstrip("2"), box, hollow)

    def look(self, task, skip_names=False, phrases=()):
        return list(self.objects.values())

    def choose(self, task, question, options, check):
        self.asked.append(question)
        return super().choose(task, question, options, check)

    def get_ready(self, task):
        pass

    def perform(self, task, step, failed):
        names = {item.id: name for name, item in self.objects.items()}
        item, target = names[step.object_id], names.get(step.target_id, "")
        effect = KNOWN.effect(step)
        self.tried.append(f"{item} {effect} {target}".strip())
        fault = self.faults.get(len(self.tried), self.faults.get(item))
        if isinstance(fault, Code):
            raise AskfirstError(fault, "It failed.")
        if effect in ("opened", "closed"):
            self.objects[item] = replace(
                self.objects[item], id=f"{step.object_id}+", hollow=effect == "opened"
            )
            for name in self.inside.pop(item, ()):
                self.put(name, item)
        else:
            self.put(item, target if effect in ("in", "on") else None)
        if fault:
            fault()
        return self.look(task)


@pytest.fixture
def cell(planner):
    return Cell(planner, USUAL)


@pytest.fixture
def do(planners):
    def run(cell, instruction, **options):
        task = Task(instruction, cell, lambda *_: None, lambda: None, **options)
        task.message = Run(task, KNOWN, cell, planners).run()
        return task

    return run


@pytest.mark.parametrize(
    ("instruction", "steps"),
    [
        ("put all the blocks in the bin", BLOCKS_IN_BIN),
        ("Put two cubes in the bin, please", BLOCKS_IN_BIN[:2]),
        ("put every block except the red one in the bin", BLOCKS_IN_BIN[1:]),
        ("move the red things to the blue bowl", ["red block in blue bowl", "red ball in blue bowl"]),
        (
            "put the red and blue blocks in the matching bowls",
            ["red block in red bowl", "blue block in blue bowl"],
        ),
        ("put a ball in each bowl", ["red ball in red bowl", "yellow ball in blue bowl"]),
        (
            "put the red ball in the bin and the other one in the red bowl",
            ["red ball in gray bin", "yellow ball in red bowl"],
        ),
        (
            "put the red block on the can, then put the blue one on it",
            ["red block on orange can", "blue block on red block"],
        ),
        (
            "put the can in the bin after you put the red ball in the red bowl",
            ["red ball in red bowl", "orange can in gray bin"],
        ),
        (
            "stack the blocks with the green one at the bottom",
            ["red block on green block", "blue block on red block"],
        ),
        (
            "put two blocks in the bin and the red block in the red bowl",
            [*BLOCKS_IN_BIN[1:], "red block in red bowl"],
        ),
    ],
)
def test_an_instruction_becomes_its_steps_with_one_planner_call(cell, do, instruction, steps):
    assert (do(cell, instruction).planner_calls, cell.tried, cell.asked) == (1, steps, [])


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("don't put the blocks in the bin", "not to do"),
        ("if it rains, put the blocks in the bin", "condition"),
        ("put three balls in the bin", "only 2"),
        ("put the blocks in the bin and then put the banana in the red bowl", "banana"),
        ("put the blocks in the bin and then put the can in the microwave", "will not"),
        ("put the can in the bin and then paint the blocks", "no skill"),
    ],
)
def test_a_task_with_any_impossible_part_moves_nothing(cell, do, instruction, reason):
    cell.put("white microwave")
    with pytest.raises(AskfirstError, match=reason) as raised:
        do(cell, instruction)
    assert (raised.value.code, cell.tried) == (Code.REFUSED, [])


def test_nothing_is_put_there_after_a_thing_was_brought(cell, do):
    with pytest.raises(AskfirstError, match="which place"):
        do(cell, "bring me the red block, then put the blue block there")
    assert not cell.tried


def test_one_step_reaches_the_planner_once_and_unchanged(cell, do):
    heard, consult = [], cell.consult
    cell.consult = lambda task, text, seen: heard.append(text) or consult(task, text, seen)
    do(cell, text := "Pick up the red block and pop it in the bin!")
    assert (heard, cell.tried) == ([text], BLOCKS_IN_BIN[:1])


def test_an_answer_is_remembered_through_later_clauses_and_replanning(cell, do):
    cell.answers, cell.faults = ["blue"], {1: Code.GRASP_FAILED}
    task = do(cell, "put the balls in the bowl, then put the can in the bowl")
    assert (task.questions, task.planner_calls) == (1, 2)
    assert {step.split(" in ")[1] for step in cell.tried} == {"blue bowl"}


def test_a_dry_run_gives_the_plan_and_moves_nothing(cell, do):
    assert (len(do(cell, "put the blocks in the bin", dry_run=True).plan), cell.tried) == (3, [])


def test_namesakes_are_each_moved_once(planner, do):
    cell = Cell(planner, ["red block", "red block2", "gray bin"])
    do(cell, "put both blocks in the bin")
    assert cell.tried == ["red block in gray bin", "red block2 in gray bin"]


def test_what_is_on_top_is_cleared_and_a_drawer_is_opened_unasked(planner, do):
    cell = Cell(planner, ["red block", "orange can", "brown drawer"])
    cell.put("blue block", "red block")
    do(cell, "put the red block in the drawer")
    assert cell.tried == ["brown drawer opened", "blue block beside orange can", "red block in brown drawer"]


def test_the_contents_of_a_drawer_are_planned_for_once_it_is_open(planner, do):
    cell = Cell(planner, ["brown drawer", "gray bin"])
    cell.inside["brown drawer"] = ["red block", "blue block"]
    do(cell, "empty the drawer into the bin and then close the drawer")
    assert cell.tried == ["brown drawer opened", *BLOCKS_IN_BIN[:2], "brown drawer closed"]


@pytest.mark.parametrize(
    ("surprise", "then"),
    [
        (lambda cell: cell.put("red block"), BLOCKS_IN_BIN[2:] + BLOCKS_IN_BIN[:1]),
        (lambda cell: cell.put("green block"), BLOCKS_IN_BIN[2:]),
        (lambda cell: cell.put("white block"), [BLOCKS_IN_BIN[2], "white block in gray bin"]),
        (lambda cell: cell.put("orange can", "green block"), ["orange can beside", BLOCKS_IN_BIN[2]]),
    ],
    ids=["a step is undone", "an object moves", "an object appears", "an object is covered"],
)
def test_a_surprise_costs_one_more_plan(cell, do, surprise, then):
    cell.faults = {2: lambda: surprise(cell)}
    assert (do(cell, "put all the blocks in the bin").planner_calls, cell.asked) == (2, [])
    assert [step[: len(wanted)] for step, wanted in zip(cell.tried[2:], then, strict=True)] == then


@pytest.mark.parametrize("code", [Code.GRASP_FAILED, Code.NO_PLAN, Code.NOT_VERIFIED])
def test_a_step_that_keeps_failing_goes_last_then_becomes_a_question_and_is_never_done(cell, do, code):
    cell.faults = {"red block": code}
    with pytest.raises(AskfirstError) as raised:
        do(cell, "put all the blocks in the bin")
    assert (raised.value.code, cell.tried[:3], len(cell.asked)) == (code, BLOCKS_IN_BIN, 1)
    assert len(cell.tried) <= 5


def test_a_count_takes_another_object_when_one_fails(cell, do):
    cell.faults = {"red block": Code.NO_PLAN}
    do(cell, "put two blocks in the bin")
    assert (cell.tried, cell.asked) == (BLOCKS_IN_BIN, [])


def test_a_count_takes_no_other_object_for_one_that_may_have_arrived_unseen(cell, do):
    def merge_with_the_bin():
        del cell.objects["red block"]
        raise AskfirstError(Code.NOT_VERIFIED, "The camera does not show the result.")

    cell.answers, cell.faults = ["go on"], {1: merge_with_the_bin}
    assert "without the red block" in do(cell, "put two blocks in the bin").message
    assert (cell.tried, len(cell.asked)) == (BLOCKS_IN_BIN[:2], 1)


def test_the_operator_may_go_on_without_a_vanished_object(cell, do):
    cell.answers, cell.faults = ["go on"], {1: lambda: cell.objects.pop("green block")}
    assert "without the green block" in do(cell, "put all the blocks in the bin").message
    assert (cell.tried, len(cell.asked)) == (BLOCKS_IN_BIN[:2], 1)


def test_every_action_replanning_plans_after_each_step(cell, do):
    assert do(cell, "put all the blocks in the bin", replanning="every_action").planner_calls == 4


def test_a_static_plan_fails_rather_than_call_an_undone_step_done(cell, do):
    cell.faults = {3: lambda: cell.put("red block")}
    with pytest.raises(AskfirstError, match="red block has moved"):
        do(cell, "put all the blocks in the bin", replanning="static")


@pytest.mark.parametrize(
    ("plan", "true_false", "masked"),
    [
        ("a>bin b>bin c>bowl", False, False),
        ("b>bin a>bin c>bowl", False, False),
        ("a>bin d>bin c>bowl", False, False),
        ("a>bin c>bin c>bowl", True, True),
        ("a>bin b>bowl c>bowl", True, True),
        ("a>bin b>bin d>bin c>bowl", True, True),
        ("c>bowl a>bin b>bin", True, False),
        ("a>bin b>bin", True, True),
    ],
    ids=["right", "reordered freely", "another choice", "object", "place", "count", "order", "dropped"],
)
def test_verification_faults_only_wrong_plans(cell, plan, true_false, masked):
    names = dict(
        zip(["a", "b", "d", "c", "bin", "bowl"], [*BLOCKS, "orange can", "gray bin", "red bowl"], strict=True)
    )
    ids = {short: cell.objects[name].id for short, name in names.items()}

    def steps(text):
        return [Option("put_in", *map(ids.get, step.split(">"))) for step in text.split()]

    two, table = tuple(ids[short] for short in "abd"), Table(KNOWN, cell.objects.values())
    wants = [Want(step, 0, two) for step in steps("a>bin b>bin")] + [Want(*steps("c>bowl"), 1)]
    assert [bool(way(steps(plan), wants, table)) for way in (unmet, unrecovered)] == [true_false, masked]


@pytest.mark.parametrize(("moving", "questions"), [("red block", 2), ("blue block", 1)])
def test_only_a_change_to_what_an_answer_is_about_brings_the_question_back(planner, do, moving, questions):
    class Restless(Cell):
        def choose(self, *arguments):
            if not self.asked:
                self.put(moving)
            return super().choose(*arguments)

    cell = Restless(planner, ["red block", "blue block", "green bowl"], ["red", "red"])
    assert do(cell, "put the block in the bowl").questions == questions
    assert cell.tried == ["red block in green bowl"]


@pytest.mark.parametrize(("finished", "tries"), [(True, 1), (False, 2)])
def test_a_step_that_was_taken_over_is_tried_again_unless_the_operator_did_it(planner, do, finished, tries):
    cell = Cell(planner, ["red block", "green bowl"])
    cell.faults[1] = Code.TAKEN_OVER
    task = do(
        cell, "put the block in the bowl", lend_arm=lambda _: finished and cell.put("red block", "green bowl")
    )
    assert (len(task.done), len(cell.tried), task.questions) == (1, tries, 0)
