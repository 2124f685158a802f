"""Reads an operator's free-text answer against the options that were offered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from askfirst_core.limits import MAX_INSTRUCTION_CHARS
from askfirst_core.options import DIRECTIONS, Option
from askfirst_core.skills import Placement, Skill
from introplan_planner.english import ENGLISH, POSITION
from introplan_planner.local.matcher import PLAUSIBLE
from introplan_planner.local.reader import HANDLING, REQUESTS, Phrase, Reading
from introplan_planner.local.referents import Referents
from introplan_planner.local.scorer import Language
from introplan_planner.questions import Wording
from introplan_planner.replies import agrees, number_in, numbered, plain, rejected, worded_like
from introplan_planner.situation import Situation, require_text

_CLEAR = 0.85
_EFFECTS = {name: name for name in get_args(Placement)} | {"bring": "delivery"} | HANDLING


class AnswerReader:
    def __init__(self, language: Language, skills: dict[str, Skill]) -> None:
        self._language = language
        self._skills = skills

    def narrow(self, text: str, options: Sequence[Option], situation: Situation) -> list[Option]:
        """The options that the answer leaves: none if it calls the task off. Never a guess."""
        require_text("answer", text, MAX_INSTRUCTION_CHARS)
        wording, said = Wording(situation, self._skills), plain(text)
        if exact := [option for option in options if said and plain(option.description) == said]:
            return exact
        if said in ENGLISH.declining:
            return []
        kept = _quoted(said, options, wording.labels)
        if not kept and (number := number_in(text, len(options))) is not None:
            return [numbered(number, options)]
        if (options and said in ENGLISH.indifferent) or (len(options) == 1 and agrees(text)):
            return [options[0]]
        kept = kept or worded_like(text, [option for option in options if not wording.is_step(option)])
        if not kept:
            reading = self._read(text, options, situation)
            if reading.intents["cancel"] > _CLEAR:
                return []
            about = [option for option in options if option.object_id in wording.labels]
            kept = self._described(reading, about, situation) if about else []
        if not kept:
            raise rejected("That matches none of the options", options)
        if len(kept) == len(options) > 1:
            raise rejected("That does not tell the options apart", options)
        return kept

    def _read(self, text: str, options: Sequence[Option], situation: Situation) -> Reading:
        reading = self._language.read(
            f"the {plain(text)} one" if plain(text) in POSITION else text, situation
        )
        if reading.intent not in HANDLING and any(option.target_id in DIRECTIONS for option in options):
            # Alone, "to the left" would describe a thing. After a verb it is a direction.
            pushing = self._language.read(f"push {text}", situation)
            if pushing.intents["push"] > _CLEAR and pushing.heading:
                return replace(pushing, intents=dict.fromkeys(pushing.intents, 0.0) | {"fragment": 1.0})
        return reading

    def _described(self, reading: Reading, options: Sequence[Option], situation: Situation) -> list[Option]:
        asks = sum(reading.intents[name] for name in REQUESTS) > PLAUSIBLE and not reading.hedged
        if not (asks and (reading.object or reading.target or reading.tool or reading.heading)):
            return []
        scene = Referents(self._language.matcher, situation.things)
        ids = [thing.id for thing in situation.things]

        def fitting(phrase: Phrase, slot: list[str]) -> np.ndarray:
            if not phrase:
                return np.ones(len(options), bool)
            # Alone, "orange" may be the fruit or the colour.
            for attempt in (phrase, replace(phrase, words=(*phrase.words, "one"))):
                scores = scene.scores(attempt, np.isin(ids, slot))
                if scores.max() > _CLEAR:
                    return np.isin(slot, np.array(ids)[scores > PLAUSIBLE])
            return np.zeros(len(options), bool)

        slots = [
            [getattr(option, part) for option in options] for part in ("object_id", "target_id", "tool_id")
        ]
        if reading.target or reading.tool or reading.heading or reading.intent in HANDLING:
            phrases = (reading.object, reading.target, reading.tool)
            fits = np.all(list(map(fitting, phrases, slots)), axis=0)
            if reading.heading:
                fits &= np.equal(slots[1], reading.heading) & (reading.headings[reading.heading] > _CLEAR)
            if effect := _EFFECTS.get(reading.intent):
                doing = [name for name, skill in self._skills.items() if skill.effect == effect]
                fits &= [option.skill in doing for option in options]
        else:
            # "The blue one" speaks of whichever of object, target and tool is still open.
            named = [slot for slot in slots if not set(slot).isdisjoint(ids)] or slots[:1]
            each = [fitting(reading.object, slot) for slot in [s for s in named if len(set(s)) > 1] or named]
            telling = [fits for fits in each if fits.any() and not fits.all()] or each
            fits = np.all(telling, axis=0) if reading.object.excluded else np.any(telling, axis=0)
            if len(options) == 1 and reading.object.excluded:
                fits[:] = False  # Ruling another thing out does not confirm this one.
        return [option for option, fit in zip(options, fits, strict=True) if fit]


def _quoted(said: str, options: Sequence[Option], labels: dict[str, str]) -> list[Option]:
    """Options whose description, or a thing in them as the question named it, is the answer."""

    def wordings(option: Option) -> list[str]:
        named = (labels[key] for key in (option.object_id, option.target_id, option.tool_id) if key in labels)
        return [plain(text).removeprefix("the ") for text in (option.description, *named)]

    return [option for option in options if said.removeprefix("the ") in wordings(option)]
