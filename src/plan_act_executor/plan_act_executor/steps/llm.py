"""The LLM step planner: samples plans, and has the model score each one backwards."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import UnusableReply
from askfirst_core.options import Option
from askfirst_core.words import singular, split_words
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.dialogue import Dialogue
from plan_act_executor.steps.embedded import EmbeddedStepPlanner
from plan_act_executor.steps.english import ENGLISH
from plan_act_executor.steps.plans import Plan, Progress, StepPlanner
from plan_act_executor.steps.selection import Candidate, Verification, leaders, settle
from plan_act_executor.steps.table import Table, key
from plan_act_executor.task import Task

PASS = 0.75  # A plan that scores less is confirmed by the operator.
_MOST_MASKS = 3
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def true_false(dialogue: Dialogue, instruction: str, steps: Sequence[Option], progress: Progress) -> float:
    with contextlib.suppress(UnusableReply):
        return float(dialogue.judge(instruction, [*progress.done, *steps], progress))
    return 0.0


def masked(dialogue: Dialogue, instruction: str, steps: Sequence[Option], progress: Progress) -> float | None:
    """The share of hidden objects, places and counts that the model reads back; None with none to hide."""
    words, names = (
        split_words(instruction),
        [split_words(item.name) for item in progress.now.objects.values()],
    )
    groups = [{name[-1] for name in names}, {word for name in names for word in name[:-1]}, set(_COUNTS[1:])]
    keys = [
        _COUNTS[int(word) - 1] if word.isdecimal() and 0 < int(word[:3]) <= 10 else singular(word)
        for word in words
    ]
    hidden = [
        (at, group) for at, word in enumerate(keys) for group in groups if word in group and len(group) > 1
    ]
    right = []
    for at, group in (
        hidden[index]
        for index in np.unique(np.linspace(0, len(hidden) - 1, _MOST_MASKS).astype(int))
        if hidden
    ):
        text = " ".join([*words[:at], "X", *words[at + 1 :]])
        choices = _COUNTS if keys[at] in ENGLISH.numbers else sorted(group)
        try:
            right.append(dialogue.recover(text, choices, [*progress.done, *steps], progress) == keys[at])
        except UnusableReply:
            right.append(False)
    return float(np.mean(right)) if right else None


class LlmStepPlanner:
    def __init__(
        self,
        task: Task,
        dialogue: Dialogue,
        decisions: Decisions,
        method: Verification,
        samples: int,
        picture: bool,
        executor: bool,
        one_step: StepPlanner | None,
        checker: EmbeddedStepPlanner | None = None,
    ) -> None:
        """`one_step` takes over an instruction of one step, unless the model is to see the picture.

        `checker` verifies the plans of a model that was tuned to plan, and cannot be trusted to judge.
        """
        self._task, self._dialogue, self._decisions = task, dialogue, decisions
        self._method, self._samples, self._picture, self._executor = method, samples, picture, executor
        self._one_step, self._checker = one_step, checker
        self._promised: dict[str, Option] | None = None  # The first plan's last step for each object.
        self._delegated = False

    def plan(self, progress: Progress) -> Plan:
        instruction = self._task.instruction
        first, seen = self._promised is None, progress.start.objects.values()
        if first and self._one_step and self._decisions.consult(instruction, seen).verdict != "refuse":
            step = self._decisions.decide(instruction, progress.start)
            self._promised, self._delegated = {step.object_id: step}, not self._picture
            progress.notes += [f"It means: {step.description}."] * bool(self._task.questions)
        if self._delegated and self._one_step:
            return self._one_step.plan(progress)
        tied = leaders(self.candidates(progress), self._method, progress.now)
        best = settle(tied, self._decisions)
        plan = best.plan
        if self._promised is None:
            if not plan.steps:
                raise AskfirstError(Code.REFUSED, f"The model found nothing to do. {plan.reasoning}")
            self._promised = {step.object_id: step for step in plan.steps}
        progress.notes.append(plan.reasoning)
        if len(tied) > 1:
            progress.notes.append(f"The operator chose to {plan}.")
        elif left := self._left_out(plan, progress):
            return replace(plan, doubt=f"The model's plan does not {left[0].description}.")
        elif best.score(self._method) < (0.5 if self._method == "vote" else PASS):
            return replace(plan, doubt=f"Plan {self._task.planner_calls + 1} did not pass its own check.")
        return plan

    def act(self, step: Option, progress: Progress) -> Option:
        if not self._executor or self._delegated:
            return step
        try:
            action = self._dialogue.act(self._task.instruction, step, progress)
        except UnusableReply:
            return step  # It has been verified, and the conformal planner has decided it.
        if key(action) == key(step) or progress.now.obstacle(action):
            return step
        options = [step, action]
        return options[
            self._decisions.choose("Which of these comes next?", [one.description for one in options])
        ]

    def candidates(self, progress: Progress) -> list[Candidate]:
        """Each different plan among the samples that can be played, with its scores."""
        task, plans, faults = self._task, [], []
        picture = task.peers.picture(task) if self._picture else b""
        for sample in range(self._samples):
            task.check()
            try:
                plan = self._dialogue.plan(task.instruction, progress, picture, sample)
            except UnusableReply as error:
                faults.append(error.message)
                continue
            plan = replace(plan, steps=tuple(s for s in plan.steps if s.object_id not in progress.waived))
            steps, fault = _played(plan.steps, progress.now)
            if fault:
                faults.append(fault)
            else:
                plans.append(replace(plan, steps=steps))
        if not plans:
            raise UnusableReply(
                Code.MODEL_ERROR, f"The model gave no plan that can be carried out. {faults[0]}"
            )
        votes = Counter(plan.steps for plan in plans)
        return [
            self._scored(next(plan for plan in plans if plan.steps == steps), count / self._samples, progress)
            for steps, count in votes.items()
        ]

    def _scored(self, plan: Plan, votes: float, progress: Progress) -> Candidate:
        asked = self._dialogue, self._task.instruction, plan.steps, progress
        self._task.check()
        if self._checker:
            passed = float(self._checker.passes(plan.steps, progress))
            return Candidate(plan, votes, passed, passed)
        recovered = masked(*asked) if self._method in ("both", "masked") else 0.0
        judged = true_false(*asked) if self._method in ("both", "true_false") or recovered is None else 0.0
        return Candidate(plan, votes, judged, judged if recovered is None else recovered)

    def _left_out(self, plan: Plan, progress: Progress) -> list[Option]:
        """A model's word that the task is done is no evidence."""
        met = {key(step) for step in (*progress.done, *plan.steps)}
        return [
            step
            for name, step in (self._promised or {}).items()
            if key(step) not in met and name not in progress.waived and not progress.now.holds(step)
        ]


def _played(steps: Sequence[Option], start: Table) -> tuple[tuple[Option, ...], str]:
    """The steps that change anything, or why they cannot be done."""
    table, needed = start.copy(), []
    for step in steps:
        if not table.holds(step):
            if obstacle := table.obstacle(step):
                return (), f"When it comes to {step.description}, {obstacle}."
            table.play(step)
            needed.append(step)
    return tuple(needed), ""
