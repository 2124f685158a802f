"""An instruction with the scene it was given in, and what a scorer makes of the two."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import MAX_INSTRUCTION_CHARS, MAX_NAME_CHARS, MAX_THINGS
from askfirst_core.options import USER, Option
from askfirst_core.scene import SceneObject
from askfirst_uncertainty.asking.model import Model
from askfirst_uncertainty.estimates import Sentence
from introplan_planner.targets import ENDS


@dataclass(frozen=True)
class Situation:
    instruction: str
    objects: tuple[SceneObject, ...]
    places: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_text("instruction", self.instruction, MAX_INSTRUCTION_CHARS)
        if (count := len(self.objects) + len(self.places)) > MAX_THINGS:
            raise AskfirstError(
                Code.BAD_INPUT, f"There are {count} objects and places; the limit is {MAX_THINGS}."
            )
        for thing in self.things:
            require_text("name of an object or place", thing.name, MAX_NAME_CHARS)
            require_text("id of an object", thing.id, MAX_NAME_CHARS + 10)
            if (
                thing.box
                and not np.isfinite([*thing.box.center_m, *thing.box.size_m, thing.box.yaw_rad]).all()
            ):
                raise AskfirstError(
                    Code.BAD_INPUT, f"The position or size of '{thing.id}' is not a finite number."
                )
        name, uses = Counter([USER, *(thing.id for thing in self.things)]).most_common(1)[0]
        if uses > 1:
            raise AskfirstError(
                Code.BAD_INPUT, f"'{name}' stands for two things; give each its own id or name."
            )

    @cached_property
    def things(self) -> tuple[SceneObject, ...]:
        """The objects, then the places. A place is its own id."""
        return self.objects + tuple(SceneObject(place, place) for place in self.places)

    @cached_property
    def names(self) -> dict[str, str]:
        return {end: end for end in ENDS} | {thing.id: thing.name for thing in self.things}

    @classmethod
    def of(cls, instruction: str, objects: Sequence[SceneObject], places: Sequence[str]) -> "Situation":
        """Without places that are listed twice, or that are targets anyway."""
        taken = {USER, *(item.id for item in objects)}
        return cls(
            instruction, tuple(objects), tuple(place for place in dict.fromkeys(places) if place not in taken)
        )

    @classmethod
    def from_names(cls, instruction: str, objects: Sequence[str], places: Sequence[str] = ()) -> "Situation":
        return cls.of(instruction, list(map(SceneObject, numbered_ids(objects), objects)), places)


def numbered_ids(names: Sequence[str]) -> list[str]:
    """Each name is its own id, numbered from the second use on."""
    seen: Counter[str] = Counter()
    ids = []
    for name in names:
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return ids


def require_text(what: str, text: str, limit: int) -> None:
    if not text.strip():
        raise AskfirstError(Code.BAD_INPUT, f"The {what} is empty.")
    require_short(what, text, limit)
    if any("\ud800" <= letter <= "\udfff" for letter in text):  # Python's stand-ins for undecodable bytes.
        raise AskfirstError(Code.BAD_INPUT, f"The {what} is not UTF-8 text; check the terminal's encoding.")


def require_short(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise AskfirstError(Code.BAD_INPUT, f"The {what} has {len(text)} characters; the limit is {limit}.")


@dataclass(frozen=True)
class Scored:
    options: list[Option]  # One of them is "none of these". Scores need not sum to 1.
    reason: str = ""  # Why no option may be right.
    doubt: str = ""  # If set, why the scores cannot be trusted to act on.
    sentence: Sentence | None = None
    unmatched: tuple[str, ...] = ()  # What the instruction names, and no name in the scene clearly fits.
    any_will_do: bool = False  # The instruction leaves the choice of object to the robot.
    model: Callable[[Sequence[Option]], Model] | None = None  # To ask again, about the options in this order.


class Scorer(Protocol):
    name: str
    fingerprint: str  # Changes with anything that changes the scores: model, prompts, knowledge.
    least_confidence: float  # It never acts alone below this, whatever a calibration allows.

    def score(self, situation: Situation) -> Scored: ...
