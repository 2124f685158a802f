"""Writes a plan backwards from what a successful run did."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from askfirst_core.options import Option
from plan_act_executor.steps.table import PLACEMENTS, Table


@dataclass
class Attempt:
    """One try at a step."""

    step: Option
    started_s: float = 0.0
    actions: list[tuple[str, float]] = field(default_factory=list)  # Each motion's phase and starting time.
    worked: bool = False


def needed(attempts: Sequence[Attempt], start: Table) -> list[Attempt]:
    """From the last try to the first, those that the end rests on: no failure, and nothing done over."""
    kept: list[Attempt] = []
    for at in reversed(range(len(attempts))):
        attempt, step = attempts[at], attempts[at].step
        redone = start.known.effect(step) in PLACEMENTS and any(
            one.step.object_id == step.object_id for one in kept
        )
        earlier = [one.step for one in attempts[:at] if one.worked]
        if attempt.worked and not (redone and playable([*earlier, *(one.step for one in kept)], start)):
            kept.insert(0, attempt)
    return kept


def playable(steps: Sequence[Option], start: Table) -> bool:
    table = start.copy()
    for step in steps:
        if step.object_id not in table.objects or table.obstacle(step):
            return False
        table.play(step)
    return True
