"""The figures of bench long that need no simulator: planning and verification on each scene's true state."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from askfirst_core.errors import AskfirstError
from askfirst_core.options import Option
from askfirst_learning.desk import Desk
from askfirst_sim.long_tasks import LongTask
from askfirst_sim.tables import as_seen
from introplan_planner.planner import Planner
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.embedded import EmbeddedStepPlanner, readings
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.selection import Verification
from plan_act_executor.steps.table import Knowledge, Table
from plan_act_executor.steps.tagger import Tagger
from plan_act_executor.steps.verification import unmet, unrecovered
from plan_act_executor.task import Task

Steps = list[Option]


def begin(task: LongTask, known: Knowledge, planner: Planner) -> tuple[Task, Progress]:
    table = Table(known, map(as_seen, task.bodies))
    return Task(task.instruction, Desk(planner, list(task.answers)), lambda *_: None, lambda: None), Progress(
        table, table
    )


def right_plan(task: LongTask, table: Table, rng: random.Random) -> Steps:
    """One of the plans that the task's own definition allows."""
    steps = [table.step("opened", name) for name in task.stowed_in]
    used = {name for group in task.groups for name in group.items}
    for name in task.aside:
        steps.append(
            table.step("beside", name, rng.choice([n for n in table.objects if n not in (name, *used)]))
        )
    for group in task.groups:
        items = rng.sample(group.items, group.count)
        targets = [group.target, *items] if task.tower else [group.target] * len(items)
        steps += [
            table.step(group.relation, item, target) for item, target in zip(items, targets, strict=False)
        ]
    return steps + [table.step("closed", name) for name in task.stowed_in]


def is_right(task: LongTask, steps: Sequence[Option], start: Table) -> bool:
    """By the task's own definition, with no reading of its words."""
    table, finished = start.copy(), dict[int, int]()
    for number, step in enumerate(steps):
        if table.obstacle(step):
            return False
        table.play(step)
        finished |= {
            index: number for index, group in enumerate(task.groups) if step.object_id in group.items
        }
    moved = {step.object_id for step in steps} - {*task.aside, *task.stowed_in}
    for index, group in enumerate(task.groups):
        there = set(group.items) & set(table.load(group.target))
        earlier = [finished.get(other, 0) for other, one in enumerate(task.groups) if one.turn < group.turn]
        if len(there) != group.count or finished.get(index, 0) < max(earlier, default=0):
            return False
        moved -= there
    return not moved and table.closed.issuperset(task.stowed_in)


def faulty_plans(
    task: LongTask, steps: Steps, table: Table, rng: random.Random
) -> Iterator[tuple[str, Steps]]:
    """The right plan with one fault of each kind, where the task's definition makes that a fault."""
    at = rng.randrange(len(task.aside) + len(task.stowed_in), len(steps) - len(task.stowed_in))
    step, planned = steps[at], {one.object_id for one in steps}
    idle = [
        name for name in table.objects if table.loose(name) and name not in planned and name != step.target_id
    ]
    places = [
        n
        for n in table.objects
        if n not in (step.target_id, step.object_id) and table.container(n) == table.container(step.target_id)
    ]
    dropped, swapped = rng.randrange(len(steps)), rng.randrange(len(steps) - 1)

    def instead(*new: Option) -> Steps:
        return [*steps[:at], *map(table.described, new), *steps[at + 1 :]]

    changes = {
        "object": idle and instead(replace(step, object_id=rng.choice(idle))),
        "place": places and instead(replace(step, target_id=rng.choice(places))),
        "count": idle
        and instead(step, replace(step, object_id=max(idle, key=lambda n: n.split()[-1] in step.object_id))),
        "order": [*steps[:swapped], steps[swapped + 1], steps[swapped], *steps[swapped + 2 :]],
        "dropped": steps[:dropped] + steps[dropped + 1 :],
    }
    for kind, changed in changes.items():
        if isinstance(changed, list) and changed and not is_right(task, changed, table):  # type: ignore[arg-type]
            yield kind, changed  # type: ignore[misc]


def plan_figures(
    tasks: Sequence[LongTask], known: Knowledge, planner: Planner, say: Callable[[str], None]
) -> dict[str, Any]:
    tagger, rng, tally = Tagger(known.things), random.Random(0), Counter[str]()
    for task in tasks:
        read, goal = readings(task.instruction, tagger, known), None
        methods: tuple[Verification, ...] = ("vote", "both")
        for method in methods:
            running, progress = begin(task, known, planner)
            steps = EmbeddedStepPlanner(task.instruction, read, Decisions(running), method)
            try:
                plan, goal = steps.plan(progress), steps.goal(progress)
                fault = plan.doubt or ("" if is_right(task, plan.steps, progress.start) else f"wrong: {plan}")
            except AskfirstError as error:
                fault = error.message
            tally[method] += not fault
        if fault:
            say(f"{task.instruction} -> {fault}")
        right = right_plan(task, progress.start, rng)
        for kind, tried in [("right", right), *faulty_plans(task, right, progress.start, rng)]:
            # An instruction that could not be read passes no plan.
            ways = [not goal or bool(way(tried, goal.wants, progress.start)) for way in (unmet, unrecovered)]
            tally_verdicts(tally, kind, *ways)
    return {
        "plans_right": tally["both"] / len(tasks),
        "plans_right_by_vote": tally["vote"] / len(tasks),
        **verdict_figures(tally),
    }


def tally_verdicts(tally: Counter[str], kind: str, by_true_false: bool, by_masked: bool) -> None:
    group = "right" if kind == "right" else "faulty"
    tally.update({group: 1, f"{group} both": by_true_false or by_masked})
    tally.update({f"{group} true_false": by_true_false, f"{group} masked": by_masked})


def verdict_figures(tally: Counter[str]) -> dict[str, Any]:
    figures: dict[str, Any] = {"right_plans": tally["right"], "faulty_plans": tally["faulty"]}
    for way, suffix in (("both", ""), ("true_false", "_true_false"), ("masked", "_masked")):
        figures[f"faults_caught{suffix}"] = tally[f"faulty {way}"] / max(tally["faulty"], 1)
        figures[f"right_plans_rejected{suffix}"] = tally[f"right {way}"] / max(tally["right"], 1)
    return figures
