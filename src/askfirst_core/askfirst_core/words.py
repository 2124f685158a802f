"""Splits text into the words that every part of the planner agrees on."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[^\w\s'\"`*-]")
_NOT_PLURAL = ("ss", "us", "is", "'s")


def split_words(text: str) -> list[str]:
    """Lower-case words and punctuation marks, without accents, hyphens and quotes."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'"))
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def singular(word: str) -> str:
    """A key that a noun shares with its plural. It need not be a word."""
    if len(word) < 4 or word.endswith(_NOT_PLURAL) or not word.endswith("s"):
        return re.sub(r"(?<=..)ie$", "y", word)
    return (
        re.sub(r"ies$", "y", word)
        if word.endswith("ies")
        else re.sub(r"((?<=ss|ch|sh|to|go)|(?<=x))es$|s$", "", word)
    )


def stems(text: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in split_words(text) if word[0].isalnum())
