"""askfirst up: run the stack and the console until they are interrupted."""

import argparse
import contextlib
import os
import time
from pathlib import Path

from askfirst.node_settings import parameters_from
from askfirst.processes import Processes
from askfirst.report import Report, output_folder, progress
from askfirst.ros.client import connected
from askfirst.running import CONSOLE_VARIABLE, claimed
from askfirst.simulation import hardware, help_service, simulation
from askfirst.stack import CONSOLE, EXECUTOR, GAZEBO, NODES, RECORDER
from askfirst_console.settings import PORT, Settings
from askfirst_console.tokens import load_tokens
from askfirst_core.config import validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ports import free_port
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_sim.scenes import DEMO_SCENE, load_scene

_POLL_S = 0.2
_NODES = (*NODES, CONSOLE, RECORDER)


def run(arguments: argparse.Namespace) -> Report:
    if arguments.help_only and (arguments.robot or arguments.scene or arguments.gui):
        raise AskfirstError(
            Code.BAD_INPUT, "--help-only runs no robot, so it takes no --robot, --scene or --gui."
        )
    name = "" if arguments.help_only else arguments.robot or DEFAULT_ROBOT
    if Path(name).suffix:  # The clients may run in another folder.
        name = str(Path(name).expanduser().resolve())
    simulated = bool(name) and load_robot(name).simulated
    if not simulated and (arguments.scene or arguments.gui):
        raise AskfirstError(Code.BAD_INPUT, f"{name} is a real robot, so it takes no --scene or --gui.")
    bodies = load_scene(arguments.scene or DEMO_SCENE) if simulated else []
    parameters = parameters_from(arguments.set)
    parameters[CONSOLE.name] = _console_parameters(arguments, parameters)
    address, token = validated(Settings, parameters[CONSOLE.name], "The console").address, load_tokens().token
    with contextlib.suppress(KeyboardInterrupt), claimed(name) as announce, contextlib.ExitStack() as stack:
        logs = output_folder(arguments.out) / "logs"
        progress(f"Starting {name or 'the help service'}; the logs are in {logs}")
        processes: Processes
        if simulated:
            cell = stack.enter_context(
                simulation(logs, gui=arguments.gui, parameters=parameters, robot_name=name, nodes=_NODES)
            )
            cell.gazebo.set_table(bodies)
            processes = cell.processes
        else:
            processes = stack.enter_context(
                hardware(logs, name, parameters, _NODES) if name else help_service(logs, parameters)
            )
        os.environ[CONSOLE_VARIABLE] = address
        announce()
        progress(f"The console is at {address}/#token={token}")
        print("ready", flush=True)
        while True:
            revived = processes.revive(progress)
            if GAZEBO in revived:
                cell.start_over(bodies)
                progress("The simulator is back, with the arm at home and the scene as it began.")
            if EXECUTOR.name in revived and not simulated:
                _disarm(name)
            time.sleep(_POLL_S)
    return Report([{"outcome": "stopped", "robot": name}], "Stopped.")


def _disarm(robot_name: str) -> None:
    """The watchdog notices an executor's death only in a motion. One that is silent moves nothing."""
    with contextlib.suppress(AskfirstError), connected(load_robot(robot_name)) as client:
        client.switch("stop", None)
    progress("The arm is disarmed; check the cell, then run askfirst arm.")


def _console_parameters(
    arguments: argparse.Namespace, parameters: dict[str, dict[str, str]]
) -> dict[str, str]:
    flags = {
        "host": arguments.host,
        "port": arguments.port,
        "origins": ",".join(arguments.allow_origin),
        "episodes": parameters.get(RECORDER.name, {}).get("episodes"),
    }
    given = parameters.get(CONSOLE.name, {}) | {key: value for key, value in flags.items() if value}
    return given if "port" in given else given | {"port": str(free_port(PORT))}
