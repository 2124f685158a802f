"""bench basic: random pick-and-place scenes in Gazebo, from the sentence to the judge."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from askfirst.dialogue import Operator
from askfirst.report import progress
from askfirst.simulation import Simulation, simulation
from askfirst_sim.basic_tasks import BasicTask, basic_tasks
from askfirst_sim.judge import faults

SCENES = 20
_STILL_RAD = 1e-3


def run(arguments: argparse.Namespace, out: Path) -> dict[str, Any]:
    trials: list[dict[str, Any]] = []
    tasks = list(basic_tasks(arguments.seed, SCENES))
    with (out / "trials.jsonl").open("w", buffering=1) as file:
        while len(trials) < len(tasks):
            with simulation(out / "logs", speed=10.0, frame_rate_hz=1.5) as cell:
                for task in tasks[len(trials) :]:
                    trace: list[str] = []
                    trials.append(trial := attempt(cell, task, trace.append))
                    print(json.dumps({**trial, "trace": trace}), file=file)
                    progress(
                        f"{len(trials):2}/{len(tasks)} {task.case:16} {'; '.join(trial['faults']) or 'right'}"
                    )
                    if trial["faults"] and (image := cell.client.marked_image()) is not None:
                        Image.fromarray(image).save(out / f"scene-{len(trials)}.png")
                    if trial["outcome"] == "failed":
                        break  # The arm may be anywhere and holding anything, so start afresh.
    right = sum(not trial["faults"] for trial in trials)
    return {
        "scenes": len(trials),
        "right": right,
        "success": right / len(trials),
        "false_done": sum(trial["outcome"] == "done" and bool(trial["table_faults"]) for trial in trials),
        "response_s": float(np.median([trial["response_s"] for trial in trials])),
    }


def attempt(cell: Simulation, task: BasicTask, write: Callable[[str], None]) -> dict[str, Any]:
    """Run one task on a fresh table and judge it."""
    cell.gazebo.set_table(task.bodies)
    before, start = cell.gazebo.true_poses(), cell.client.joints.next()
    operator, started = Operator(task.answers, write), time.monotonic()
    result = cell.client.do(task.instruction, operator, cell.processes.check)
    response_s = min(operator.first.get(stage, time.monotonic()) for stage in ("question", "move")) - started
    on_table = faults(task.bodies, before, cell.gazebo.true_poses(), task.goal)
    found = list(on_table)
    if (result.outcome, result.questions) != (task.outcome, task.questions):
        found.append(f"{result.outcome} after {result.questions} questions ({result.message})")
    swing = max(
        np.abs(state.joints_rad - start.joints_rad).max() for state in cell.client.joints.since(start.stamp_s)
    )
    if not task.goal and swing > _STILL_RAD:
        found.append("the arm moved")
    return {
        "case": task.case,
        "instruction": task.instruction,
        "objects": {body.name: [*body.xy_m, body.yaw_rad] for body in task.bodies},
        "outcome": result.outcome,
        "response_s": response_s,
        "table_faults": on_table,
        "faults": found,
    }
