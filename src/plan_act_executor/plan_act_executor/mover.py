"""Runs checked motions. A pause or an intrusion halts the arm until the operator resumes it."""

import contextlib
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.kinematics import RobotModel
from askfirst_core.scene import Box
from plan_act_executor.choreography import Move
from plan_act_executor.experience import Experience
from plan_act_executor.gate import SafetyGate
from plan_act_executor.hand import Hand
from plan_act_executor.intrusion import Expected
from plan_act_executor.motion import Arm, Halt, Held, Trajectory
from plan_act_executor.preview import Preview
from plan_act_executor.task import Task

_POLL_S = 0.05
_RAMP_S = 0.25  # Of the path's own time, over which a resumed motion gathers speed.


class Lookout(Protocol):
    def remember(self, as_of_s: float = ...) -> None:
        """Take the cell for the background, as it is now or as it was at a time on the robot's clock."""

    def danger(self, expected: Expected, ahead: Callable[[np.ndarray], np.ndarray]) -> str:
        """Why the arm must halt, or "". `ahead` gives the path that is left, from the present joints."""


class Mover:
    def __init__(
        self,
        model: RobotModel,
        arm: Arm,
        gate: SafetyGate,
        hand: Hand,
        lookout: Lookout,
        preview: Preview,
        experience: Experience,
    ) -> None:
        self.model, self.arm, self.gate, self.hand, self.lookout = model, arm, gate, hand, lookout
        self._preview, self.experience = preview, experience
        self.unpaused = threading.Event()
        self.unpaused.set()

    def run(
        self,
        task: Task,
        moves: Sequence[Move],
        swept: Sequence[Box] = (),
        involved: Collection[str] = (),
        doubt: str = "",
    ) -> None:
        """`swept` is the room that objects need to move in, beyond where the task last saw them."""
        with self._preview.shown(task, moves, involved, doubt):
            task.picture = b""
            self._run(task, moves, [*(item.box for item in task.seen if item.box), *swept])

    def _run(self, task: Task, moves: Sequence[Move], boxes: list[Box]) -> None:
        loads = [move.world.held for move in moves if move.world.held]
        load = max(loads, key=lambda held: np.prod(held.size_m), default=None)  # Whole, not only its core.
        for number, move in enumerate(moves):
            self._wait_if_paused(task)
            if load and move.first == "open" and moves[number - 1].world.held and number:
                boxes.append(self._let_go(load))
            self.hand.prepare(move, load)
            task.report("move", move.phase)
            following = [one.trajectory.positions_rad for one in moves[number + 1 : number + 2]]
            self._follow(task, move, Expected(tuple(boxes), load), following)

    def _follow(self, task: Task, move: Move, expected: Expected, following: list[np.ndarray]) -> None:
        def ahead(joints_rad: np.ndarray) -> np.ndarray:
            return np.vstack([move.trajectory.ahead_of(joints_rad), *following])

        def check() -> None:
            task.check()
            if not self.unpaused.is_set():
                raise Halt(Code.CANCELLED, "")
            if danger := self.lookout.danger(expected, ahead):
                raise Halt(Code.CANCELLED, danger)

        fresh, loaded = True, bool(move.world.held)
        while True:
            state = self.arm.state()
            self.hand.require_grasp(state.width_m, move, fresh)
            trajectory = move.trajectory if fresh else resumed(move.trajectory, state.joints_rad)
            self.gate.check(trajectory, state.joints_rad, move.world)
            late_s = self.experience.late_s(trajectory, loaded)
            try:
                check()
                started_s = self.arm.state().stamp_s
                self.arm.follow(replace(trajectory, world=move.world, late_s=late_s), check)
                return self.experience.note_motion(trajectory, loaded, self.arm.state().stamp_s - started_s)
            except Halt as halt:
                fresh = False
                if halt.message:
                    self._await_leave(task, halt.message)
                self._wait_if_paused(task)

    def _await_leave(self, task: Task, danger: str) -> None:
        """Until the question is answered or the pause service resumes."""

        def check() -> None:
            task.check()
            if self.unpaused.is_set():
                raise Halt(Code.CANCELLED, "")

        self.unpaused.clear()
        task.report("paused", danger)
        try:
            with contextlib.suppress(Halt):
                task.peers.choose(task, f"{danger} I have halted. Shall I resume?", ["resume"], check)
        except AskfirstError as error:
            if error.code is not Code.UNANSWERED:
                raise
            raise AskfirstError(error.code, f"{danger} {error.message}") from None
        finally:
            self.unpaused.set()
        task.report("resumed", "by the operator")

    def _wait_if_paused(self, task: Task) -> None:
        task.check()
        if not self.unpaused.is_set():
            task.report("paused", "The arm holds still until it is resumed.")
            while not self.unpaused.wait(_POLL_S):
                task.check()
            task.report("resumed", "by the operator")

    def _let_go(self, load: Held) -> Box:
        """Room for the object to drop and tip over in."""
        center = (self.model.base_from_tool(self.arm.state().joints_rad) @ load.tool_from_box)[:3, 3]
        side = float(np.linalg.norm(load.size_m))
        return Box(tuple(center.tolist()), (side, side, load.size_m[2]))


def resumed(trajectory: Trajectory, joints_rad: np.ndarray) -> Trajectory:
    """The rest of a path from where the arm has halted on it, starting from rest."""
    errors = np.abs(trajectory.positions_rad - joints_rad).max(axis=1)
    start = min(int(errors.argmin()), len(errors) - 2)
    elapsed_s = trajectory.times_s[start:] - trajectory.times_s[start]
    # The path's time passes at a rate that rises evenly from 0 to 1.
    rate = np.sqrt(np.minimum(elapsed_s / _RAMP_S, 1))
    return replace(
        trajectory,
        times_s=np.where(rate < 1, 2 * _RAMP_S * rate, elapsed_s + _RAMP_S),
        positions_rad=trajectory.positions_rad[start:],
        velocities_rad_s=trajectory.velocities_rad_s[start:] * rate[:, None],
    )
