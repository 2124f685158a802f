"""One episode after another, within the cap on disk use."""

from collections.abc import Callable

from askfirst_core.episodes.library import Library
from askfirst_core.episodes.spool import Spool
from askfirst_core.episodes.writing import EpisodeWriter

_WANTED_BYTES = 100e6  # Room that is made before each episode, if the cap allows.
_MOST_WAITING_BYTES = 100e6


class Recording:
    """A failing disk is reported, and never holds a task up."""

    def __init__(self, library: Library, cap_bytes: float, report: Callable[[str], None]) -> None:
        """`report` is given what is wrong, or "" when all is well again."""
        self._library, self._cap_bytes, self._report = library, cap_bytes, report
        self._writer: EpisodeWriter | None = None
        self._room_bytes, self._stalled = 0.0, False
        self._behind: list[Spool] = []  # Of episodes that have ended, but are not yet on the disk.
        self.task_id = ""

    @property
    def running(self) -> bool:
        return self._writer is not None

    def begin(self, task_id: str, **facts: object) -> None:
        self.end()
        self.task_id = task_id
        try:
            if sum(len(spool.waiting) for spool in self._behind) > _MOST_WAITING_BYTES:
                raise OSError(0, self._behind[0].problem)
            self._room_bytes = self._library.make_room(
                self._cap_bytes, min(_WANTED_BYTES, self._cap_bytes / 4)
            )
            self._writer = EpisodeWriter(self._library.new_path(task_id), **facts)
        except OSError as error:
            self._report(f"This run is not recorded in {self._library.folder}: {error.strerror}.")
        else:
            self._report("")
            self.flush()

    def write(self, topic: str, kind: str, definition: str, cdr: bytes, bulky: bool) -> None:
        if not self._writer or (bulky and self._writer.spool.problem):
            return
        if bulky and self._writer.size + len(cdr) > self._room_bytes:
            self._report(
                f"The episodes in {self._library.folder} fill their cap, so frames and motions are not "
                "recorded; move some away, or raise max_gb."
            )
            return
        self._writer.write(topic, kind, definition, cdr)

    def note(self, **facts: object) -> None:
        if self._writer:
            self._writer.note(**facts)

    def flush(self) -> None:
        for spool in self._behind:
            spool.flush()
        self._behind = spools = [spool for spool in self._behind if spool.problem]
        if self._writer:
            self._writer.flush()
            spools = [*spools, self._writer.spool]
        if problem := next((spool.problem for spool in spools if spool.problem), ""):
            self._report(
                f"{self._library.folder} cannot be written ({problem}). Frames and motions are not recorded; "
                "the rest waits in memory, so make room before you end the stack."
            )
        elif self._stalled:
            self._report("")
        self._stalled = bool(problem)

    def end(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()
            self._behind += [writer.spool] * bool(writer.spool.problem)
