"""Plan-and-Act: plan the steps, do one, look, and plan again if the scene is not as expected."""

from collections.abc import Callable
from typing import Protocol

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.scene import SceneObject
from plan_act_executor import recovery
from plan_act_executor.sightings import Sightings
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.plans import MAX_STEPS, NotSeen, Plan, Progress, StepPlanner
from plan_act_executor.steps.table import LASTING, Knowledge
from plan_act_executor.task import Task

_MAX_PHRASES = 8


class Body(Protocol):
    def get_ready(self, task: Task) -> None:
        """Leaves the hand empty and the arm out of the camera's way."""

    def perform(self, task: Task, step: Option, failed: list[Affordance]) -> list[SceneObject]: ...


class Run:
    """One task, from its first look to its last."""

    def __init__(
        self, task: Task, known: Knowledge, body: Body, planner: Callable[[Task, Decisions], StepPlanner]
    ) -> None:
        self._task, self._known, self._body = task, known, body
        self._decisions = Decisions(task)
        self._planner = planner(task, self._decisions)
        self._failed_ways: list[Affordance] = []
        self._confirmed: set[str] = set()
        self._taken_over = False

    def run(self) -> str:
        """Returns only when the camera has confirmed every step, and says what it showed."""
        task = self._task
        if not task.dry_run:
            self._body.get_ready(task)
        plan = self._first_plan()
        task.plan = list(plan.steps)
        if task.dry_run:
            return f"I would {plan}{', then look again' * plan.unfinished}."
        surprised = False
        while surprised or task.ahead or self._unfinished:
            try:
                surprised = self._advance(surprised)
            except AskfirstError as error:
                if error.code is not Code.TAKEN_OVER:
                    raise
                surprised = self._taken_over = True
        return self._evidence()

    def _advance(self, surprised: bool) -> bool:
        """Plans if it must, and tries a step. Returns whether anything was a surprise."""
        task = self._task
        if self._taken_over:
            self._hand_over()
        if surprised or not task.ahead or (task.replanning == "every_action" and self._acted):
            if task.replanning in ("none", "static") and task.attempts:
                raise AskfirstError(
                    Code.NOT_VERIFIED, f"{' '.join(self._progress.notes[-2:])} Replanning is off.".strip()
                )
            self._plan()
            if not task.ahead and self._unfinished:
                raise AskfirstError(
                    Code.OBJECT_LOST, "I still cannot see what the rest of the task is about."
                )
        if self._decisions.answered and self._recheck():
            return True
        return bool(task.ahead) and (self._act() or (task.replanning == "every_action" and not task.ahead))

    def _recheck(self) -> bool:
        """Looks again, as the operator may have taken a while. Returns whether anything has changed."""
        task, answered = self._task, dict.fromkeys(self._decisions.answered)
        self._decisions.answered = []
        changes = self._observe(None, None)
        for step in answered:
            moved = [
                changes[name] for name in (step.object_id, step.target_id, step.tool_id) if name in changes
            ]
            if moved and self._sightings.perceived(step):  # One that is gone fails its step, which asks.
                question = f"{' '.join(moved)} Shall I still {step.description}?"
                task.peers.confirm(task, question, step, list(self._progress.now.objects.values()))
                self._decisions.answered.append(step)
        return bool(changes)

    def _hand_over(self) -> None:
        """Waits while the operator has the arm, then sees what they have done."""
        task, progress, step = self._task, self._progress, self._task.current
        task.report("taken_over", "The operator has the arm.")
        task.lend_arm(task)
        task.report("resumed", "The arm was handed back.")
        self._body.get_ready(task)
        self._observe(None, None)
        if step and (
            progress.now.holds(step)
            if self._known.effect(step) in LASTING
            else task.choose(f"Did you {step.description}?", ["it is done", "try again"]) == 0
        ):
            self._finish(step)
        self._taken_over = False

    def _first_plan(self) -> Plan:
        task, phrases = self._task, list[str]()
        while True:
            seen = task.peers.look(task, phrases=phrases)
            self._sightings = Sightings(self._known, seen)
            self._progress = Progress(self._sightings.start, self._sightings.now)
            task.report("look", ", ".join(item.name for item in seen) or "nothing on the table")
            if not phrases and (phrases := list(self._decisions.consult(task.instruction, seen).unmatched)):
                continue
            try:
                return self._plan()
            except NotSeen as error:
                sought = [phrase for phrase in error.phrases if phrase not in phrases]
                if not sought or len(phrases) >= _MAX_PHRASES:
                    raise
                phrases += sought

    def _plan(self) -> Plan:
        task, progress = self._task, self._progress
        task.check()
        asked, chosen = task.questions, len(self._decisions.answered)
        plan = self._planner.plan(progress)
        task.planner_calls += 1
        self._acted = False
        # All of them now, so that a hazard in the last keeps the first from starting.
        for step in plan.steps:
            self._decisions.approve(step, progress.now)
        task.current, task.failing = None, False
        task.ahead, self._unfinished = list(plan.steps), plan.unfinished
        if task.planner_calls > 1:
            task.report("replan", f"{plan.reasoning} Now: {plan}".strip())
        elif len(plan.steps) > 1 or task.dry_run or plan.reasoning:
            task.report("steps", f"{plan.reasoning} {plan}".strip())
        if plan.doubt and plan.doubt not in self._confirmed:
            task.choose(f"{plan.doubt} Shall I {plan}?"[:1500], ["go ahead"])
            self._confirmed.add(plan.doubt)
        if task.questions > asked and len(self._decisions.answered) == chosen:  # About the plan as a whole.
            self._decisions.answered += plan.steps
        return plan

    def _act(self) -> bool:
        """Tries the next step. Returns whether anything was a surprise."""
        task, progress = self._task, self._progress
        if task.attempts >= 3 * MAX_STEPS:
            raise AskfirstError(
                Code.NOT_VERIFIED, f"The task is not done after {task.attempts} tries; check the table."
            )
        task.attempts += 1
        self._acted = True
        task.current = step = self._planner.act(task.ahead.pop(0), progress)
        self._decisions.approve(step, progress.now)
        if len(task.steps) > 1:
            task.report("step", f"{len(task.done) + 1} of {len(task.steps)}: {step.description}")
        try:
            if not (perceived := self._sightings.perceived(step)):
                raise AskfirstError(Code.OBJECT_LOST, "One of its objects is out of view.")
            seen = self._body.perform(task, perceived, self._failed_ways)
        except AskfirstError as error:
            if error.code not in recovery.TRIES or task.replanning in ("none", "static"):
                raise
            task.failing = True
            task.report("verify", error.message)
            self._body.get_ready(task)
            self._observe(None, None)
            if not progress.now.holds(step):
                if error.code is Code.NOT_VERIFIED and not self._sightings.perceived(step):
                    progress.unaccounted.add(step.object_id)
                asked = task.questions
                recovery.note_failure(task, progress, step, error, bool(task.ahead or task.done))
                if task.questions > asked:
                    self._observe(None, None)
                return True
            surprised = True  # It got there after all, though not as expected.
        else:
            surprised = bool(self._observe(seen, step))
        self._finish(step)
        return surprised or bool(task.ahead and progress.now.obstacle(task.ahead[0]))

    def _finish(self, step: Option) -> None:
        self._progress.done.append(step)
        self._task.done.append(step)
        self._task.current, self._task.failing = None, False

    def _observe(self, seen: list[SceneObject] | None, done: Option | None) -> dict[str, str]:
        """Takes in a look, or takes one. Returns the changes that matter and that `done` does not explain."""
        task, progress = self._task, self._progress
        seen = task.peers.look(task, skip_names=True) if seen is None else seen
        if self._sightings.needs_names(seen, done):
            seen = task.peers.look(task)
        changes = self._sightings.update(seen, done)
        progress.start, progress.now = self._sightings.start, self._sightings.now
        progress.notes += changes.values()
        if changes:
            task.report("look", " ".join(changes.values()))
        for step in recovery.undone(progress, set(changes) - {done.object_id if done else ""}, progress.now):
            recovery.forget(progress, step)
            if task.replanning not in ("none", "static"):
                spoilt = AskfirstError(Code.NOT_VERIFIED, "It was there, but did not stay.")
                recovery.note_failure(task, progress, step, spoilt, more=True)
        if task.replanning in ("none", "static") and task.attempts and len(progress.done) == len(task.done):
            return {}  # A fixed plan goes on for as long as it can.
        return changes

    def _evidence(self) -> str:
        objects, done = self._progress.now.objects, self._task.done
        left = ", ".join(f"the {objects[name].name}" for name in sorted(self._progress.waived))
        if left and not done:
            raise AskfirstError(Code.CANCELLED, f"Nothing was done, since you said to go on without {left}.")
        if len(done) == 1 and self._known.effect(done[0]) == "pressed":
            shown = f"The fingers pressed the {objects[done[0].object_id].name} in."
        elif len(done) == 1:
            shown = f"The camera shows the {objects[done[0].object_id].name} in place."
        else:
            shown = (
                f"All {len(done)} steps were done and checked."
                if done
                else "The camera shows that it is already so."
            )
        return f"{shown} As you said, I went on without {left}." if left else shown
