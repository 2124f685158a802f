"""New tasks with their plans. The embedded step planner is the teacher, and drops what it cannot verify."""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.words import split_words
from askfirst_learning.desk import Desk
from askfirst_learning.plans.seeds import Instructions
from askfirst_sim.long_tasks import Group, LongTask
from askfirst_sim.scenes import Body
from askfirst_sim.tables import as_seen, table_for
from introplan_planner.planner import Planner
from plan_act_executor.steps.clauses import Clause, Reading
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.embedded import EmbeddedStepPlanner, readings
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.table import PLACEMENTS, Knowledge, Table
from plan_act_executor.steps.tagger import Tagger
from plan_act_executor.task import Task

KINDS: dict[str, Callable[[Clause, Reading], object]] = {
    "single": lambda _, reading: reading.simple,
    "sequence": lambda _, reading: len(reading.clauses) > 1,
    "all": lambda clause, _: any(one.plural and not one.count for one in clause.objects),
    "count": lambda clause, _: any(one.count > 1 for one in clause.objects),
    "exception": lambda clause, _: clause.exceptions,
    "matching": lambda clause, _: clause.matching,
    "stack": lambda clause, _: clause.action == "stack",
    "source": lambda clause, _: clause.source,
    "pronoun": lambda clause, _: any(one.pronoun for one in (*clause.objects, *clause.targets)),
    "rest": lambda clause, _: any(one.other for one in (*clause.objects, *clause.targets)),
    "verb": lambda clause, _: clause.action == "verb",
}
_MOST_STEPS = 8
_MOST_DROPPED = 3000  # In a row.


@dataclass(frozen=True)
class Errand:
    instruction: str
    table: Table
    steps: tuple[Option, ...]
    kinds: frozenset[str] = frozenset()  # What makes it hard, for sorting failures.
    bodies: Sequence[Body] = ()

    def for_gazebo(self) -> LongTask | None:
        """None unless the judge can tell from true poses that it was done. A count leaves a choice."""
        last = {step.object_id: step for step in self.steps}
        effects = {name: self.table.known.effect(step) for name, step in last.items()}
        if "count" in self.kinds or not set(effects.values()) <= {"in", "on", "beside"}:
            return None
        groups = [Group((name,), effects[name], step.target_id, 1) for name, step in last.items()]  # type: ignore[arg-type]
        return LongTask("errand", list(self.bodies), self.instruction, groups)


class Errands:
    def __init__(self, known: Knowledge, planner: Planner, seeds: Sequence[str] = ()) -> None:
        self.known, self._planner, self._seeds = known, planner, seeds
        self._tagger = Tagger(known.things)
        self.dropped = 0

    def stream(self, name: str, wanted: Callable[[frozenset[str]], float] = lambda _: 1) -> Iterator[Errand]:
        """The same for the same name. `wanted` is the chance of trying an instruction of these kinds."""
        rng = random.Random(name)
        instructions, layouts = (
            Instructions(self.known.things, self._seeds, rng),
            np.random.default_rng(rng.getrandbits(64)),
        )
        while True:
            for _ in range(_MOST_DROPPED):
                if errand := self._feasible(instructions.new(), layouts, wanted):
                    yield errand
                    break
                self.dropped += 1
            else:
                raise AskfirstError(
                    Code.REFUSED, f"None of {_MOST_DROPPED} new instructions could be planned."
                )

    def _feasible(
        self, instruction: str, rng: np.random.Generator, wanted: Callable[[frozenset[str]], float]
    ) -> Errand | None:
        read = readings(instruction, self._tagger, self.known)
        reading, words = next(iter(read)), split_words(instruction)
        if len(read) > 2 or not reading.clauses or rng.random() > wanted(kinds := _kinds(reading)):
            return None
        sources = [word for clause in reading.clauses if clause.source for word in clause.source.core]
        with contextlib.suppress(AskfirstError):
            bodies = table_for(words, sources, "matching" in kinds, rng)
            table = Table(self.known, map(as_seen, bodies))
            decisions = Decisions(Task(instruction, Desk(self._planner, []), lambda *_: None, lambda: None))
            plan = EmbeddedStepPlanner(instruction, read, decisions).plan(Progress(table, table))
            if _sensible(plan.steps, table) and not (plan.doubt or plan.unfinished):
                return Errand(instruction, table, plan.steps, kinds, bodies)
        return None


def _sensible(steps: Sequence[Option], table: Table) -> bool:
    """Each thing moves once and can be lifted, and nothing is balanced on a ball or a rim."""
    placed = [step for step in steps if table.known.effect(step) in PLACEMENTS]
    bases = {step.target_id for step in placed if table.known.effect(step) == "on"}
    return (
        0 < len(steps) <= _MOST_STEPS
        and len({step.object_id for step in placed}) == len(placed)
        and all(table.loose(step.object_id) for step in placed)
        and not any(table.container(name) or name.endswith("ball") for name in bases)
    )


def _kinds(reading: Reading) -> frozenset[str]:
    return frozenset(
        kind for kind, test in KINDS.items() if any(test(one, reading) for one in reading.clauses)
    )
