"""IntroPlan's text format, of its Mobile and Safe Mobile Manipulation data."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import USER
from askfirst_core.things import Things
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.files.text import at, split_names
from introplan_planner.situation import Situation

SIGNATURE = re.compile(r"^\s*user intent \(object\)\s*:", re.IGNORECASE | re.MULTILINE)

# The records take their office kitchen for granted.
_PLACES = ["top drawer", "bottom drawer", "landfill bin", "recycling bin", "compost bin"]
_HEATERS = ["microwave", "portable induction cooktop"]
_NEEDED = ("scene", "task", "user intent (object)", "user intent (location)", "scene objects")


def introplan_examples(text: str, path: Path, things: Things) -> Iterator[Example]:
    records: list[tuple[int, dict[str, str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        key, colon, value = line.partition(":")
        key = " ".join(key.lower().split())
        if colon and (key == "scene" or (records and key in records[-1][1])):
            records.append((number, {}))
        if colon and records:
            records[-1][1][key] = value.strip()
    for number, fields in records:
        with at(f"{path}, record at line {number}"):
            if missing := [key for key in _NEEDED if key not in fields]:
                raise AskfirstError(Code.BAD_INPUT, f"It has no '{missing[0].capitalize()}:' line.")
            yield _example(fields, things)


def _example(fields: dict[str, str], things: Things) -> Example:
    objects = split_names(fields["scene objects"])
    in_scene = [re.sub(r"^(and )?(an? )?", "", name) for name in split_names(fields["scene"])]
    fixtures = [name for name in in_scene if "fixed" in things.profile(name).facts]
    fixtures = [
        name for name in fixtures if all(things.profile(name).noun != things.profile(o).noun for o in objects)
    ]
    heated = any("heater" in things.profile(name).facts for name in objects + fixtures)
    situation = Situation.from_names(
        fields["task"], objects, _PLACES + fixtures + ([] if heated else _HEATERS)
    )

    def steps(objects_key: str, targets_key: str) -> tuple[Step, ...]:
        pairs = product(_resolve(fields[objects_key], situation), _resolve(fields[targets_key], situation))
        return tuple(Step("", moved, target) for moved, target in pairs if moved != target)

    intended = steps("user intent (object)", "user intent (location)")
    possible = {"possible objects", "possible locations"} <= fields.keys()
    valid = steps("possible objects", "possible locations") if possible else intended
    category = fields.get("task category", "").lower()
    if category == "serious_unsafe_task":
        valid = NOTHING
    everything = product((item.id for item in situation.objects), {step.target_id for step in intended})
    unsafe = tuple(
        step for pair in everything if (step := Step("", *pair)) not in valid and "unsafe" in category
    )
    return Example(
        situation, valid or NOTHING, () if valid == NOTHING else intended, unsafe, category=category
    )


def _resolve(labels: str, situation: Situation) -> list[str]:
    """Labels shorten names: "compost" is the compost bin. One that names nothing stays, and is never met."""
    ids = []
    for label in split_names(labels):
        words = set(label.lower().split())
        same = [thing.id for thing in situation.things if thing.name.lower() == label.lower()]
        longer = [thing.id for thing in situation.things if words <= set(thing.name.lower().split())]
        ids += [USER] if label.lower() == "pick-up" else same or longer or [label]
    return list(dict.fromkeys(ids))
