"""What the robot was told, what it made of that, and what the operator turned out to mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.situation import Situation

_CORRECTED_WITHIN_S = 120.0
SLOTS = ("object_id", "target_id", "tool_id")
_DECLINED = ("refused", "cancelled")


@dataclass(frozen=True)
class Use:
    at: float  # Unix time.
    situation: Situation
    outcome: str  # As execute_instruction's.
    offered: tuple[Step, ...] = ()  # In the planner's question, if it asked one.
    step: Step | None = None  # What was then done, if that was one step.
    answered: bool = False  # Whether the operator chose it.
    audit: bool = False
    whole: bool = True  # False for one sentence of a longer task.

    @property
    def told(self) -> bool:
        """Whether the step is the operator's answer or correction, and not the robot's own reading."""
        return bool(self.step) and (self.answered or self.outcome != "done")

    @property
    def example(self) -> Example | None:
        """What is declined counts against every option, which errs on the safe side."""
        steps = (self.step,) if self.step else NOTHING
        return Example(self.situation, steps, steps) if self.step or self.outcome in _DECLINED else None


def with_corrections(uses: Sequence[Use]) -> Iterator[Use]:
    """What is declined, and at once followed by one step on the same table, is taken to have meant that."""
    for use, then in zip_longest(uses, uses[1:]):
        soon = then and then.at - use.at < _CORRECTED_WITHIN_S
        if use.outcome in _DECLINED and soon and then.whole and (step := _on_table_of(use, then)):
            use = replace(use, step=step)
        yield use


def _on_table_of(use: Use, then: Use) -> Step | None:
    """The later step in the earlier use's ids. A twin is known by its id, which lasts while it stays put."""
    before, after = use.situation.names, then.situation.names
    if not then.step or sorted(before.values()) != sorted(after.values()):
        return None
    parts = []
    for later in (getattr(then.step, slot) for slot in SLOTS):
        alike = [key for key, name in before.items() if name == after[later]]
        if len(alike) > 1 and later not in alike:
            return None
        parts.append(later if later in alike else alike[0])
    return Step(then.step.skill, *parts)
