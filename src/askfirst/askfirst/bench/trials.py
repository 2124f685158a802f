"""Runs tasks in Gazebo, from the sentence to the judge."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from askfirst.dialogue import Operator, Question
from askfirst.report import progress
from askfirst.simulation import Simulation, simulation
from askfirst.trial_runs import Record, finished, run_each, untaught
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import DIRECTIONS, Option
from askfirst_sim.basic_tasks import BasicTask
from askfirst_sim.judge import Goal, Poses, faults
from moka_affordance.doubts import MODEL

_STILL_RAD = 1e-3
_SAME_PLACE_M = 0.03
_SKILLS = {
    "in": ("put_in",), "upright_in": ("put_in",), "on": ("put_on",), "beside": ("put_beside",),
    "left_of": ("put_left_of",), "right_of": ("put_right_of",), "shifted": ("push", "sweep"),
    "out_of": ("unplug",), "pressed": ("press",), "open": ("open",), "closed": ("close",),
}  # fmt: skip


class TruthfulOperator(Operator):
    """Knows what it asked for. It picks the option that says so, and calls the task off if none does."""

    def __init__(self, goal: Goal, poses: Poses, write: Callable[[str], None]) -> None:
        super().__init__([], write)
        self._goal, self._poses = goal, poses

    def answers(self, question: Question) -> Iterator[str]:
        yield from super().answers(question)
        names = {
            item.id: name
            for item in question.objects
            for name, pose in self._poses.items()
            if item.box and np.linalg.norm(item.box.center_m - pose[:3, 3]) < _SAME_PLACE_M
        }
        for number, option in enumerate(question.options, 1):
            if self._meant(option, names | {way: way for way in DIRECTIONS}, question.text):
                self.note("answer", str(number))
                yield str(number)
                return

    def _meant(self, option: Option, names: dict[str, str], question: str) -> bool:
        goal, named = self._goal, names.get(option.object_id)
        if not option.object_id:  # Backing the model against the geometry measures the model.
            return option.target_id == MODEL
        if not option.skill:  # Perception asks which object some words mean.
            said = [
                name for name in (goal.item, goal.target, goal.tool) if name and name.split()[-1] in question
            ]
            return named in said
        return (
            option.skill in _SKILLS[goal.relation]
            and named == goal.item
            and (not option.target_id or names.get(option.target_id) == goal.target)
            and names.get(option.tool_id, "") == goal.tool
        )


def run_trials(
    tasks: list[BasicTask],
    out: Path,
    name: str = "trials",
    start: Callable[[], AbstractContextManager[Simulation]] | None = None,
    settings: dict[str, dict[str, Any]] | None = None,
) -> list[dict[str, Any]]:
    """Each trial is kept in NAME.jsonl as it ends, and a run into the same folder goes on from there.

    `start` gives another stack than the default one, which takes `settings` by node and is kept from the
    user's own lessons and examples.
    """
    path, logs = out / f"{name}.jsonl", out / f"{name}-logs"
    done = finished(path)
    if [trial["objects"] for trial in done] != list(map(_layout, tasks[: len(done)])):
        raise AskfirstError(Code.BAD_INPUT, f"{path} holds trials of other tasks; choose another --out.")
    given = settings or {}
    parameters = given | {node: given.get(node, {}) | own for node, own in untaught(logs).items()}

    def traced(cell: Simulation, index: int) -> Record:
        trace: list[str] = []
        trial = attempt(cell, tasks[index], trace.append)
        progress(f"{index + 1:2}/{len(tasks)} {trial['case']:16} {'; '.join(trial['faults']) or 'right'}")
        if trial["faults"] and (image := cell.client.marked_image()) is not None:
            Image.fromarray(image).save(out / f"{name}-{index + 1}.png")
        return trial | {"trace": trace}

    start = start or partial(simulation, logs, speed=10.0, frame_rate_hz=1.5, parameters=parameters)
    run_each(range(len(done), len(tasks)), start, traced, path)
    return finished(path)


def attempt(cell: Simulation, task: BasicTask, write: Callable[[str], None]) -> dict[str, Any]:
    """Run one task on a fresh table and judge it."""
    cell.gazebo.set_table(task.bodies)
    before, start = cell.gazebo.true_poses(), cell.client.joints.next()
    free_to_ask = task.goal and task.questions is None
    operator = (
        TruthfulOperator(task.goal, before, write)
        if task.goal and free_to_ask
        else Operator(task.answers, write)
    )
    result = cell.client.do(task.instruction, operator, cell.processes.check)
    on_table = faults(task.bodies, before, cell.gazebo.true_poses(), task.goal, cell.gazebo.part_poses())
    found = list(on_table)
    if result.outcome != task.outcome or not (free_to_ask or result.questions == task.questions):
        found.append(f"{result.outcome} after {result.questions} questions ({result.message})")
    swing = max(
        np.abs(state.joints_rad - start.joints_rad).max() for state in cell.client.joints.since(start.stamp_s)
    )
    if not task.goal and swing > _STILL_RAD:
        found.append("the arm moved")
    return {
        "case": task.case,
        "instruction": task.instruction,
        "objects": _layout(task),
        "outcome": result.outcome,
        "code": result.code,
        "questions": result.questions,
        "moved": bool(swing > _STILL_RAD),
        "table_faults": on_table,
        "faults": found,
    }


def _layout(task: BasicTask) -> dict[str, list[float]]:
    return {body.name: np.round([*body.xy_m, body.yaw_rad], 3).tolist() for body in task.bodies}
