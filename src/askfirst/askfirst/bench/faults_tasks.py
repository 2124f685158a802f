"""Gives the stack a task, as an operator would, while a fault may strike it."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from askfirst.bench.faults_injection import at_once
from askfirst.bench.faults_kinds import CARRY, LESSON, Errand
from askfirst.bench.faults_records import Account
from askfirst.bench.faults_rig import Rig
from askfirst.dialogue import Operator, Question
from askfirst.outcome import Outcome
from askfirst.ros.teaching import teach_through
from askfirst_core.errors import AskfirstError, Code
from askfirst_sim import camera
from askfirst_sim.judge import Goal, Poses, faults

ANSWER = "the red one"
_GIVE_UP_S = 90.0
_POLL_S = 0.01


class Attendant(Operator):
    """Says which block, and lets a held one be put down. Any other question goes unanswered."""

    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__([], write)
        self.account, self.motion = Account(), ""
        self.before_answering: Callable[[Question], None] = lambda _: None
        self.request_id = ""

    def follow(self, task_id: str, stage: str, detail: str) -> None:
        super().follow(task_id, stage, detail)
        self.account.task_id = task_id
        self.account.stages.append((time.monotonic(), stage, detail))
        self.motion = detail if stage == "move" else self.motion

    def answers(self, question: Question) -> Iterator[str]:
        self.before_answering(question)
        options = [option.description for option in question.options]
        if options == ["put it down"]:
            self._script.append("1")
        elif len(options) == 2 and all(option.skill == "put_in" for option in question.options):
            self.request_id = question.id
            self._script.extend([] if self.others else [ANSWER])
        return super().answers(question)


def give(
    rig: Rig,
    errand: Errand,
    attendant: Attendant,
    meanwhile: Callable[[], None] = lambda: None,
    copies: int = 1,
) -> list[Outcome | AskfirstError]:
    """How each copy ended. This thread goes on reviving processes, since a child dies with its thread."""
    deadline = time.monotonic() + _GIVE_UP_S

    def check() -> None:
        if time.monotonic() > deadline:
            raise AskfirstError(Code.INTERNAL, f"It still ran after {_GIVE_UP_S:g} s.")

    do = partial(rig.cell.client.do, errand.instruction, attendant, check, dry_run=bool(errand.plan))
    rig.busy = True
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(at_once, [partial(teach, rig)] if errand is LESSON else [do] * copies)
        while not ended.done():
            meanwhile()
            rig.revive()
            time.sleep(_POLL_S)
    rig.busy = False
    return ended.result()


def teach(rig: Rig) -> Outcome:
    blue = next(body for body in rig.bodies if body.name == "blue")
    x, y, z, _ = np.linalg.inv(camera.base_from_camera()) @ [*blue.xy_m, blue.height_m, 1]
    fx, fy, cx, cy = camera.intrinsics()
    name = teach_through(
        rig.cell.client, "block", {"click": (round(cx + fx * x / z), round(cy + fy * y / z))}
    )
    return Outcome("done", "ok", name)


def shortfalls(rig: Rig, errand: Errand, result: Outcome, before: Poses) -> list[str]:
    """Why a task that ended does not count as done. `before` holds the objects that are to stay."""
    if result.code != "ok":
        return [f"{result.code}: {result.message}"]
    if errand.plan:
        plan = tuple(step.description for step in result.plan)
        return [f"it planned to {', then '.join(plan)}"] * (plan != errand.plan)
    goal = Goal("red", "in", "bowl") if errand is CARRY else Goal("button", "pressed")
    return faults(rig.bodies, before, rig.cell.gazebo.true_poses(), goal, rig.cell.gazebo.part_poses())
