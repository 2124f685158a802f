"""Which things a phrase refers to: its description, less its exclusions, narrowed by purpose and position."""

from collections.abc import Sequence

import numpy as np

from askfirst_core.relations import rests_on
from askfirst_core.scene import Box, SceneObject
from askfirst_core.words import singular, split_words
from introplan_planner.english import ENGLISH, POSITION
from introplan_planner.local import geometry
from introplan_planner.local.matcher import GOOD, NO, PLAUSIBLE, UNSURE, Fit, Matcher
from introplan_planner.local.parts import Part, parts_of
from introplan_planner.local.reader import Phrase

_OUTRANKED = 0.04
_OPPOSITES = [{"left", "right"}, {"big", "small"}, {"tall", "short"}, {"front", "back"}, {"near", "far"}]


class Referents:
    """For one scene. Every score array has one entry a thing."""

    def __init__(self, matcher: Matcher, things: Sequence[SceneObject]) -> None:
        self._matcher = matcher
        self.things = things
        self.profiles = [matcher.things.profile(thing.name) for thing in things]

    def having(self, *facts: str) -> np.ndarray:
        return np.array([not profile.facts.isdisjoint(facts) for profile in self.profiles], bool)

    def facts_of(self, phrase: Phrase) -> frozenset[str]:
        """What the words say of their thing, whether or not it is in view."""
        return self._matcher.things.profile(" ".join(phrase.words)).facts

    def scores(self, phrase: Phrase, allowed: np.ndarray | bool = True) -> np.ndarray:
        if not self.things:
            return np.zeros(0)
        scores = _outrank(self._matcher.fits(phrase.words, self.profiles), allowed)
        if phrase.excluded:
            scores = self._without(phrase.excluded, scores)
        if phrase.hint:
            scores = self._for_purpose(phrase, scores)
        if phrase.landmark:
            return self._by_landmark(phrase, scores)
        return self._by_position(phrase.words, scores)

    def means_several(self, phrase: Phrase, scores: np.ndarray) -> bool:
        """Whether a plural names more than one thing: "the blocks", but not "the chips"."""
        nouns = [part.text for part in self._parts(phrase.words) if part.is_noun]
        plural = any(_has_plural(noun.split()[-1]) for noun in nouns) or {
            "ones",
            "things",
            "objects",
            "items",
        } & {*phrase.words}
        single = np.array([not _has_plural(thing.name) for thing in self.things], bool)
        return bool(
            plural and ENGLISH.choosing.isdisjoint(phrase.words) and ((scores > PLAUSIBLE) & single).sum() > 1
        )

    def _without(self, words: tuple[str, ...], scores: np.ndarray) -> np.ndarray:
        words = tuple("or" if word in ("and", ",") else word for word in words)
        named = np.array([fit.score for fit in self._matcher.fits(words, self.profiles, nouns=False)])
        named = self._by_position(words, np.where(scores > PLAUSIBLE, named, 0))
        kept = np.minimum(scores, np.interp(named, [0.2, UNSURE.score, GOOD], [1, UNSURE.score, NO.score]))
        parts = self._parts(words)
        understood = named.max() > GOOD or all(part.term in self._matcher.things.senses for part in parts)
        return kept if understood else np.minimum(kept, UNSURE.score)

    def _for_purpose(self, phrase: Phrase, scores: np.ndarray) -> np.ndarray:
        serves = self._matcher.serves(phrase.hint, self.profiles)
        both = np.minimum(scores, serves)
        described = bool(self._parts(phrase.words))
        pointed_at = not {"it", "that", "this", "them"}.isdisjoint(phrase.words)
        if both.max() > PLAUSIBLE or not (described or pointed_at):
            return both
        # The purpose singles nothing out, so it is left to the operator.
        return np.minimum(scores, UNSURE.score)

    def _by_position(self, words: tuple[str, ...], scores: np.ndarray) -> np.ndarray:
        positions = list(dict.fromkeys(POSITION[word] for word in words if word in POSITION))
        if positions[:1] == ["far"] and positions[1:2] in (["left"], ["right"]):
            positions = positions[1:]
        named = {word for profile in self.profiles for word in profile.words}
        rank = next(
            (i for i, word in enumerate(ENGLISH.ordinals) if word in words and word not in named), None
        )
        if rank is not None and not positions:
            return np.minimum(scores, UNSURE.score)  # Counted from where?
        for position in positions:
            scores = self._at(position, rank or 0, scores)
        return scores

    def _at(self, position: str, rank: int, scores: np.ndarray) -> np.ndarray:
        in_name = [{POSITION.get(word) for word in profile.words} for profile in self.profiles]
        called = np.array([position in words for words in in_name])
        if (called & (scores > PLAUSIBLE)).any():
            return np.where(called, scores, NO.score)
        opposite = next((pair for pair in _OPPOSITES if position in pair), set())
        scores = np.where([bool(opposite & words) for words in in_name], NO.score, scores)
        chosen = np.flatnonzero(scores > PLAUSIBLE)
        boxes = self._boxes(chosen)
        if len(chosen) == 1 and position in geometry.SIZES:
            return scores
        if not boxes or len(boxes) < len(chosen):
            return np.minimum(scores, UNSURE.score)
        return _only(scores, chosen[geometry.select(position, boxes, rank)])

    def _by_landmark(self, phrase: Phrase, scores: np.ndarray) -> np.ndarray:
        marks = np.flatnonzero(self.scores(Phrase(phrase.landmark)) > PLAUSIBLE)
        chosen = np.flatnonzero(scores > PLAUSIBLE)
        boxes, landmarks = self._boxes(chosen), self._boxes(marks)
        if not len(marks):
            furniture = self.facts_of(Phrase(phrase.landmark)) >= {"fixed", "surface"}
            return scores if furniture else np.minimum(scores, NO.score)
        if not boxes or len(boxes) < len(chosen) or len(landmarks) < len(marks):
            return np.minimum(scores, UNSURE.score)
        if (relation := _relation(phrase.words)) == "resting":
            holds = np.array(
                [
                    any(rests_on(self.things[i], self.things[mark]) for mark in marks.tolist())
                    for i in chosen.tolist()
                ]
            )
        else:
            holds = geometry.select_by_landmark(relation, boxes, landmarks)
        return _only(scores, chosen[holds])

    def _parts(self, words: Sequence[str]) -> list[Part]:
        return parts_of(words, self._matcher.things, self.profiles)

    def _boxes(self, indices: np.ndarray) -> list[Box]:
        return [box for index in indices if (box := self.things[index].box)]


def _relation(words: tuple[str, ...]) -> str:
    """The last relation named, which is the one that leads up to the landmark."""
    for word in reversed(words):
        if word in ("nearest", "nearer", "closest", "closer"):
            return "nearest"
        if POSITION.get(word) in ("left", "right", "front", "back", "far", "near"):
            return POSITION[word]
        if word in ("in", "inside", "from", "on", "atop") and not POSITION.keys() & words[-3:]:
            return "resting"
    return "near"


def _outrank(fits: list[Fit], allowed: np.ndarray | bool) -> np.ndarray:
    scores, tiers = np.transpose(fits)
    scores = scores * allowed
    best = tiers[scores > GOOD].min(initial=np.inf)
    return np.where(tiers > best, scores * _OUTRANKED, scores)


def _only(scores: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return np.where(np.isin(np.arange(len(scores)), kept), scores, np.minimum(scores, NO.score))


def _has_plural(text: str) -> bool:
    return any(word.endswith("s") and singular(word) != word for word in split_words(text))
