"""Readings of an instruction."""

from dataclasses import dataclass

NONE = "none"  # The skill of "none of these".
USER = "user"  # The target of bringing something.


@dataclass(frozen=True)
class Option:
    skill: str
    object_id: str = ""
    target_id: str = ""  # An object's id, a place, or USER.
    description: str = ""
    score: float = 0.0
    in_set: bool = False
