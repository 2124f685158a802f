"""One long task in Gazebo, with an operator who says no more than a person would need to."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from askfirst.dialogue import Operator, Question
from askfirst.report import progress
from askfirst.simulation import Simulation, simulation
from askfirst.trial_runs import Record, run_each, untaught
from askfirst_core.kinematics import RobotModel
from askfirst_sim.disturbances import KINDS, Disturber
from askfirst_sim.judge import Poses
from askfirst_sim.long_judge import long_faults
from askfirst_sim.long_tasks import LongTask, long_task

_MOST_RESUMES = 2


class Trial(NamedTuple):
    seed: int
    number: int
    disturbed: bool
    replanning: str


class Bystander(Operator):
    """Has the simulator disturb the task, and notes the true poses after each step.

    It gives the task's own answers, resumes after a halt, and returns an object that was taken away. Any
    other question goes unanswered, which fails the task.
    """

    def __init__(self, cell: Simulation, task: LongTask, kind: str, rng: np.random.Generator) -> None:
        self.trace: list[str] = []
        super().__init__(task.answers, self.trace.append)
        self._cell, self._due, self._steps_to_go = cell, kind, (task.steps + 1) // 2
        self.disturber, self._model = Disturber(cell.gazebo, task, rng), RobotModel(cell.robot)
        self.history: list[tuple[Poses, Poses]] = []
        self.disturbance, self.halts = "", 0

    def note(self, stage: str, detail: str) -> None:
        super().note(stage, detail)
        self._steps_to_go -= stage == "step"
        if stage == "verify":
            self.record()
        if self._due and self._steps_to_go <= 0 and (stage, detail) == ("move", KINDS[self._due]):
            tool_m = self._model.base_from_tool(self._cell.client.joints.next().joints_rad)[:3, 3]
            self.disturbance, self._due = self.disturber.strike(self._due, tool_m), ""
            super().note("disturb", f"{self.disturbance}: {', '.join(self.disturber.touched)}")

    def record(self) -> None:
        self.history.append((self._cell.gazebo.true_poses(), self._cell.gazebo.part_poses()))

    def answers(self, question: Question) -> Iterator[str]:
        first = question.options[0].description if question.options else ""
        if first == "resume":
            self.halts += 1
            if self.halts <= _MOST_RESUMES:
                self._script.appendleft(first)
        elif first == "try again" and self.disturber.taken:
            self.disturber.give_back()
            self._script.appendleft(first)
        return super().answers(question)


def attempt(cell: Simulation, trial: Trial) -> dict[str, Any]:
    task = long_task(trial.seed, trial.number)
    cell.gazebo.set_table(task.bodies)
    before = cell.gazebo.true_poses()
    kind = list(KINDS)[(trial.number + trial.seed) % len(KINDS)] if trial.disturbed else ""
    operator = Bystander(cell, task, kind, np.random.default_rng([trial.seed, trial.number]))
    result = cell.client.do(task.instruction, operator, cell.processes.check, replanning=trial.replanning)
    operator.record()
    faults = long_faults(task, before, operator.history, operator.disturber.touched)
    return {
        **trial._asdict(),
        "case": task.case,
        "instruction": task.instruction,
        "disturbance": operator.disturbance,
        **{key: value for key, value in result.record().items() if key not in ("steps", "plan")},
        "halts": operator.halts,
        "faults": faults,
        "success": result.outcome == "done" and not faults,
        "trace": operator.trace,
    }


def run_share(trials: list[Trial], out: Path, worker: int) -> None:
    def told(cell: Simulation, trial: Trial) -> Record:
        record = attempt(cell, trial)
        name = "-".join(
            filter(None, (str(trial.number), record["case"], record["disturbance"], trial.replanning))
        )
        progress(f"{name:50} {'right' if record['success'] else [record['message'], *record['faults']]}")
        cell.client.marked_step = None  # The last look says more than the first step.
        if not record["success"] and (image := cell.client.marked_image()) is not None:
            Image.fromarray(image).save(out / f"{name}.png")
        return record

    logs = out / f"logs-{worker}"
    start = partial(simulation, logs, speed=10.0, frame_rate_hz=1.5, parameters=untaught(logs))
    run_each(trials, start, told, out / f"trials-{worker}.jsonl")
