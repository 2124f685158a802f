"""What names say about things, by config/things.yaml: a Coke is a cola, a can, metal and caffeinated."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

from pydantic import Field, model_validator

from askfirst_core.config import Strict, Words, config_dir, load_yaml, unknown
from askfirst_core.words import singular, split_words, stems

Term = tuple[str, ...]  # The stems of a word or a fixed phrase.

_LINKS = {"with", "for", "containing", "in", "on", "from", "without"}  # What follows is not the thing itself.


class Entry(Strict):
    also: Words = ()
    kinds: Words = Field((), alias="is")
    loosely: Words = ()


class Sorting(Strict):
    what: str = ""
    into: str


class ThingsFile(Strict):
    version: Literal[1]
    alternatives: dict[str, dict[str, Entry]] = Field(default_factory=dict)
    attributes: dict[str, Entry] = Field(default_factory=dict)
    things: dict[str, Entry] = Field(default_factory=dict)
    sorting: tuple[Sorting, ...] = ()

    def entries(self) -> dict[str, Entry]:
        values = {name: entry for group in self.alternatives.values() for name, entry in group.items()}
        return {name.lower(): entry for name, entry in (values | self.attributes | self.things).items()}

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        entries = self.entries()
        used = [kind for entry in entries.values() for kind in entry.kinds]
        require_entries(
            used + [word for rule in self.sorting for word in (rule.what, rule.into) if word], entries
        )
        return self


def require_entries(words: Iterable[str], entries: Iterable[str]) -> None:
    known = set(entries)
    for word in words:
        if word.lower() not in known:
            raise ValueError(unknown("entry", word, sorted(known)))


@dataclass(frozen=True)
class Profile:
    """What one name tells of its bearer."""

    plain: str  # The name without its colour, material and the like.
    words: frozenset[str]
    noun: Term  # The words that say what it is: "sponge" in "dirty sponge with crumbs".
    known: bool  # Whether things.yaml has that noun.
    facts: frozenset[str]  # The entries that hold of it.
    loosely: frozenset[Term]


class Things:
    def __init__(self, file: ThingsFile) -> None:
        self.file = file
        self.entries = file.entries()
        self.nouns = {name.lower() for name in file.things}
        self.group = {name.lower(): group for group, values in file.alternatives.items() for name in values}
        self.sorting = file.sorting
        self.senses: dict[Term, set[str]] = {}
        for name, entry in self.entries.items():
            for wording in (name, *entry.also):
                self.senses.setdefault(stems(wording), set()).add(name)
        self._longest = max(map(len, self.senses), default=1)
        self.profile = lru_cache(maxsize=4096)(self._profile)

    def segment(self, words: Sequence[str], extra: Collection[Term] = ()) -> Iterator[Term]:
        """The words as terms, taking the longest known phrase at each point."""
        keys, start = tuple(map(singular, words)), 0
        while start < len(keys):
            spans = (keys[start : start + size] for size in range(self._longest, 1, -1))
            term = next(
                (span for span in spans if span in self.senses or span in extra), keys[start : start + 1]
            )
            yield term
            start += len(term)

    def implied(self, names: Iterable[str]) -> set[str]:
        """The entries and all they inherit. Of two alternatives, the one stated nearer wins."""
        facts: set[str] = set()
        level = set(names)
        while level:
            facts |= level
            settled = {self.group[name] for name in facts if name in self.group}
            parents = {kind.lower() for name in level for kind in self.entries[name].kinds}
            level = {name for name in parents - facts if self.group.get(name) not in settled}
        return facts

    def _profile(self, name: str) -> Profile:
        words = stems(name)
        end = next((i for i, word in enumerate(words) if i and word in _LINKS), len(words))
        terms = [term for term in self.segment(words[:end]) if term != ("of",)] or [words]
        # A trailing number, letter or adjective is a label: "beaker 2", "block red".
        noun = next((term for term in reversed(terms) if not self.is_label(term)), terms[-1])
        kinds = self.senses.get(noun, set()) & self.nouns
        stated, others = set(kinds), set()
        for term in terms:
            senses = self.senses.get(term, set())
            if term != noun or not kinds:
                stated |= senses - self.nouns
                describes = any(self.group.get(sense) in ("colour", "material") for sense in senses)
                others |= set() if describes else senses & self.nouns
        # "Mustard bottle" and "can of soup" are both things at once; "apple juice" is no apple.
        packed = "packaging" in self.implied(kinds)
        stated |= {other for other in others if packed or self.implied([other]) & {"packaging", *kinds}}
        loosely = {stems(wording) for entry in stated for wording in self.entries[entry].loosely}
        facts = frozenset(self.implied(stated))
        plain = " ".join(
            word for word in split_words(name) if singular(word) in noun or not self.is_label((word,))
        )
        return Profile(plain or name, frozenset(words), noun, bool(kinds), facts, frozenset(loosely))

    def is_label(self, term: Term) -> bool:
        senses = self.senses.get(term, set())
        text = "".join(term)
        return not senses & self.nouns and (bool(senses) or text.isdigit() or len(text) < 2)


def load_things() -> Things:
    return Things(load_yaml(ThingsFile, config_dir() / "things.yaml"))
