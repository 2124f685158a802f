"""A lab's own words, and the plain names that they stand for."""

import re
from collections.abc import Mapping

from askfirst_core.limits import MAX_INSTRUCTION_CHARS
from askfirst_core.words import stems
from introplan_planner.situation import Situation


def in_plain_words(text: str, glossary: Mapping[str, str], situation: Situation) -> str:
    """A word stays if something in the scene is called by it."""
    if not glossary:
        return text
    called = {word for thing in situation.things for word in stems(thing.name)}
    phrases = [one for one in sorted(glossary, key=len, reverse=True) if stems(one)[-1] not in called]
    if not phrases:
        return text
    choices = "|".join("({})".format(r"[\s-]+".join(map(re.escape, one.split()))) for one in phrases)

    def plain(match: re.Match[str]) -> str:
        *found, plural = match.groups()
        return next(glossary[one] for one, said in zip(phrases, found, strict=True) if said) + "s" * bool(
            plural
        )

    said = re.sub(rf"\b(?:{choices})(e?s)?\b", plain, text, flags=re.IGNORECASE)
    return said if len(said) <= MAX_INSTRUCTION_CHARS else text
