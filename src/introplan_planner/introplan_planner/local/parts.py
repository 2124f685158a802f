"""Cuts a description into the terms that say something, and finds its noun."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from askfirst_core.things import Profile, Term, Things
from askfirst_core.words import singular
from introplan_planner.english import EMPTY_WORDS, ENGLISH, POSITION

_CLOSED = {singular(word) for word in (*EMPTY_WORDS, *POSITION, *ENGLISH.shades, *ENGLISH.ordinals)}


@dataclass
class Part:
    term: Term
    text: str
    before: str
    after: str
    is_noun: bool = False  # Says what the thing is, not what it is like.
    linked: bool = False  # Comes after "with", "that" and the like.


def parts_of(
    words: Sequence[str],
    things: Things,
    profiles: Sequence[Profile],
    nouns: bool = True,
    loose: Collection[Term] = (),
) -> list[Part]:
    named = {word for profile in profiles for word in profile.words}
    parts: list[Part] = []
    pronoun = linked = False
    for part in _terms(_cleaned(words), things, named, loose):
        if _says_something(part, things, named):
            part.linked = linked
            parts.append(part)
        elif not linked:
            linked = part.text in ENGLISH.links and bool(parts or pronoun)  # Otherwise "that" only points.
            pronoun |= part.text in ENGLISH.pronouns and part.after != "of"
    heads = [part for part in parts if not part.linked and not things.is_label(part.term)]
    if heads and nouns and not pronoun:
        heads[-1].is_noun = True
    return parts


def _cleaned(words: Sequence[str]) -> list[str]:
    """Without punctuation and possessives."""
    kept = []
    for before, word in zip(["", *words], words, strict=False):
        if word[0].isalnum() and not (before.endswith("'s") and word in ENGLISH.regions):
            kept.append(word if word in EMPTY_WORDS else word.removesuffix("'s"))
    return kept


def _terms(words: list[str], things: Things, named: set[str], loose: Collection[Term]) -> Iterator[Part]:
    """Unknown words in a row make one term."""

    def familiar(term: Term) -> bool:
        return term in things.senses or term in loose or term[0] in named or term[0] in _CLOSED

    start, padded = 0, ["", *words, ""]
    for is_familiar, run in groupby(things.segment(words, loose), key=familiar):
        for term in list(run) if is_familiar else [sum(run, ())]:
            end = start + len(term)
            yield Part(term, " ".join(words[start:end]), padded[start], padded[end + 1])
            start = end


def _says_something(part: Part, things: Things, named: set[str]) -> bool:
    word = part.text
    if word in ENGLISH.ordinals or (word == "a" and part.before and not part.after):  # As in "vial A".
        return word in named
    if word == "can" and part.before in ("i", "you", "we", "one", "which"):  # The verb.
        return False
    if word in ENGLISH.shades and word not in named:
        return all(things.group.get(sense) != "colour" for sense in things.senses.get((part.after,), ()))
    return (
        word not in EMPTY_WORDS
        and word not in POSITION
        and (word, part.after) not in (("full", "of"), ("top", "of"))
    )
