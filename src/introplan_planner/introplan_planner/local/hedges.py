"""A check that does not share the reader's blind spots: a stray "not" or "if" makes the robot confirm."""

from collections.abc import Sequence

from introplan_planner.english import ENGLISH

_CLAUSE_ENDS = {",", ".", ";", "!", "?", ":", "but", "so"}


def is_hedged(words: Sequence[str], roles: Sequence[str]) -> bool:
    free = [not role for role in roles]
    for start in range(len(words)):
        for size in (2, 3, 4):
            if " ".join(words[start : start + size]) in ENGLISH.courtesies:
                free[start : start + size] = [False] * len(free[start : start + size])
    negated = False
    for word, role, is_free in zip(words, roles, free, strict=True):
        if (is_free and word in ENGLISH.conditionals) or (negated and role in ("object", "target")):
            return True
        # A negator is spent at the end of its clause, or on what it excludes.
        spent = word in _CLAUSE_ENDS or role.endswith("_not")
        negated = (negated and not spent) or (is_free and word in ENGLISH.negators)
    return False
