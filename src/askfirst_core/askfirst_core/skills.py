"""What the robot can do, read from config/skills.yaml."""

import re
from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator, model_validator

from askfirst_core.config import AS_KEYWORD, Strict, config_dir, load_yaml, unknown

Placement = Literal["in", "on", "beside", "left_of", "right_of", "delivery"]
Effect = Literal[Placement, "pushed", "swept", "pressed", "unplugged", "opened", "closed"]


Site = Literal[Placement, "aside", "back", "top", "lid", "handle_out", "handle_in"]
Height = Literal["above", "same"]
_SLOTS = ["{object}", "{target}", "{tool}"]


class Motion(Strict):
    """MOKA's representation of a skill; docs/skills.md explains each field."""

    hold: Annotated[Literal["nothing", "object", "tool", "handle"], AS_KEYWORD]
    target: Annotated[Site, AS_KEYWORD]
    pre_contact: Annotated[Height, AS_KEYWORD] = "above"
    post_contact: Annotated[Height, AS_KEYWORD] = "above"
    depth_m: float = Field(0.0, ge=-0.1, le=0.015)
    travel_m: float = Field(0.1, ge=0.03, le=0.5)

    @model_validator(mode="after")
    def _possible(self) -> "Motion":
        if (self.hold == "object") != (self.target in (*get_args(Placement), "aside")):
            raise ValueError(f"hold: {self.hold} does not go with target: {self.target}")
        return self


class Skill(Strict):
    phrase: str  # With {object}, and {target} and {tool} if it takes them.
    effect: Annotated[Effect, AS_KEYWORD]
    tool: str = ""  # An entry of things.yaml.
    motions: tuple[Motion, ...] = Field(min_length=1)  # The first that suits the object is used.

    @field_validator("phrase")
    @classmethod
    def _known_slots(cls, phrase: str) -> str:
        for slot in re.findall(r"{[^{}]*}|[{}]", phrase):
            if slot not in _SLOTS:
                raise ValueError(unknown("slot", slot, _SLOTS))
        if "{object}" not in phrase:
            raise ValueError("it needs the slot {object}")
        return phrase


class _SkillFile(Strict):
    version: Literal[1]
    skills: dict[Annotated[str, AS_KEYWORD], Skill]


def load_skills() -> dict[str, Skill]:
    return load_yaml(_SkillFile, config_dir() / "skills.yaml").skills
