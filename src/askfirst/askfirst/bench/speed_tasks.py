"""How soon the arm answers an instruction, how long it stands waiting, and whether memory grows."""

import time
from pathlib import Path

import numpy as np
import psutil

from askfirst.bench.browser import served
from askfirst.bench.kept import Figures
from askfirst.bench.meters import memory_gb
from askfirst.bench.trials import attempt
from askfirst.dialogue import Operator
from askfirst.report import progress
from askfirst.simulation import Simulation
from askfirst_core.arm_state import ArmState
from askfirst_sim.basic_tasks import basic_tasks
from askfirst_sim.layouts import scattered
from askfirst_sim.scenes import Entry, to_body
from plan_act_executor.ros.grippers import RAMP_SPEED_M_S

_RESPONSES, _TASKS, _WARM_UP = 20, 200, 10
_VLM_AT_LEAST_GB = 1.5
_MOVED = 1e-3  # Radians of a joint, or metres of the fingers.
_WINDOW_S, _STILL = 0.03, 0.01  # The latter in those units a second.
_FIVE = ("red block", "blue block", "yellow block", "green ball", "orange can")
_NARROWEST_M = 0.04  # Of those.
_FIVE_STEPS = (
    "Put all the blocks in the bin, then put the ball in the bowl, then put the can next to the bowl."
)


class _Watch:
    """Follows the arm through a task, as the check of a running goal."""

    def __init__(self, cell: Simulation) -> None:
        self._cell, self.states, self.moved_at = cell, [cell.client.joints.next()], np.inf

    def __call__(self) -> None:
        self._cell.processes.check()
        self.states += self._cell.client.joints.since(np.nextafter(self.states[-1].stamp_s, np.inf))
        if np.abs(_posture(self.states[-1]) - _posture(self.states[0])).max() > _MOVED:
            self.moved_at = min(self.moved_at, time.monotonic())

    def still_s(self) -> tuple[float, float]:
        """For how long neither joints nor fingers moved, and the whole time."""
        ticks = np.arange(self.states[0].stamp_s, self.states[-1].stamp_s, _WINDOW_S)
        stamps, postures = (
            [state.stamp_s for state in self.states],
            np.array(list(map(_posture, self.states))),
        )
        swings = np.abs(np.diff([np.interp(ticks, stamps, part) for part in postures.T])).max(axis=0)
        return float(np.sum(swings < _STILL * _WINDOW_S) * _WINDOW_S), len(swings) * _WINDOW_S


def response(seed: int, out: Path) -> Figures:
    """With the settings of `up`. Each table is new to the stack. No task is one that should be refused."""
    delays_s, questions = [], []
    with served(out / "response", 1.0, 4.0) as (cell, _):
        for task in [one for one in basic_tasks(seed, 2 * _RESPONSES) if one.case != "missing"][
            : _RESPONSES + 1
        ]:
            cell.gazebo.set_table(task.bodies)
            operator, watch, started = Operator(task.answers, progress), _Watch(cell), time.monotonic()
            result = cell.client.do(task.instruction, operator, watch)
            if (first := min(watch.moved_at, operator.first.get("question", np.inf))) == np.inf:
                progress(f"No response: {result.message}")
            delays_s.append(min(first, time.monotonic()) - started)
            questions.append(first != watch.moved_at)
        entries = [
            Entry(name=name, color=name.split()[0], model=name.split()[1], xy=(0.5, 0))
            for name in (*_FIVE, "gray bin", "white bowl")
        ]
        cell.gazebo.set_table(scattered(list(map(to_body, entries)), np.random.default_rng(seed)))
        result = cell.client.do(_FIVE_STEPS, Operator(["resume"], progress), watch := _Watch(cell))
    still_s, whole_s = watch.still_s()
    # The fingers stand on an object while their command ramps on past shut, which builds the grip's force.
    squeezing_s = len(result.steps) * (_NARROWEST_M + cell.robot.gripper.squeeze_m) / RAMP_SPEED_M_S
    delays, asked = np.array(delays_s[1:]), np.array(questions[1:])  # The first warms the stack.
    return {
        "response_s": float(np.median(delays)),
        "response_p95_s": float(np.quantile(delays, 0.95)),
        "response_question_s": float(np.median(delays[asked])),
        "response_motion_s": float(np.median(delays[~asked])),
        "arm_still": still_s / whole_s,
        "arm_waiting": (still_s - squeezing_s) / whole_s,
        "arm_waiting_steps_done": len(result.steps),
    }


def growth(seed: int, out: Path) -> Figures:
    """Every task runs to its end in one stack, as fast as the simulator goes."""
    sizes_gb, right = [], 0
    with served(out / "growth", 10.0, 1.5) as (cell, _):
        for number, task in enumerate(basic_tasks(seed, _TASKS)):
            right += not attempt(cell, task, lambda _: None)["faults"]
            if not cell.client.joints.next().near(cell.robot.arm.home):
                for command in ("release", "home"):
                    cell.client.do("", Operator([], progress), cell.processes.check, command=command)
            sizes_gb.append(memory_gb(psutil.Process(), itself=False))
            progress(f"{number + 1}/{_TASKS} {sizes_gb[-1]:.2f} GB")
    # The local VLM loads once, for the first object that nothing else can name. That is counted apart.
    steps_gb = np.diff(sizes_gb[_WARM_UP:])
    vlm_gb = float(steps_gb.max()) if steps_gb.max() > _VLM_AT_LEAST_GB else 0.0
    return {
        "growth": (sizes_gb[-1] - vlm_gb) / sizes_gb[_WARM_UP] - 1,
        "growth_vlm_gb": vlm_gb,
        "growth_tasks_right": right / _TASKS,
    }


def _posture(state: ArmState) -> np.ndarray:
    return np.append(state.joints_rad, state.width_m)
