"""bench speed: every feature through each interface, at the usual size and ten times it."""

import argparse
from functools import partial
from pathlib import Path

from askfirst.bench import speed_commands, speed_peers, speed_stack, speed_tasks
from askfirst.bench.kept import Figures, kept
from askfirst.bench.motion import plan_times
from askfirst.report import progress
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import load_robot
from plan_act_executor.embedded import EmbeddedPlanner


def run(arguments: argparse.Namespace, out: Path) -> Figures:
    seed, frames = arguments.seed, sorted(Path(arguments.data or "").glob("rgbd/mosd/*-label.png"))
    if arguments.data and not frames:
        raise AskfirstError(
            Code.BAD_INPUT, f"{arguments.data} has no rgbd/mosd in it; see docs/benchmarks.md."
        )
    parts = {
        "motion": partial(_motion, seed),
        "response": partial(speed_tasks.response, seed, out),
        "stack": partial(speed_stack.figures, seed, out),
        "commands": partial(speed_commands.figures, seed, out),
        "llm": partial(speed_peers.language_model, seed, arguments.data),
        "sam": partial(speed_peers.segmentation, seed, frames),
        "growth": partial(speed_tasks.growth, seed, out),
    }
    if not frames:
        progress("The comparison with SAM needs --data; docs/benchmarks.md says where to get it.")
        del parts["sam"]
    figures: Figures = {}
    for name, measure in parts.items():
        figures |= (part := kept(out / f"{name}-{seed}.json", measure))
        progress(f"{name}: {part}")
    return figures


def _motion(seed: int) -> Figures:
    times = plan_times(EmbeddedPlanner(robot := load_robot()), robot, seed)
    return {f"plan_{name}": value for name, value in times.items() if name.endswith("_ms")}
