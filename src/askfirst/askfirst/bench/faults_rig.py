"""The stack that faults are injected into, kept alive as `up` keeps it."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from askfirst.bench.faults_models import FaultyModel, faulty_model
from askfirst.processes import TRIAL_S
from askfirst.ros.fault_calls import FaultCalls
from askfirst.simulation import Simulation, simulation
from askfirst.stack import BRIDGE, EXECUTOR, GAZEBO, NODES, PERCEPTION, PLANNER, RECORDER, Parameters
from askfirst_core.episodes.library import Library
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import DEFAULT_ROBOT
from askfirst_core.ros.nodes import stack_name
from askfirst_core.storage import state_dir
from askfirst_sim.scenes import Body, Entry, to_body
from askfirst_sim.witness import Record

_SCENE = (
    Entry(name="red", model="block", color="red", xy=(0.47, -0.12)),
    Entry(name="blue", model="block", color="blue", xy=(0.62, -0.24)),
    Entry(name="bowl", model="bowl", color="green", xy=(0.54, 0.2)),
    Entry(name="button", model="button", color="yellow", xy=(0.36, 0.03)),
)
_JITTER_M = 0.015
_BACK_S = 90.0


class Rig:
    def __init__(self, cell: Simulation, model: FaultyModel, folder: Path) -> None:
        self.cell, self.model, self.calls = cell, model, FaultCalls(cell)
        self.arm, self.record = RobotModel(cell.robot), Record(folder / "witness.jsonl")
        self.library = Library(str(folder / "episodes"))
        self.folders = {  # Where each saves.
            RECORDER.name: self.library.folder,
            PERCEPTION.name: folder / "lessons",
            PLANNER.name: state_dir("requests") / stack_name(cell.client),
            EXECUTOR.name: state_dir("held"),
        }
        for path in self.folders.values():
            path.mkdir(exist_ok=True)
        self.busy = False  # With a task.
        self.bodies: list[Body] = []
        self._originals = list(map(to_body, _SCENE))
        self._revived_at: dict[str, float] = {}
        self._returning: dict[str, str] = {}  # The life that each had.
        self.leftovers: list[Path] = []
        cell.processes.start("witness", self.record.command(DEFAULT_ROBOT), {})
        self.until(lambda: bool(self.record.samples()), "The witness")

    def set_table(self, rng: np.random.Generator) -> None:
        self.bodies = [
            replace(
                body,
                xy_m=tuple(rng.uniform(-_JITTER_M, _JITTER_M, 2) + body.xy_m),
                yaw_rad=rng.uniform(-0.7, 0.7),
            )
            if body.name != "button"
            else body
            for body in self._originals
        ]
        self.cell.gazebo.set_table(self.bodies)

    def await_trial(self, name: str) -> None:
        """`up` gives up on a process that dies twice in a short while."""
        time.sleep(max(self._revived_at.get(name, -np.inf) + TRIAL_S - time.monotonic(), 0))

    def doomed(self, name: str) -> subprocess.Popen:
        """Notes the shared memory that DDS will leave behind when the process is killed."""
        process = self.cell.processes.running[name]
        for path in (Path(file.path) for file in psutil.Process(process.pid).open_files()):
            if path.match("/dev/shm/fastrtps_*_el") and "port" not in path.name:
                self.leftovers += [path, path.with_name(path.name.removesuffix("_el"))]
        return process

    def revive(self) -> None:
        for name in self.cell.processes.revive(lambda _: None):
            self._revived_at[name], self._returning[name] = (
                time.monotonic(),
                self.cell.client.pulses.life(name),
            )

    def recover(self) -> bool:
        """Waits for what was killed to be back. Returns whether the simulator has started over."""
        self.revive()
        returning, self._returning = self._returning, {}
        if anew := returning.pop(GAZEBO, None) is not None:
            self.cell.start_over(self.bodies)
        life = self.cell.client.pulses.life
        self.until(lambda: all(life(name) != old for name, old in returning.items()), ", ".join(returning))
        return anew

    def until(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + _BACK_S
        while not condition():
            self.cell.processes.check()
            if time.monotonic() > deadline:
                raise AskfirstError(Code.UNAVAILABLE, f"{what} did not come up; see the logs.")
            time.sleep(0.05)


@contextlib.contextmanager
def rigged(folder: Path) -> Iterator[Rig]:
    """Two waits are shorter than by default, so that a case takes seconds."""
    folder.mkdir()
    with faulty_model() as model:
        parameters: Parameters = {
            EXECUTOR.name: {
                "step_planner": "llm",
                "llm_url": model.url,
                "llm_model": "m",
                "llm_timeout_s": 1.0,
            },
            PERCEPTION.name: {"lessons": str(folder / "lessons"), "frame_timeout_s": 6.0},
            RECORDER.name: {"episodes": str(folder / "episodes")},
        }
        bridge = replace(BRIDGE, module="askfirst.ros.faulty_bridge")
        with simulation(
            folder, 10.0, 1.5, parameters=parameters, nodes=(*NODES, RECORDER), bridge=bridge, contacts=True
        ) as cell:
            rig = Rig(cell, model, folder)
            try:
                yield rig
            finally:
                for path in rig.leftovers:
                    path.unlink(missing_ok=True)
