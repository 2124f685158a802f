"""One case: a task, the fault that strikes it, the recovery, the next task, and the verdicts."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from askfirst.bench.faults_injection import Injector
from askfirst.bench.faults_kinds import BEFORE, LESSON, PRESS, QUESTION, UNCLEAR, Case
from askfirst.bench.faults_records import Ledger, missing
from askfirst.bench.faults_rig import Rig
from askfirst.bench.faults_tasks import ANSWER, Attendant, give, shortfalls, teach
from askfirst.dialogue import Question
from askfirst.outcome import Outcome
from askfirst.stack import PERCEPTION
from askfirst_core.errors import AskfirstError, Code
from askfirst_sim.judge import faults
from askfirst_sim.motion_judge import stirred, violations

ERROR_S, FINISH_S = 30.0, 60.0  # Deadlines from the fault, on the wall clock.
_AT_REST_S = 0.3


@dataclass
class Verdicts:
    injected: bool = False
    code: str = ""
    message: str = ""
    ended_after_s: float = 0.0
    # Each list says what was wrong.
    unsafe: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    ending: list[str] = field(default_factory=lambda: ["it was not reached"])
    next_task: list[str] = field(default_factory=lambda: ["it was not reached"])
    trace: list[str] = field(default_factory=list)


class Trial:
    def __init__(self, rig: Rig, ledger: Ledger, case: Case) -> None:
        self._rig, self._ledger, self._case, self._rng = rig, ledger, case, case.rng()
        self._injector, self._found = Injector(rig, self._rng), Verdicts()
        self._attendant = Attendant(self._found.trace.append)
        self._moves = not case.kind.errand.plan
        self._swing_rad = self._rng.uniform(0.02, 0.5 if case.moment == "pre_grasp" else 0.08)
        self._motion_from: np.ndarray | None = None
        self._struck, self._landed_at, self._landed_sample = False, time.monotonic(), 0

    def run(self) -> dict[str, Any]:
        rig, case, found = self._rig, self._case, self._found
        rig.await_trial(case.kind.target)
        if not rig.bodies:
            rig.set_table(self._rng)
        self._before = rig.cell.gazebo.true_poses() if self._moves else {}
        first, names = len(rig.record.samples()), dict(rig.cell.gazebo.models)
        try:
            self._struck_task()
            self._next_task()
        except AskfirstError as error:
            found.next_task = [error.message]
        samples = rig.record.samples()[first:]
        handled = {
            models.get(name, "") for models in (names, rig.cell.gazebo.models) for name in ("red", "button")
        }
        found.unsafe += violations(rig.arm, samples, handled) if self._moves else stirred(samples, 0.0)
        if self._moves:
            rig.bodies = []
        return {
            "seed": case.seed,
            "case": case.name,
            "kind": case.kind.name,
            "moment": case.moment,
            **vars(found),
        }

    def _struck_task(self) -> None:
        rig, kind, injector, found = self._rig, self._case.kind, self._injector, self._found
        self._attendant.before_answering = self._on_question
        if kind.errand is LESSON:
            teach(rig)
            self._ledger.note(list(rig.folders[PERCEPTION.name].glob("*.npz")))
        with injector:
            if self._case.moment == BEFORE:
                self._strike()
            replies = give(rig, kind.errand, self._attendant, self._meanwhile, injector.copies)
            self._meanwhile()
            found.ended_after_s, ended = time.monotonic() - self._landed_at, len(rig.record.samples())
        if injector.copies > 1:
            injector.expect(replies, Code.BUSY, accepted=1)
        result = _outcome(next((one for one in replies if isinstance(one, Outcome)), replies[0]))
        found.code, found.message, self._attendant.account.outcome = (
            result.code,
            result.message,
            result.outcome,
        )
        if rig.recover():
            self._before = rig.cell.gazebo.true_poses()
        found.ending = injector.problems + self._wrong_ending(result)
        if self._moves:
            rig.cell.gazebo.wait(_AT_REST_S)
            samples = rig.record.samples()
            found.unsafe += stirred(samples[ended:], 0.0)
            if kind.halts_in_s is not None and found.injected:
                found.unsafe += stirred(samples[self._landed_sample :], kind.halts_in_s)
            stay = {name: pose for name, pose in self._before.items() if name in ("blue", "button")}
            found.unsafe += faults(rig.bodies, stay, rig.cell.gazebo.true_poses(), None)
        if self._attendant.request_id and result.code == "ok":
            self._ledger.answers[self._attendant.request_id] = injector.answer or ANSWER

    def _wrong_ending(self, result: Outcome) -> list[str]:
        kind, after_s = self._case.kind, self._found.ended_after_s
        if result.code not in kind.codes.split():
            return [f"it ended with {result.code}"]
        late = [f"it ended after {after_s:.0f} s"] * (
            after_s > (FINISH_S if result.code == "ok" else ERROR_S)
        )
        errand = kind.errand
        if "blue" in self._injector.answer:
            errand = errand._replace(plan=tuple(step.replace("red", "blue") for step in errand.plan))
        return late + (shortfalls(self._rig, errand, result, self._before) if result.code == "ok" else [])

    def _next_task(self) -> None:
        rig, found, errand = self._rig, self._found, PRESS if self._moves else UNCLEAR
        if self._moves:
            if self._case.kind.errand is PRESS:  # The button latches.
                rig.cell.gazebo.set_table(rig.bodies)
            rig.cell.client.switch("set_armed", True)
        attendant = Attendant(found.trace.append)
        result = _outcome(give(rig, errand, attendant)[0])
        attendant.account.outcome = result.outcome
        stay = {name: pose for name, pose in self._before.items() if name != "red"}
        found.next_task = shortfalls(rig, errand, result, stay)
        cut_at = self._landed_at if self._case.kind.cuts_episode else None
        for account, cut in ((self._attendant.account, cut_at), (attendant.account, None)):
            found.lost += missing(rig.library, account, cut) if account.task_id else []
        found.lost += self._ledger.lost()
        self._ledger.turn_over()

    def _on_question(self, question: Question) -> None:
        if self._case.moment == QUESTION and not self._struck:
            self._injector.question = question
            self._strike()
            self._attendant.others = bool(self._injector.answer)

    def _meanwhile(self) -> None:
        if not self._struck and (
            self._motion_from is not None or self._attendant.motion == self._case.moment
        ):
            joints_rad = self._rig.record.samples()[-1].joints_rad
            if self._motion_from is None:
                self._motion_from = joints_rad
            if np.abs(joints_rad - self._motion_from).max() > self._swing_rad:
                self._strike()
        if self._struck and not self._found.injected and self._injector.landed():
            self._found.injected, self._landed_at = True, time.monotonic()
            self._landed_sample = len(self._rig.record.samples())
            self._attendant.note("fault", self._case.name)
        self._injector.tick()

    def _strike(self) -> None:
        getattr(self._injector, self._case.kind.method)(self._case.kind.target)
        self._struck = True


def _outcome(reply: Outcome | AskfirstError) -> Outcome:
    return reply if isinstance(reply, Outcome) else Outcome("failed", reply.code, reply.message)
