"""The embedded step planner: readings from the tagger, bound to objects, expanded, and verified backwards."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.words import split_words
from plan_act_executor.steps.binding import Binder
from plan_act_executor.steps.clauses import Reading, read
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.expansion import expand, outstanding
from plan_act_executor.steps.plans import MISSED, Goal, NotSeen, Plan, Progress, Unreadable, Want
from plan_act_executor.steps.selection import Candidate, Verification, leaders, settle
from plan_act_executor.steps.table import Knowledge
from plan_act_executor.steps.tagger import Tagger
from plan_act_executor.steps.verification import unmet, unrecovered
from plan_act_executor.task import Decision

_SAMPLES = 12
_SURE = 0.5  # Of the samples must agree, or the operator confirms the plan.


def readings(instruction: str, tagger: Tagger, known: Knowledge) -> Counter[Reading]:
    """How many samples gave each. The likeliest is listed first."""
    found: Counter[Reading] = Counter()
    for tagging in tagger.sample(split_words(instruction) or ["."], _SAMPLES):
        reading = read(tagging, known.things)
        found[next((one for one in found if one.clauses == reading.clauses), reading)] += 1
    return found


class EmbeddedStepPlanner:
    def __init__(
        self,
        instruction: str,
        readings: Counter[Reading],
        decisions: Decisions,
        method: Verification = "both",
    ) -> None:
        """With no readings, the instruction is taken as one step."""
        self._instruction, self._readings, self._decisions = instruction, readings, decisions
        self._method = method
        self._reading: Reading | None = None  # Settled by the first plan, as is `_single`.
        self._single: Goal | None = None

    def plan(self, progress: Progress) -> Plan:
        if not (self._reading or self._single):
            return self._first(progress)
        goal = self.goal(progress)
        return self._verified(self._expanded(goal, progress), goal, progress)

    def act(self, step: Option, progress: Progress) -> Option:
        return step

    def passes(self, steps: Sequence[Option], progress: Progress) -> bool:
        """Whether another planner's steps do what this one reads in the instruction, and no more."""
        try:
            own = self.plan(progress)
        except (Unreadable, NotSeen):
            return False
        wants = outstanding(self.goal(progress).wants, progress)
        faults = (check(steps, wants, progress.now) for check in (unmet, unrecovered))
        return not (own.doubt or any(faults))

    def goal(self, progress: Progress) -> Goal:
        """The conditions that the instruction sets. Objects that have come into view since count too."""
        if self._single:
            return self._single
        assert self._reading
        return self._bind(self._reading, progress)

    def _first(self, progress: Progress) -> Plan:
        whole = self._decisions.consult(self._instruction, progress.start.objects.values())
        likeliest = next(iter(self._readings), Reading(()))
        one_step = whole.verdict != "refuse"
        if _is_for_us(likeliest, whole, progress):
            try:
                return self._choose(likeliest, progress)
            except (Unreadable, NotSeen) as error:
                several = sum(len(clause.objects) for clause in likeliest.clauses) > 1
                if not one_step or (several and isinstance(error, NotSeen)):
                    raise
        step = self._decisions.decide(self._instruction, progress.start)
        # In "push the drawer shut", the last word is no second step.
        resultative = progress.start.known.skills[step.skill].effect in ("opened", "closed")
        clauses = [
            one for one in likeliest.clauses if one.objects or not (resultative and len(one.before) == 1)
        ]
        doubted = len(clauses) > 1 and whole.verdict == "act"
        self._single = Goal((Want(step),), doubt=MISSED * doubted)
        return self.plan(progress)

    def _choose(self, likeliest: Reading, progress: Progress) -> Plan:
        goals = {likeliest: self._bind(likeliest, progress)}
        self._decisions.may_ask = False
        for reading in self._readings:
            if reading not in goals and reading.clauses:
                with contextlib.suppress(
                    AskfirstError
                ):  # A reading that fits nothing in view supports no plan.
                    goals[reading] = self._bind(reading, progress)
        self._decisions.may_ask = True
        plans = {reading: self._expanded(goal, progress) for reading, goal in goals.items()}

        def share(supporting: list[Reading]) -> float:
            return sum(self._readings[reading] for reading in supporting) / self._readings.total()

        candidates = [
            Candidate(
                plan,
                share([other for other in plans if plans[other].steps == plan.steps]),
                share([other for other in goals if not unmet(plan.steps, goals[other].wants, progress.now)]),
                share(
                    [
                        other
                        for other in goals
                        if not unrecovered(plan.steps, goals[other].wants, progress.now)
                    ]
                ),
            )
            for plan in plans.values()
        ]
        tied = leaders(candidates, self._method, progress.now)
        best = settle(tied, self._decisions)
        self._reading = next(reading for reading, plan in plans.items() if plan is best.plan)
        plan = self._verified(best.plan, goals[self._reading], progress)
        if len(tied) > 1:
            return replace(plan, doubt="")
        return (
            plan
            if plan.doubt or best.score(self._method) >= _SURE
            else replace(plan, doubt="I am not sure that I have understood.")
        )

    def _bind(self, reading: Reading, progress: Progress) -> Goal:
        # One that may have arrived unseen keeps its place in a count, or there would be one too many.
        troubled = {step.object_id for step in progress.failed} - progress.unaccounted
        return Binder(progress.start, self._decisions, troubled).bind(reading)

    def _expanded(self, goal: Goal, progress: Progress) -> Plan:
        steps = expand(outstanding(goal.wants, progress), progress)
        return Plan(steps, "".join(progress.notes[-1:]), goal.unfinished, goal.doubt)

    def _verified(self, plan: Plan, goal: Goal, progress: Progress) -> Plan:
        if fault := unmet(plan.steps, outstanding(goal.wants, progress), progress.now):
            raise AskfirstError(Code.REFUSED, f"I found no plan that works. {fault}")
        return plan


def _is_for_us(reading: Reading, whole: Decision, progress: Progress) -> bool:
    """Whether it is more than the conformal planner can decide as one step."""
    if reading.simple:
        return whole.verdict == "refuse" and any(
            one.out or one.source or one.action == "stack" for one in reading.clauses
        )
    (clause, *others), names = (
        reading.clauses,
        [progress.start.objects[one.object_id].name for one in whole.offered],
    )
    if others or len(clause.objects) != 1 or not clause.objects[0].core:
        return True
    # In "the scissors", the plural is only in the name.
    phrase = clause.objects[0]
    one_name = replace(clause, objects=(replace(phrase, plural=False),)).simple and not phrase.count
    last = phrase.core[-1]
    return not (one_name and names and last.endswith("s") and all(name.endswith(last) for name in names))
