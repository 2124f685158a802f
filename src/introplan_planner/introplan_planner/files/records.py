"""Situations and examples as JSON records, and back."""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from askfirst_core.config import Strict, unknown
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import MAX_THINGS
from askfirst_core.options import DIRECTIONS, NONE, USER
from askfirst_core.scene import Box, SceneObject, Vector
from askfirst_core.skills import Skill
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.files.text import OpenRecord, folded, split_names
from introplan_planner.situation import Situation, numbered_ids
from introplan_planner.targets import targets_of

MAX_STEPS = 10_000


def _names(value: Any) -> Any:
    try:
        return _at_most(split_names(value) if isinstance(value, str) else value or [], MAX_THINGS)
    except AskfirstError:
        raise ValueError(f"there are too many; the limit is {MAX_THINGS}") from None


def _at_most(value: Any, limit: int) -> Any:
    if isinstance(value, list) and len(value) > limit:
        raise ValueError(f"there are too many; the limit is {limit}")
    return value


_AS_LIST = BeforeValidator(_names)
_ONE_OR_MORE = BeforeValidator(
    lambda value: [value] if isinstance(value, dict) else _at_most(value, MAX_STEPS)
)
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class ObjectRecord(Strict):
    name: str
    id: str = ""
    center: Vector | None = None
    size: Vector = (0.04, 0.04, 0.04)
    yaw: float = 0.0
    hollow: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"name": data}


class StepRecord(Strict):
    skill: Text = ""
    object: Text = ""
    target: Text = ""
    tool: Text = ""

    def step(self, situation: Situation, skills: Mapping[str, Skill]) -> Step:
        skill = self.skill.lower().replace(" ", "_").replace("-", "_")
        if skill == NONE:
            return Step(NONE)
        if skill and skill not in skills:
            raise AskfirstError(Code.BAD_INPUT, f"{unknown('skill', self.skill, [*skills, NONE])}.")
        ids = [thing.id for thing in situation.things]
        targets = targets_of(skills[skill], ids) if skill else [*ids, USER, *DIRECTIONS]
        if self.target and targets == [""]:
            raise AskfirstError(Code.BAD_INPUT, f"The skill '{skill}' takes no target.")
        if self.tool and skill and not skills[skill].tool:
            raise AskfirstError(Code.BAD_INPUT, f"The skill '{skill}' takes no tool.")
        return Step(
            skill,
            _find(self.object, "object", ids, situation),
            _find(self.target or (USER if targets == [USER] else ""), "target", targets, situation),
            _find(self.tool, "tool", [*ids, ""], situation),
        )


class Record(OpenRecord):
    """One line of a batch, or with `valid` one example."""

    version: Literal[1] = 1
    id: Text = ""
    instruction: str
    objects: Annotated[tuple[ObjectRecord, ...], _AS_LIST]
    places: Annotated[tuple[str, ...], _AS_LIST] = ()
    valid: Annotated[tuple[StepRecord, ...] | None, _ONE_OR_MORE] = None
    intended: Annotated[tuple[StepRecord, ...], _ONE_OR_MORE] = ()
    task: Text = ""
    category: Text = ""

    def situation(self) -> Situation:
        ids = numbered_ids([item.name for item in self.objects])
        objects = [
            SceneObject(
                item.id or key, item.name, item.center and Box(item.center, item.size, item.yaw), item.hollow
            )
            for item, key in zip(self.objects, ids, strict=True)
        ]
        return Situation.of(self.instruction, objects, self.places)

    def example(self, skills: Mapping[str, Skill]) -> Example:
        if self.valid is None:
            raise AskfirstError(Code.BAD_INPUT, 'An example needs "valid": its right steps, or [] to refuse.')
        situation = self.situation()
        valid, intended = (
            tuple(dict.fromkeys(s.step(situation, skills) for s in steps))
            for steps in (self.valid, self.intended)
        )
        return Example(situation, valid or NOTHING, intended, task=self.task, category=self.category)


def to_record(example: Example) -> Record:
    def described(item: SceneObject) -> ObjectRecord:
        box = (
            {"center": item.box.center_m, "size": item.box.size_m, "yaw": item.box.yaw_rad}
            if item.box
            else {}
        )
        return ObjectRecord.model_validate({"id": item.id, "name": item.name, "hollow": item.hollow, **box})

    def steps(labels: tuple[Step, ...]) -> tuple[StepRecord, ...]:
        return tuple(
            StepRecord(skill=step.skill, object=step.object_id, target=step.target_id, tool=step.tool_id)
            for step in labels
        )

    situation = example.situation
    return Record(
        instruction=situation.instruction,
        objects=tuple(map(described, situation.objects)),
        places=situation.places,
        valid=steps(example.valid),
        intended=steps(example.intended),
        task=example.task,
        category=example.category,
    )


def _find(name: str, what: str, ids: list[str], situation: Situation) -> str:
    """The id that a label stands for. Letter case does not matter."""
    if name in ids:
        return name
    found = [key for key in ids if folded(name) in (folded(key), folded(situation.names[key]))]
    if len(found) == 1:
        return found[0]
    nearest = difflib.get_close_matches(name, ids, n=1)
    problem = "fits several things; use an id" if found else "is not among that example's objects and places"
    hint = f" (did you mean '{nearest[0]}'?)" if nearest and not found else ""
    raise AskfirstError(
        Code.BAD_INPUT, f"The {what} '{name}' {problem}{hint}." if name else f"A step has no {what}."
    )
