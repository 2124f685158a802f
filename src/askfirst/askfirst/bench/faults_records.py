"""Finds what the stack had saved or acknowledged, and no longer has."""

import hashlib
import time
from dataclasses import dataclass, field
from pathlib import Path

from askfirst.bench.faults_rig import Rig
from askfirst.stack import PERCEPTION
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.episodes.writing import mend
from askfirst_core.errors import AskfirstError
from moka_affordance.lessons import Lessons

FLUSH_S = 1.0  # What an episode may lack before a fault that cuts it. It is flushed twice a second.
_CLOSING_S = 15.0
_KEPT_ANSWERS = 5


@dataclass
class Account:
    """A task as its client saw it."""

    task_id: str = ""
    outcome: str = ""
    stages: list[tuple[float, str, str]] = field(default_factory=list)  # With the monotonic time.


def missing(library: Library, account: Account, cut_at: float | None) -> list[str]:
    """What a task's episode lacks. One that a fault `cut_at` some time need hold only what came before."""
    wanted = [stage[1:] for stage in account.stages if cut_at is None or stage[0] < cut_at - FLUSH_S]
    recorded, outcomes = [], []
    for path in sorted(library.folder.glob(f"*-{account.task_id[:8]}.mcap")):
        deadline = time.monotonic() + _CLOSING_S
        while not mend(path):
            if time.monotonic() > deadline:
                return [f"{path.name} was never closed"]
            time.sleep(0.05)
        try:
            with Episode(path) as episode:
                recorded += [(one.message.stage, one.message.detail) for one in episode.events("TaskState")]
                outcomes.append(episode.summary.outcome)
        except AskfirstError as error:
            return [error.message]
    rest = iter(recorded)
    lacking = [f"the episode lacks the stage {stage}" for stage in wanted if stage not in rest][:1]
    if cut_at is None and account.outcome not in outcomes:
        lacking.append(f"the episode says {outcomes} and not {account.outcome}")
    return lacking


class Ledger:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._saved: dict[Path, bytes] = {}
        self.answers: dict[str, str] = {}  # By request.

    def note(self, paths: list[Path]) -> None:
        self._saved |= {path: _digest(path) for path in paths}

    def lost(self) -> list[str]:
        found = [f"{path.name} changed" for path, digest in self._saved.items() if _digest(path) != digest]
        for request_id, text in list(self.answers.items())[-_KEPT_ANSWERS:]:
            if self._rig.calls.kept_answer(request_id) != text:
                found.append(f"the answer to {request_id} is gone")
                del self.answers[request_id]
        try:
            Lessons(self._rig.folders[PERCEPTION.name]).all()
        except AskfirstError as error:
            found.append(error.message)
        return found

    def turn_over(self) -> None:
        """This case's episodes must outlast the next case. Older files go, to spare the disk."""
        for path in self._saved:
            path.unlink(missing_ok=True)
        self._saved = {}
        self.note([path for path in self._rig.library.paths() if mend(path)])


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest() if path.exists() else b""
