"""What the LLM step planner says to its model, and the replies that it expects."""

import base64
import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import jinja2
import yaml

from askfirst_core.model_client import Messages
from askfirst_core.options import DIRECTIONS, USER, Option
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.table import Knowledge, Table
from plan_act_executor.steps.tagger import DATA

_PROMPTS = DATA / "prompts"
_STATES = {"delivery": "with you", "left_of": "left of", "right_of": "right of", "opened": "open"}


class Prompts:
    def __init__(self, known: Knowledge, tuned: bool) -> None:
        """A `tuned` model has learned the rules and the form, so it is shown neither."""
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_PROMPTS),
            trim_blocks=True,
            keep_trailing_newline=True,
            undefined=jinja2.StrictUndefined,
        )
        self._templates.filters["quoted"] = json.dumps
        self._system = self._templates.get_template("system.j2").render(skills=known.skills, tuned=tuned)
        self._examples = yaml.safe_load((_PROMPTS / "examples.yaml").read_text(encoding="utf-8"))
        self._tuned = tuned

    def messages(self, stage: str, progress: Progress, picture: bytes = b"", **given: str) -> Messages:
        question, turns = self._templates.get_template(f"{stage}.j2"), list[tuple[str, Any]]()
        turns.append(("system", self._system))
        for case in [] if self._tuned else self._examples["cases"][stage]:
            scene = self._examples["scene"]
            turns.append(
                ("user", question.render(scene=scene, done=[], notes=[], tuned=False, **case["given"]))
            )
            turns.append(("assistant", _compact(case["reply"])))
        # A check is of the whole task, so what is done is part of its conclusion instead.
        done = [step.description for step in progress.done if stage in ("plan", "act")]
        notes = list(filter(None, progress.notes))[-8:]
        text = question.render(scene=_scene(progress.now), done=done, notes=notes, tuned=self._tuned, **given)
        image = {
            "type": "image_url",
            "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}"},
        }
        turns.append(("user", [image, {"type": "text", "text": text}] if picture else text))
        return [{"role": role, "content": content} for role, content in turns]


def plan_reply(steps: Sequence[Option], table: Table) -> str:
    """What a tuned model says to give this plan. Sentences take a quarter of the tokens that fields do."""
    said = {name: f"the {label}" for name, label in labels(table).items()}
    sentences = [
        table.known.skills[step.skill].phrase.format(
            object=said[step.object_id],
            target=said.get(step.target_id, step.target_id),
            tool=said.get(step.tool_id),
        )
        for step in steps
    ]
    return _compact({"steps": sentences})


def step_fields(sentence: str, table: Table) -> dict[str, str] | None:
    """The skill and the labels in one of those sentences."""
    label = "|".join(map(re.escape, labels(table).values()))
    slots = {slot: f"the (?P<{slot}>{label})" for slot in ("object", "tool")}
    slots["target"] = f"(?:the )?(?P<target>{label}|{'|'.join(DIRECTIONS)})"
    for name, skill in table.known.skills.items():
        pattern = re.sub(r"\\\{(\w+)\\\}", lambda slot: slots[slot[1]], re.escape(skill.phrase))
        if found := re.fullmatch(pattern, sentence):
            return {"skill": name, "target": "", "tool": ""} | found.groupdict()
    return None


def conclusion(steps: Sequence[Option], table: Table) -> str:
    """The steps' expected effects, as statements."""
    names, sentences = labels(table), []
    for number, step in enumerate(steps):
        effect = table.known.effect(step)
        where = (
            f"the {names[step.target_id]}" if step.target_id in names else step.target_id.replace(USER, "")
        )
        state = f"{_STATES.get(effect, effect)} {where}".strip()
        sentences.append(f"{'Then' if number else 'First'} the {names[step.object_id]} is {state}.")
    return " ".join(sentences) or "Nothing moves."


def labels(table: Table) -> dict[str, str]:
    uses = Counter(item.name for item in table.objects.values())
    return {
        name: one.name if uses[one.name] == 1 else f"{one.name} {name}" for name, one in table.objects.items()
    }


def _scene(table: Table) -> list[str]:
    names, lines = labels(table), []
    for item in sorted(table.present, key=lambda item: item.name.split()[-1]):  # Those of a kind together.
        states = [
            f"{'in' if table.container(below) else 'on'} the {names[below]}" for below in table.under(item.id)
        ]
        if table.openable(item.id):
            states.append("closed" if item.id in table.closed else "open")
        if item.box and names[item.id] != item.name:
            states.append("{:.2f} m ahead, {:.2f} m to the left".format(*item.box.center_m))
        lines.append(f"{names[item.id]} ({', '.join(states)})" if states else names[item.id])
    return lines


def _compact(reply: Any) -> str:
    return json.dumps(reply, separators=(",", ":"))
