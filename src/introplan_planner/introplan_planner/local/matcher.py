"""How well words describe each of some named things. Every term of a description must hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from askfirst_core.things import Profile, Term, Things
from askfirst_core.words import singular, stems
from introplan_planner.english import EMPTY_WORDS, ENGLISH, POSITION
from introplan_planner.local.guesser import Guesser, Use


class Fit(NamedTuple):
    score: float
    tier: int = 0  # A fit counts only while no thing fits well at a lower tier.


SURE = Fit(0.995)
LOOSE = Fit(0.97, 1)
UNSURE = Fit(0.75, 2)  # Neither shown nor ruled out: enough to ask about, never to act on.
NO = Fit(0.002)


@dataclass(frozen=True)
class Part:
    term: Term
    text: str
    is_noun: bool = False  # Says what the thing is, not what it is like.
    before: str = ""
    after: str = ""
    linked: bool = False  # Comes after "with", "that" and the like.


class Matcher:
    def __init__(self, things: Things, guesser: Guesser) -> None:
        self.things = things
        self._guesser = guesser

    def fits(self, words: Sequence[str], profiles: Sequence[Profile], nouns: bool = True) -> list[Fit]:
        """With `nouns` off, any mention counts: "apple" then holds of apple juice."""
        runs = groupby(words, key=ENGLISH.alternatives.__contains__)
        choices = [self.parts(list(run), profiles, nouns) for is_or, run in runs if not is_or] or [[]]
        last = [part for part in choices[-1] if part.is_noun]
        # In "the red or the blue block", the noun serves both.
        choices = [parts if any(part.is_noun for part in parts) else parts + last for parts in choices]
        return [max(fits) for fits in zip(*(self._all(parts, profiles) for parts in choices), strict=True)]

    def serves(self, words: Sequence[str], profiles: Sequence[Profile]) -> tuple[np.ndarray, bool]:
        """How well each thing serves a purpose, and whether the purpose was a listed one."""
        listed: list[Part] = []
        for part in self.parts(words, profiles, nouns=False):
            senses = self.things.senses.get(part.term, set())
            # In "to cut the paper", the paper is not what is wanted.
            acted_on = part.before in ENGLISH.determiners and senses & {
                *self.things.nouns,
                *self.things.group,
            }
            if senses and not acted_on and not (listed and senses <= self.things.nouns):
                listed.append(part)
        if listed:
            return np.array([fit.score for fit in self._all(listed, profiles)]), True
        return self._guesser.guess(" ".join(words), False, Use.PURPOSE, profiles), False

    def parts(self, words: Sequence[str], profiles: Sequence[Profile], nouns: bool = True) -> list[Part]:
        """The terms that say something. Unknown words in a row make one term."""
        words = [
            word.removesuffix("'s") if word not in EMPTY_WORDS else word
            for word in words
            if word[0].isalnum()
        ]
        named = {word for profile in profiles for word in profile.words}
        spans = list(self._spans(words, named))
        content = [(start, end) for start, end in spans if self._says_something(words, start, end, named)]
        starts = [start for start, end in spans if end - start == 1 and (start, end) not in content]
        opened = min(
            [start for start, _ in content] + [i for i in starts if words[i] in ENGLISH.pronouns], default=0
        )
        link = next((i for i in starts if i > opened and words[i] in ENGLISH.links), len(words))
        pronoun = any(
            words[i] in ENGLISH.pronouns and words[i + 1 : i + 2] != ["of"] for i in starts if i < link
        )
        heads = [
            (start, end)
            for start, end in content
            if start < link and not self.things.is_label(stems(" ".join(words[start:end])))
        ]
        noun = heads[-1] if heads and nouns and not pronoun else None
        padded = ["", *words, ""]
        return [
            Part(
                tuple(map(singular, words[a:b])),
                " ".join(words[a:b]),
                (a, b) == noun,
                padded[a],
                padded[b + 1],
                a > link,
            )
            for a, b in content
        ]

    def _spans(self, words: list[str], named: set[str]) -> Iterator[tuple[int, int]]:
        def familiar(term: Term) -> bool:
            return term in self.things.senses or term[0] in named or term[0] in _CLOSED

        start = 0
        for is_familiar, run in groupby(self.things.segment(words), key=familiar):
            sizes = [len(term) for term in run]
            for size in sizes if is_familiar else [sum(sizes)]:
                yield start, start + size
                start += size

    def _says_something(self, words: list[str], start: int, end: int, named: set[str]) -> bool:
        word, following = words[start], words[end : end + 1]
        if end - start > 1:
            return True
        if word == "a" and start and not following:  # "vial a"
            return word in named
        if word in ENGLISH.shades and word not in named:
            return not any(
                self.things.group.get(s) == "colour" for s in self.things.senses.get(tuple(following), ())
            )
        if word in ENGLISH.ordinals:
            return word in named
        return (
            word not in EMPTY_WORDS
            and word not in POSITION
            and [word, *following] not in (["full", "of"], ["top", "of"])
        )

    def _all(self, parts: Sequence[Part], profiles: Sequence[Profile]) -> list[Fit]:
        rows = [[SURE] * len(profiles)]
        anchored = any(part.is_noun for part in parts)
        for part in parts:
            row = zip(self._one(part, profiles), profiles, strict=True)
            rows.append(
                [max(fit, UNSURE) if anchored and self._may_be_unstated(part, p) else fit for fit, p in row]
            )
        return [
            Fit(min(fit.score for fit in column), max(fit.tier for fit in column))
            for column in zip(*rows, strict=True)
        ]

    def _one(self, part: Part, profiles: Sequence[Profile]) -> list[Fit]:
        row = [self._looked_up(part, profile) for profile in profiles]
        open_cases = [profile for profile, fit in zip(profiles, row, strict=True) if fit is None]
        known, use = part.term in self.things.senses, Use.NOUN if part.is_noun else Use.MODIFIER
        guesses = iter(self._guesser.guess(part.text, known, use, open_cases) if open_cases else [])
        # A trumpet is very near a trombone in meaning, so a guess is never enough to act on.
        return [fit or Fit(min(float(next(guesses)), UNSURE.score), 0 if known else 1) for fit in row]

    def _senses(self, part: Part) -> set[str]:
        senses = self.things.senses.get(part.term, set())
        return (senses & self.things.nouns or senses) if part.is_noun else senses

    def _looked_up(self, part: Part, profile: Profile) -> Fit | None:
        """None where things.yaml and the name do not settle it."""
        things, senses = self.things, self._senses(part)
        if senses & profile.facts:
            return SURE
        if profile.words.issuperset(part.term):
            # A known noun that only qualifies the name: a kettle among kettle chips.
            return (
                UNSURE
                if part.is_noun and senses & things.nouns and part.term[-1] != profile.noun[-1]
                else SURE
            )
        if profile.loosely & {part.term, *map(stems, senses)}:
            return LOOSE
        implied = things.implied(senses)
        measure = part.after == "of" and implied & {"container", "packaging"}
        contents = part.linked and senses and senses <= things.nouns and "hollow" in profile.facts
        if measure or contents:
            return LOOSE
        if part.is_noun and senses:
            # The name may be the vaguer of the two: a "red can" could be the Coke.
            kinds = things.senses.get(profile.noun, set()) & things.nouns
            vaguer = kinds & (implied | {"unknown thing"})
            if vaguer and not any(
                self._contradicts(fact, profile) for fact in implied if things.group.get(fact) == "colour"
            ):
                return UNSURE
        settled = part.term in things.senses and (profile.known or (senses and senses <= things.group.keys()))
        return NO if settled else None

    def _may_be_unstated(self, part: Part, profile: Profile) -> bool:
        """Whether the name could have left this out: an "empty" can, a "shiny" block, a "water" bottle."""
        senses = self._senses(part)
        if part.is_noun or any(self._contradicts(sense, profile) for sense in senses):
            return False
        if senses & self.things.group.keys():
            return True
        return senses <= self.things.nouns and len(stems(profile.plain)) == 1

    def _contradicts(self, value: str, profile: Profile) -> bool:
        group = self.things.group.get(value)
        others = (fact for fact in profile.facts if fact != value)
        return group is not None and any(self.things.group.get(fact) == group for fact in others)


_CLOSED = {singular(word) for word in (*EMPTY_WORDS, *POSITION, *ENGLISH.shades, *ENGLISH.ordinals)}
