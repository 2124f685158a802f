"""The kinds of fault: what each strikes and when, and how it may end."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from askfirst.stack import BRIDGE, EXECUTOR, GAZEBO, PERCEPTION, PLANNER, RECORDER, WATCHDOG


class Errand(NamedTuple):
    instruction: str
    plan: tuple[str, ...] = ()  # For a dry run: what it must come to.


_STOW, _PRESS = "put the red block in the green bowl", "press the yellow button"
CARRY, PRESS = Errand(_STOW), Errand(_PRESS)
UNCLEAR = Errand("put the block in the bowl", (_STOW,))
TWO_STEPS = Errand(f"{_STOW}, then {_PRESS}", (_STOW, _PRESS))  # Only this goes to the model.
LESSON = Errand("")

BEFORE, QUESTION = "before", "question"
# A motion's name is a moment too. The first comes most often, since a held object doubles a case's time.
MOVING = ("pre_grasp", "lift", "pre_grasp", "grasp", "pre_contact", "pre_grasp", "target", "grasp")
_ANY_TIME = (BEFORE, *MOVING[:5])
_BRAKING_S = 1.0
_STALE_S = 3.0 + _BRAKING_S  # The executor's limit for a simulated camera.
_FRAME_S = 0.7 + _BRAKING_S


@dataclass(frozen=True)
class Kind:
    name: str
    count: int
    method: str  # Of the injector.
    target: str
    codes: str  # That it may end in; "ok" if it may be ridden out.
    moments: tuple[str, ...] = MOVING
    errand: Errand = CARRY
    halts_in_s: float | None = None  # On the simulator's clock. None: the arm may go on.

    @property
    def cuts_episode(self) -> bool:
        return self.method.startswith("kill") and self.target in (RECORDER.name, EXECUTOR.name)


def _relayed(name: str, count: int, codes: str, halts_in_s: float | None, moments: tuple = _ANY_TIME) -> Kind:
    return Kind(name, count, "relay", name, codes, moments, halts_in_s=halts_in_s)


def _of_model(name: str, count: int, codes: str = "model_error") -> Kind:
    return Kind(f"model_{name}", count, "spoil_model", name, codes, (BEFORE,), TWO_STEPS)


KINDS = (
    Kind("kill_executor", 4, "kill", EXECUTOR.name, "unavailable", halts_in_s=_BRAKING_S),
    Kind("kill_perception", 3, "kill", PERCEPTION.name, "unavailable"),
    Kind("kill_planner", 3, "kill", PLANNER.name, "ok"),
    Kind("kill_watchdog", 4, "kill", WATCHDOG.name, "disarmed"),
    Kind("kill_bridge", 4, "kill", BRIDGE.name, "ok arm_fault unanswered"),
    Kind("kill_simulator", 4, "kill", GAZEBO, "arm_fault", halts_in_s=_BRAKING_S),
    Kind("freeze_executor", 5, "freeze", EXECUTOR.name, "arm_fault", halts_in_s=_BRAKING_S),
    _relayed("stop_frames", 5, "no_frame unanswered", _STALE_S),
    _relayed("repeat_frame", 5, "no_frame unanswered", _STALE_S),
    _relayed("delay_frames", 6, "no_frame unanswered", _FRAME_S),
    _relayed("lose_transform", 8, "no_transform bad_frame", _FRAME_S),
    _relayed("jump_clock", 8, "arm_fault unanswered", _BRAKING_S, MOVING),
    _relayed("stop_joint_states", 3, "arm_fault", None, MOVING),
    _relayed("abort_controller", 6, "arm_fault", _BRAKING_S, MOVING),
    Kind("fill_disk", 6, "fill_disk", "", "ok", _ANY_TIME),
    Kind("kill_saving_episode", 4, "kill_saving", RECORDER.name, "ok", (BEFORE, "pre_contact"), PRESS),
    Kind(
        "kill_saving_grasp", 3, "kill_saving", EXECUTOR.name, "unavailable", ("grasp", "target"), CARRY, 0.5
    ),
    Kind(
        "kill_saving_question", 4, "kill_saving", PLANNER.name, "ok unavailable", (BEFORE, QUESTION), UNCLEAR
    ),
    Kind("kill_saving_lesson", 3, "kill_saving", PERCEPTION.name, "unavailable", (BEFORE,), LESSON, 0.0),
    Kind("goals_in_motion", 4, "intrude", "", "ok", MOVING[1:5]),
    Kind("goals_at_once", 22, "crowd", "", "ok", (BEFORE,), UNCLEAR),
    Kind("answers_at_once", 22, "answer_at_once", "", "ok", (QUESTION,), UNCLEAR),
    _of_model("hang", 8),
    _of_model("drip", 6),
    _of_model("rate_limit", 16),
    _of_model("garbage", 26),
    _of_model("babble", 12, "model_error unanswered refused"),
)


class Case(NamedTuple):
    seed: int
    kind: Kind
    number: int  # Within its kind.

    @property
    def name(self) -> str:
        return f"{self.kind.name}-{self.number}"

    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, *self.name.encode()])

    @property
    def moment(self) -> str:
        first = np.random.default_rng([self.seed, *self.kind.name.encode()]).integers(len(self.kind.moments))
        return self.kind.moments[(first + self.number) % len(self.kind.moments)]


def schedule(seed: int) -> list[Case]:
    """Each kind is spread evenly over the run, so that any part of it is a fair sample."""
    cases = [Case(seed, kind, number) for kind in KINDS for number in range(kind.count)]
    return sorted(cases, key=lambda case: (case.number + case.rng().random()) / case.kind.count)
