"""Reads out of an episode what the operator has taught by answering."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from askfirst_core.episodes.reading import Episode
from askfirst_core.options import NONE
from askfirst_core.pictures import from_jpeg
from askfirst_core.ros.conversions import object_from_msg, option_from_msg, seconds, transform_from_msg
from askfirst_core.ros.images import depth_from_msg
from askfirst_core.scene import SceneObject
from askfirst_learning.use.uses import SLOTS, Use
from introplan_planner.examples import Step
from introplan_planner.situation import Situation
from moka_affordance.frames import Frame, Intrinsics


@dataclass(frozen=True)
class Naming:
    """The operator pointed an object out."""

    name: str
    item: SceneObject
    frame: Frame


def situation_of(decision: Any) -> Situation:
    return Situation.of(decision.instruction, list(map(object_from_msg, decision.objects)), decision.places)


def uses_in(episode: Episode) -> list[Use]:
    """A task of one step is one use. Of a longer one, each sentence that took a question is."""
    summary, decisions, tasks = episode.summary, _all(episode, "PredictionSet"), _all(episode, "TaskState")
    first = next((one for one in decisions if one.instruction == summary.instruction), None)
    if not first:
        return []
    answers = {one.request_id: one for one in _all(episode, "HelpResult") if one.state == "chosen"}
    at, steps, worked = summary.started_at, tasks[-1].steps, summary.outcome in ("done", "planned")
    outcome = "done" if worked else summary.outcome
    if len(steps) > 1:
        asked = [(one, answers[one.request_id]) for one in decisions if one.request_id in answers and worked]
        return [
            Use(at, situation_of(one), outcome, _offered(one), _step(to.option), True, whole=False)
            for one, to in asked
        ]
    situation, step = situation_of(first), _step(steps[0]) if steps and worked else None
    if step and not all(getattr(step, slot) in situation.names for slot in SLOTS):
        return []  # Its object has moved since the first look.
    answered = any(one.option.object_id or len(one.click) for one in answers.values())
    return [Use(at, situation, outcome, _offered(first), step, answered and worked, first.audit)]


def namings_in(episode: Episode) -> Iterator[Naming]:
    """After an answer to "Which one is the gizmo?", the next look shows that object by that name."""
    if episode.summary.outcome not in ("done", "planned"):
        return
    before, answered = {}, False
    for event in list(episode.events("Scene", "HelpRequestArray", "HelpResult")):
        message = event.message
        if event.kind == "HelpRequestArray" and message.requests:
            before = {item.id: item.name for item in message.requests[-1].objects}
        elif event.kind == "HelpResult":
            answered = message.state == "chosen" and not message.option.skill
        elif event.kind == "Scene" and answered:
            renamed = [one for one in message.objects if before.get(one.id, one.name) != one.name]
            if len(renamed) == 1 and (frame := frame_of(episode, message)):
                yield Naming(renamed[0].name, object_from_msg(renamed[0]), frame)
                answered = False


def frame_of(episode: Episode, scene: Any) -> Frame | None:
    """None if the cap on disk use left it out."""
    stamp_s = seconds(scene.header.stamp)
    picture, depth = (
        next(
            (one.message for one in episode.events(kind) if seconds(one.message.header.stamp) == stamp_s),
            None,
        )
        for kind in ("CompressedImage", "Image")
    )
    if not (picture and depth):
        return None
    color = from_jpeg(picture.data.tobytes())
    pose = transform_from_msg(scene.base_from_camera)
    return Frame(color, depth_from_msg(depth), Intrinsics(*scene.intrinsics.tolist()), pose)


def _all(episode: Episode, kind: str) -> list[Any]:
    return [event.message for event in episode.events(kind)]


def _step(option: Any) -> Step:
    return Step.of(option_from_msg(option))


def _offered(decision: Any) -> tuple[Step, ...]:
    options = decision.options if decision.decision == "ask" else []
    return tuple(_step(one) for one in options if one.in_set and one.skill != NONE)
