"""The state of the table, on which a plan can be played without moving anything."""

import copy
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import get_args

from askfirst_core.options import USER, Option
from askfirst_core.relations import rests_on
from askfirst_core.robot import DEFAULT_ROBOT, RobotProfile, load_robot
from askfirst_core.scene import SceneObject
from askfirst_core.skills import Placement, Skill, load_skills
from askfirst_core.things import Things, load_things
from plan_act_executor.effects import holds

PLACEMENTS = get_args(Placement)
LASTING = (*PLACEMENTS, "opened", "closed")  # The effects that a later look can still show.


@dataclass(frozen=True)
class Knowledge:
    robot: RobotProfile
    skills: dict[str, Skill]
    things: Things

    @classmethod
    def load(cls, robot: str = DEFAULT_ROBOT) -> "Knowledge":
        return cls(load_robot(robot), load_skills(), load_things())

    def effect(self, step: Option) -> str:
        return self.skills[step.skill].effect

    def facts(self, item: SceneObject) -> frozenset[str]:
        return self.things.profile(item.name).facts


def key(step: Option) -> tuple[str, str, str]:
    """What makes two steps the same."""
    return step.skill, step.object_id, step.target_id


class Table:
    def __init__(
        self, known: Knowledge, objects: Iterable[SceneObject], missing: Collection[str] = ()
    ) -> None:
        """`missing` are those of the objects that are no longer where they were last seen."""
        self.known, self.objects = known, {item.id: item for item in objects}
        self.present = [item for item in self.objects.values() if item.id not in missing]
        self.closed = {item.id for item in self.present if self.openable(item.id) and not item.hollow}
        self._under = {
            item.id: {below.id for below in self.present if rests_on(item, below)} for item in self.present
        }
        self._played: dict[str, Option] = {}  # The last step that moved each object.

    def copy(self) -> "Table":
        twin = copy.copy(self)
        twin.closed, twin._under, twin._played = set(self.closed), dict(self._under), dict(self._played)
        return twin

    def openable(self, name: str) -> bool:
        return "openable" in self.known.facts(self.objects[name])

    def container(self, name: str) -> bool:
        return name in self.objects and (self.objects[name].hollow or self.openable(name))

    def loose(self, name: str) -> bool:
        """Whether "everything" takes it in: it is neither fixed nor a container too wide to lift."""
        item = self.objects[name]
        wide = bool(item.box and min(item.box.size_m[:2]) > self.known.robot.gripper.max_width_m)
        return not ("fixed" in self.known.facts(item) or (wide and self.container(name)))

    def under(self, name: str) -> list[str]:
        """What it stands on or in."""
        return sorted(self._under.get(name, ()))

    def load(self, name: str) -> list[str]:
        """What stands on it or in it, and on those in turn."""
        direct = [other for other, below in self._under.items() if name in below]
        return list(dict.fromkeys([*direct, *(top for one in direct for top in self.load(one))]))

    def step(self, effect: str, name: str, target: str = "") -> Option:
        skills = self.known.skills
        return self.described(Option(next(s for s in skills if skills[s].effect == effect), name, target))

    def described(self, step: Option) -> Option:
        names = {name: f"the {item.name}" for name, item in self.objects.items()} | {USER: "you"}
        slots = {"object": step.object_id, "target": step.target_id, "tool": step.tool_id}
        text = self.known.skills[step.skill].phrase.format(**{k: names.get(v, v) for k, v in slots.items()})
        return replace(step, description=" ".join(text.split()))

    def holds(self, step: Option) -> bool:
        effect = self.known.effect(step)
        if effect in ("opened", "closed") and self.openable(step.object_id):
            return (step.object_id in self.closed) == (effect == "closed")
        if effect not in PLACEMENTS:
            return False
        if last := self._played.get(step.object_id):
            return key(last) == key(step) or (
                effect in ("in", "on") and step.target_id in self._under[last.object_id]
            )
        seen = step.target_id not in self._played
        return seen and holds(self.known.skills[step.skill], step, self.present, self.known.robot)

    def shut_away(self, step: Option) -> list[str]:
        """The closed containers that the step must reach into."""
        inside = [step.target_id] if self.known.effect(step) == "in" else []
        around = [one for one in self.under(step.object_id) if self._inside(step.object_id, one)]
        return [name for name in (*around, *inside) if name in self.closed]

    def in_the_way(self, step: Option) -> list[str]:
        """What stands on the things that the step needs clear, topmost first. Contents are left be."""
        needed = [
            step.object_id,
            step.tool_id,
            *([step.target_id] if self.known.effect(step) == "on" else []),
        ]
        covering = [
            top
            for name in needed
            if name in self.objects and not (name == step.target_id and self.roomy(name))
            for top in self.load(name)
            if top != step.object_id and not self._inside(top, name)
        ]
        return sorted(dict.fromkeys(covering), key=lambda name: len(self.load(name)))

    def roomy(self, name: str) -> bool:
        """Whether its top has room for several things."""
        box = self.objects[name].box
        return self.container(name) or not box or min(box.size_m[:2]) > self.known.robot.gripper.max_width_m

    def obstacle(self, step: Option) -> str:
        """Why the step cannot be done now, or "" if it can."""
        buried = step.target_id in self.load(step.object_id) and not self.in_the_way(step)
        if step.object_id == step.target_id or buried:
            return f"it cannot {step.description}"
        if (
            self.known.effect(step) == "in"
            and step.target_id in self.objects
            and not self.container(step.target_id)
        ):
            return f"the {self.objects[step.target_id].name} has no opening"
        for names, state in ((self.shut_away(step), "closed"), (self.in_the_way(step), "in the way")):
            if names:
                return f"the {self.objects[names[0]].name} is {state}"
        return ""

    def play(self, step: Option) -> None:
        effect, name = self.known.effect(step), step.object_id
        if effect in ("opened", "closed"):
            (self.closed.add if effect == "closed" else self.closed.discard)(name)
        elif effect != "pressed":
            resting = effect in ("in", "on") and step.target_id not in (name, *self.load(name))
            self._under[name] = {step.target_id} if resting else set()
            self._played[name] = step

    def _inside(self, name: str, below: str) -> bool:
        if (last := self._played.get(name)) and last.target_id == below and self.openable(below):
            return self.known.effect(last) == "in"
        return self.objects[below].hollow
