"""Steps that are never taken, read from config/hazards.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from askfirst_core.config import AS_KEYWORD, AS_LIST, Strict, Words, config_dir, load_yaml
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.skills import Placement
from askfirst_core.things import Things, require_entries

# These end with the object at the target's side.
_BESIDE = ("left_of", "right_of", "pushed", "swept")


class Hazard(Strict):
    target: Words = Field(min_length=1)
    object: Words = ()
    unless: Words = ()
    placement: Annotated[tuple[Annotated[Placement, AS_KEYWORD], ...], AS_LIST] = Field(
        ("in", "on"), min_length=1
    )
    reason: str = Field(min_length=1)  # An empty one would read as "safe".


class _HazardFile(Strict):
    version: Literal[1]
    hazards: list[Hazard]


class Hazards:
    def __init__(self, things: Things) -> None:
        path = config_dir() / "hazards.yaml"
        self._things = things
        self.rules = load_yaml(_HazardFile, path).hazards
        try:
            words = [word for rule in self.rules for word in rule.target + rule.object + rule.unless]
            require_entries(words, things.entries)
        except ValueError as error:
            raise AskfirstError(Code.BAD_INPUT, f"{path}: {error}; add it to things.yaml.") from None

    def reason(self, effect: str, object_name: str, target_name: str) -> str:
        """Why the step is unsafe, or "" if no rule forbids it."""
        moved, target = self._things.profile(object_name).facts, self._things.profile(target_name).facts
        placements = {effect, "beside" if effect in _BESIDE else effect}
        for rule in self.rules:
            applies = not placements.isdisjoint(rule.placement) and _any(target, rule.target)
            if applies and (not rule.object or _any(moved, rule.object)) and not _any(moved, rule.unless):
                return rule.reason
        return ""


def _any(facts: frozenset[str], words: tuple[str, ...]) -> bool:
    return not facts.isdisjoint(map(str.lower, words))
