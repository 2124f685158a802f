"""Plans, what they are made from, and the seam between the loop and a step planner."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from plan_act_executor.steps.table import Table

MAX_STEPS = 40
MISSED = "I may have missed part of what you said."


@dataclass(frozen=True)
class Want:
    """One condition that an instruction sets."""

    step: Option
    stage: int = 0  # Those of one stage may be met in any order, and before any of the next.
    spares: tuple[str, ...] = ()  # Objects that would do as well.


@dataclass(frozen=True)
class Goal:
    wants: tuple[Want, ...]
    unfinished: bool = False  # The rest is about things in a container that is still closed.
    doubt: str = ""


@dataclass(frozen=True)
class Plan:
    steps: tuple[Option, ...]
    reasoning: str = ""  # What the planner has learned, for its next call and for the operator.
    unfinished: bool = False  # The rest can be planned only after these steps, which uncover something.
    doubt: str = ""  # Why the operator must confirm it.

    def __post_init__(self) -> None:
        if len(self.steps) > MAX_STEPS:
            raise AskfirstError(
                Code.REFUSED, f"That takes {len(self.steps)} steps and the limit is {MAX_STEPS}; split it up."
            )

    def __str__(self) -> str:
        return ", then ".join(step.description for step in self.steps) or "do nothing"


@dataclass
class Progress:
    """What a task has come to so far."""

    start: Table  # Each object where it was first seen, which is what the instruction speaks of.
    now: Table
    done: list[Option] = field(default_factory=list)  # Verified, and not seen undone since.
    failed: list[Option] = field(default_factory=list)
    tries: Counter[str] = field(default_factory=Counter)  # Failures of each object since the operator spoke.
    unaccounted: set[str] = field(default_factory=set)  # Let go at a target, and then seen nowhere.
    waived: set[str] = field(default_factory=set)  # Objects that the operator said to go on without.
    notes: list[str] = field(default_factory=list)  # Surprises and answers, in words.


class Unreadable(AskfirstError):
    """The step planner can make nothing of the instruction."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.REFUSED, message)


class NotSeen(AskfirstError):
    """The instruction names something that no object in view is called."""

    def __init__(self, message: str, phrases: list[str]) -> None:
        super().__init__(Code.REFUSED, message)
        self.phrases = phrases


class StepPlanner(Protocol):
    """Lives for one task, and remembers the operator's answers."""

    def plan(self, progress: Progress) -> Plan:
        """The steps that remain, verified."""

    def act(self, step: Option, progress: Progress) -> Option:
        """What to do for the next step of the plan, in the scene as it is now."""
