"""bench basic: random pick-and-place scenes in Gazebo, from the sentence to the judge."""

import argparse
from pathlib import Path
from typing import Any

from askfirst.bench.trials import run_trials
from askfirst_sim.basic_tasks import basic_tasks

SCENES = 20


def run(arguments: argparse.Namespace, out: Path) -> dict[str, Any]:
    trials = run_trials(list(basic_tasks(arguments.seed, SCENES)), out)
    right = sum(not trial["faults"] for trial in trials)
    return {
        "scenes": len(trials),
        "right": right,
        "success": right / len(trials),
        "false_done": sum(trial["outcome"] == "done" and bool(trial["table_faults"]) for trial in trials),
    }
