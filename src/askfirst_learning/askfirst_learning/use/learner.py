"""Keeps a folder of uses, and in it a planner that has learned from them and is calibrated as it stands."""

import contextlib
import fcntl
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from askfirst_core.config import Strict
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import cache_dir, write_atomically
from askfirst_learning.planner.fitting import score_all
from askfirst_learning.planner.rebuild import CALIBRATION_TASKS, GENERATED, generated_examples
from askfirst_learning.planner.sentences import generated_sentences
from askfirst_learning.use.uses import Use, with_corrections
from askfirst_learning.use.words import glossary_from
from introplan_planner.calibration import Goal
from introplan_planner.examples import Example
from introplan_planner.files.datasets import read_examples
from introplan_planner.loading import (
    CURRENT,
    EXAMPLES_FILE,
    PLANNER_FILE,
    in_force,
    load_planner,
    save_planner,
)
from introplan_planner.planner import Planner
from introplan_planner.situation import Scored, Scorer

MEMORY_FILE = "uses.json"
_VERSIONS = "planners"
_SPOT_CHECKS = "spot checks"


class Memory(Strict):
    version: Literal[1] = 1
    base: Path | None = None  # The planner that it began from; None for the shipped one.
    audit: float = 0.05
    episodes: set[str] = Field(default_factory=set)  # Those that have been read.
    uses: list[Use] = Field(default_factory=list)
    taught: set[str] = Field(default_factory=set)  # Names of lessons.
    forgotten: dict[str, float] = Field(default_factory=dict)  # When each word was undone.


@dataclass(frozen=True)
class Update:
    planner: Planner  # The one in force now.
    kept_back: str = ""  # Why the new one is not.


class _Remembering:
    """A glossary changes few sentences, and the others need not be scored again."""

    def __init__(self, scorer: Scorer) -> None:
        self.name, self.fingerprint = scorer.name, scorer.fingerprint
        self.least_confidence, self.score = scorer.least_confidence, cache(scorer.score)


class Learner:
    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        self.folder, self._say, path = folder.absolute(), say, folder / MEMORY_FILE
        if (self.folder / PLANNER_FILE).exists():
            raise AskfirstError(
                Code.BAD_INPUT, f"{folder} holds a planner; give it as --planner, and another folder."
            )
        try:
            self.memory = Memory.model_validate_json(path.read_bytes()) if path.exists() else Memory()
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            raise AskfirstError(
                Code.BAD_INPUT, f"{path} is damaged, or from a later version: {problem}."
            ) from None

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(self.folder / MEMORY_FILE, self.memory.model_dump_json().encode())

    @cached_property
    def base(self) -> Planner:
        return load_planner(self.memory.base, cache_dir("replies"))

    @property
    def current(self) -> Planner | None:
        return load_planner(self.folder, cache_dir("replies")) if (self.folder / CURRENT).exists() else None

    def update(self, force: bool = False) -> Update:
        """The audited uses calibrate and are never learned from. `force` skips the comparison."""
        uses = list(with_corrections(sorted(self.memory.uses, key=lambda use: use.at)))
        sample = [example for use in uses if use.audit and (example := use.example)]
        taught = glossary_from(
            (use for use in uses if not use.audit), self.base.language, self.memory.forgotten
        )
        new = replace(self.base, glossary={**self.base.glossary, **taught}, audit=self.memory.audit)
        old, held_out = self.current, [*self._stored, *sample]
        self._say(f"Scoring {len(held_out)} held-out examples")
        scored, kept_back = self._scored(new, held_out), ""
        if old and not force and old.glossary != new.glossary:
            before, after = (_misread(held_out, each) for each in (self._scored(old, held_out), scored))
            if after > before:
                kept_back = f"With the new words it misreads {after} held-out examples, not {before}."
                new = replace(new, glossary=old.glossary)
                scored = self._scored(new, held_out)
        new = self._calibrated(new, held_out, scored)
        if not old or (old.calibration, old.audit) != (new.calibration, new.audit):
            self._swap_in(new)
        return Update(new, kept_back)

    @cached_property
    def _stored(self) -> list[Example]:
        """What the base was calibrated on."""
        if not self.base.calibration:
            return []
        if self.base.calibration.source == GENERATED:
            return generated_examples(CALIBRATION_TASKS, seed=0)
        return read_examples(in_force(self.memory.base) / EXAMPLES_FILE)

    @cached_property
    def _scorer(self) -> _Remembering:
        return _Remembering(self.base.scorer)

    def _scored(self, planner: Planner, examples: Sequence[Example]) -> list[Scored]:
        return score_all(replace(planner, scorer=self._scorer), examples)

    def _calibrated(self, planner: Planner, held_out: list[Example], scored: list[Scored]) -> Planner:
        """On the operator's own sample once that is large enough, and until then as the base was."""
        before, stored = self.base.calibration, len(self._stored)
        goal = before.goal if before else Goal()
        background = generated_sentences(planner) if before and before.source == GENERATED else []
        if before and len(held_out) - stored < goal.examples_needed():
            return planner.calibrated_on(held_out[:stored], scored[:stored], goal, before.source, background)
        background += [one.sentence for one in scored[:stored] if one.sentence]
        goal = goal.model_copy(update={"cover": "intent"})  # An answer names only what was meant.
        return planner.calibrated_on(held_out[stored:], scored[stored:], goal, _SPOT_CHECKS, background)

    def _swap_in(self, planner: Planner) -> None:
        """A reader gets the old planner or the new, whole. The old stays for one that is reading it now."""
        (versions := self.folder / _VERSIONS).mkdir(parents=True, exist_ok=True)
        fresh = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=versions))
        save_planner(planner, fresh)
        for stale in versions.iterdir():
            if stale.resolve() not in (fresh.resolve(), in_force(self.folder)):
                shutil.rmtree(stale)
        (link := fresh / CURRENT).symlink_to(fresh.relative_to(self.folder))
        link.replace(self.folder / CURRENT)


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (folder / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AskfirstError(Code.BUSY, f"Another command is learning in {folder}; wait for it.") from None
        yield


def _misread(examples: Sequence[Example], scored: Sequence[Scored]) -> int:
    pairs = zip(examples, scored, strict=True)
    return sum(not any(step.matches(one.options[0]) for step in example.valid) for example, one in pairs)
