"""Splits the question "is this option valid?" into three: is it a request, which object, and where to."""

from dataclasses import dataclass

import numpy as np

from askfirst_core.things import Things
from introplan_planner.local.matcher import LOOSE, NO, PLAUSIBLE, SURE, UNSURE, Matcher
from introplan_planner.local.reader import REFUSALS, REQUESTS, Phrase, Reading
from introplan_planner.local.referents import Referents
from introplan_planner.situation import Situation

REASONS = {
    "prohibition": "That tells me what not to do, so I will do nothing.",
    "question": "That asks for information, and I can only move things.",
    "statement": "That does not ask me to do anything.",
    "condition": "That depends on a condition or a time that I cannot check; tell me when to do it.",
    "several": "That takes several steps or objects; give me one at a time.",
    "relation": "I can put a thing in, on or beside another, but not place it like that.",
    "skill": "I have no skill for that; I can put things in, on or beside others, or bring them to you.",
    "foreign": "I do not understand that; I know only English.",
    "cancel": "That calls the task off, so I will do nothing.",
}


@dataclass(frozen=True)
class Factors:
    """Rows are the scene's things; columns are those things and then the user."""

    request: np.ndarray
    objects: np.ndarray
    targets: np.ndarray  # Given the row's object.
    placements: list[str]  # For each column.
    reason: str


def factorise(reading: Reading, situation: Situation, matcher: Matcher) -> Factors:
    scene = Referents(matcher, situation.things)
    intent = max(REQUESTS, key=reading.intents.__getitem__)
    asked = sum(reading.intents[name] for name in REQUESTS)
    # A shaky reading of the verb or of a word's role is still a request, but one to confirm.
    request = min(asked, 0.6 + 0.4 * reading.clarity * reading.intents[intent] / max(asked, 1e-9))
    if intent == "fragment" or reading.hedged or not reading.object.words:
        request = min(request, UNSURE.score)

    is_object = np.arange(len(situation.things)) < len(situation.objects)
    movable = is_object & ~scene.having("fixed")
    objects = scene.scores(reading.object, movable)
    several = scene.means_several(reading.object, objects)
    if intent == "heat" and not (objects > PLAUSIBLE).any() and _is_food(reading.object, matcher.things):
        objects = UNSURE.score * (movable & scene.having("cookware"))  # The food may be in one of them.

    seen_hollow = np.array([thing.hollow for thing in situation.things], bool)
    hollow, flat = seen_hollow | scene.having("hollow"), scene.having("flat topped")
    unknown = [
        thing.box is None and not p.known for thing, p in zip(situation.things, scene.profiles, strict=True)
    ]
    natural = np.where(flat & ~seen_hollow, "on", np.where(hollow | ~is_object, "in", "beside"))
    placements = [intent] * len(natural) if intent in ("in", "on", "beside") else natural.tolist()
    holds = hollow | flat | ~is_object | np.array(unknown, bool) if intent in ("in", "dispose") else True

    targets = np.full((len(objects), len(objects) + 1), NO.score)
    if intent in ("bring", "fragment") and not reading.target:
        targets[:, -1] = SURE.score
    elif intent == "dispose":
        targets[:, :-1] = _sorted_waste(reading.target, objects, scene, matcher.things)
    else:
        ceiling = SURE.score if reading.target and intent not in ("bring", "fragment") else UNSURE.score
        targets[:, :-1] = np.minimum(scene.scores(reading.target, holds), ceiling)
    np.fill_diagonal(targets, 0)

    if several and asked > PLAUSIBLE:
        request, reason = NO.score, REASONS["several"]
    elif asked <= PLAUSIBLE:
        reason = REASONS[max(REFUSALS, key=reading.intents.__getitem__)]
    elif not (objects > PLAUSIBLE).any():
        reason = _missing(reading.object, scene, situation, "cannot be moved")
    elif intent == "dispose" and not reading.target:
        reason = "I see no bin to throw it in."
    else:
        alone = (targets[:, :-1] > PLAUSIBLE).any()
        reason = _missing(
            reading.target,
            scene,
            situation,
            "is the thing to be moved" if alone or holds is True else "cannot hold it",
        )
    return Factors(np.full(len(objects), request), objects, targets, [*placements, "delivery"], reason)


def _sorted_waste(named: Phrase, objects: np.ndarray, scene: Referents, things: Things) -> np.ndarray:
    """Scores of bins for each object, by the sorting rules of things.yaml."""
    streams = [rule.into for rule in things.sorting]
    kinds = scene.having("waste bin") if scene.having("waste bin").any() else scene.having("bin")
    bins = scene.scores(named) if named else LOOSE.score * kinds
    proper = np.ones((len(objects), len(objects)), bool)
    for row, profile in zip(proper, scene.profiles, strict=True):
        wanted = (rule.into for rule in things.sorting if not rule.what or rule.what in profile.facts)
        present = next((stream for stream in wanted if scene.having(stream).any()), None)
        row[:] = scene.having(present) if present else ~scene.having(*streams)
    if named and not (proper & np.outer(objects > PLAUSIBLE, bins > PLAUSIBLE)).any():
        return np.tile(bins, (len(objects), 1))  # The user's word overrides the rules.
    return np.where(proper, bins, NO.score)


def _is_food(phrase: Phrase, things: Things) -> bool:
    return "consumable" in things.profile(" ".join(phrase.words)).facts


def _missing(phrase: Phrase, scene: Referents, situation: Situation, obstacle: str) -> str:
    scores = scene.scores(phrase)
    if phrase and (scores > PLAUSIBLE).any():
        return f"The {situation.things[int(scores.argmax())].name} {obstacle}."
    said = " ".join(
        [
            *phrase.words,
            *phrase.landmark,
            *phrase.hint,
            *(("but not", *phrase.excluded) if phrase.excluded else ()),
        ]
    )
    return f'I see nothing that fits "{said}".' if said else "I see nothing to do that with."
