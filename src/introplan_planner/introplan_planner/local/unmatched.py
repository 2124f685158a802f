"""The things that an instruction names and no name in the scene clearly fits, for perception to look for."""

from itertools import dropwhile, groupby

from askfirst_core.limits import MAX_NAME_CHARS
from introplan_planner.english import EMPTY_WORDS, ENGLISH, POSITION
from introplan_planner.local.matcher import PLAUSIBLE, SURE, Matcher
from introplan_planner.local.parts import parts_of
from introplan_planner.local.reader import REQUESTS, Reading
from introplan_planner.situation import Situation

_VERB_TARGETS = ("heat", "dispose")  # "Warm it" and "recycle it" name nothing to look for.


def unmatched_phrases(reading: Reading, situation: Situation, matcher: Matcher) -> tuple[str, ...]:
    """Each as a name, without article or position: "ripe banana"."""
    if sum(reading.intents[name] for name in REQUESTS) <= PLAUSIBLE:
        return ()
    things = matcher.things
    profiles = [things.profile(thing.name) for thing in situation.things]
    phrases = [reading.object, reading.tool, *([] if reading.intent in _VERB_TARGETS else [reading.target])]
    names = []
    for words in (words for phrase in phrases for words in (phrase.words, phrase.landmark)):
        for _, choice in groupby(words, key=ENGLISH.alternatives.__contains__):
            name = _trimmed([word for word in choice if word[0].isalnum() and word not in POSITION])
            text = " ".join(name)
            if (
                not ENGLISH.alternatives.issuperset(name)
                and len(text) <= MAX_NAME_CHARS
                and any(part.is_noun for part in parts_of(name, things, profiles))
                and not things.profile(text).facts >= {"fixed", "surface"}
                and not (profiles and SURE in matcher.fits(name, profiles))
            ):
                names.append(text)
    return tuple(dict.fromkeys(names))


def _trimmed(words: list[str]) -> list[str]:
    for _ in ("end", "start"):
        words = list(dropwhile(lambda word: word in EMPTY_WORDS or word in ENGLISH.ordinals, reversed(words)))
    return words
