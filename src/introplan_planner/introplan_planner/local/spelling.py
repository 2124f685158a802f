"""Mends typing slips in words that the encoder does not know."""

import string
from collections.abc import Collection, Sequence

from askfirst_core.words import singular

_LONGEST_WORD = 20


def mend(word: str, real: Collection[str], likely: Sequence[Collection[str]]) -> str:
    """The word, or the only one a single slip away in the first of the `likely` vocabularies that has any.

    Swapped letters, the commonest slip, win over the others.
    """
    known = any(form in words for words in (real, *likely) for form in (word, singular(word)))
    if known or not word.isalpha() or not 3 <= len(word) <= _LONGEST_WORD:
        return word
    # People seldom miss the first key, and a dowel must not become a towel.
    near = [other for other in slips(word) if other[0] == word[0] or sorted(other) == sorted(word)]
    for words in likely:
        if found := [other for other in near if other in words and len(other) > 2]:
            swapped = [other for other in found if sorted(other) == sorted(word)]
            return (swapped or found)[0] if len(swapped or found) == 1 else word
    return word


def slips(word: str) -> set[str]:
    """Every string with one letter dropped, added or replaced, or two swapped."""
    found = set()
    for cut in range(len(word) + 1):
        left, right = word[:cut], word[cut:]
        found |= {left + right[1:], left + right[1:2] + right[:1] + right[2:]}
        found |= {left + letter + right[skip:] for letter in string.ascii_lowercase for skip in (0, 1)}
    return found - {word, ""}
