"""askfirst demo: one instruction in Gazebo, from start-up to shutdown."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from askfirst.animation import Animation
from askfirst.dialogue import Operator
from askfirst.node_settings import parameters_from
from askfirst.outcome import Outcome
from askfirst.report import Report, output_folder, progress
from askfirst.simulation import simulation
from askfirst.stack import NODES, RECORDER, Parameters
from askfirst_core.episodes.library import Library
from askfirst_core.errors import AskfirstError, Code
from askfirst_sim.layouts import scattered
from askfirst_sim.scenes import DEMO_SCENE, Body, load_scene

INSTRUCTION = "Put the block in the bowl."
SCRIPTED_ANSWER = "the blue one"


def run(arguments: argparse.Namespace) -> Report:
    instruction = INSTRUCTION if arguments.text is None else arguments.text.strip()
    if not instruction:
        raise AskfirstError(Code.BAD_INPUT, "The instruction is empty.")
    if arguments.gui and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise AskfirstError(Code.BAD_INPUT, "--gui needs a screen, and DISPLAY is not set.")
    bodies = load_scene(arguments.scene or DEMO_SCENE)
    if arguments.seed is not None and not arguments.scene:
        bodies = scattered(bodies, np.random.default_rng(arguments.seed))
    parameters = parameters_from(arguments.set)
    out = output_folder(arguments.out)

    record: dict[str, Any] = {"poses": {}, "files": {"trace": str(out / "trace.txt")}}
    with (out / "trace.txt").open("w", buffering=1, encoding="utf-8") as trace:

        def write(line: str) -> None:
            progress(line)
            print(line, file=trace)

        at_terminal = bool(sys.stdin and sys.stdin.isatty())
        if arguments.text is None and not (arguments.answer or at_terminal):
            operator = Operator([SCRIPTED_ANSWER], write, origin="scripted, since there is no terminal")
        else:
            operator = Operator(arguments.answer, write, at_terminal, origin="from --answer")
        try:
            result = _episode(instruction, bodies, operator, arguments, parameters, out, record)
        except KeyboardInterrupt:
            result = Outcome("cancelled", Code.CANCELLED, "Interrupted.")
        except AskfirstError as error:
            result = Outcome("failed", error.code, error.message)
        operator.note("outcome", f"{result.outcome}. {result.message}".strip())

    lines = [str(result), *(f"  {name:<10} {path}" for name, path in record["files"].items())]
    return Report(
        [{**result.record(), "instruction": instruction, **record}], "\n".join(lines), result.exit_code
    )


def _episode(
    instruction: str,
    bodies: list[Body],
    operator: Operator,
    arguments: argparse.Namespace,
    parameters: Parameters,
    out: Path,
    record: dict,
) -> Outcome:
    operator.note("start", "Gazebo, the planner, perception and the executor")
    animation = Animation()
    with simulation(out / "logs", gui=arguments.gui, parameters=parameters, nodes=(*NODES, RECORDER)) as cell:
        cell.gazebo.set_table(bodies)
        cell.client.watch_camera(animation.add)
        operator.note("task", instruction)
        result = cell.client.do(
            instruction, operator, cell.processes.check, last=True, dry_run=arguments.dry_run
        )
        record["poses"] = {
            name: pose[:3, 3].round(4).tolist() for name, pose in cell.gazebo.true_poses().items()
        }
        marked = cell.client.marked_image()
    library = Library(parameters.get(RECORDER.name, {}).get("episodes", ""))
    if recorded := library.of_task(result.task_id):
        record["files"]["episode"] = str(recorded)
    if marked is not None:
        Image.fromarray(marked).save(out / "marked.png")
        record["files"]["marked"] = str(out / "marked.png")
    if animation.save(out / "run.gif"):
        record["files"]["animation"] = str(out / "run.gif")
    return result
