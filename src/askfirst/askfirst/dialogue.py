"""The operator's side of a task: replies from a script or the terminal, and the trace of what happened."""

import select
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from askfirst_core.options import Option
from askfirst_core.scene import SceneObject


@dataclass(frozen=True)
class Question:
    text: str
    options: list[Option]
    objects: list[SceneObject]  # The scene that the options refer to.
    id: str = ""
    still_open: Callable[[], bool] = lambda: True


def printable(text: str) -> str:
    """An instruction is the user's text, and must not become terminal escapes or extra lines."""
    return "".join(character if character.isprintable() else " " for character in text)


class Operator:
    def __init__(
        self,
        script: Iterable[str],
        write: Callable[[str], None],
        interactive: bool = False,
        origin: str = "given",
        others: bool = False,
    ) -> None:
        self.others = others  # Whether someone else may answer, so that a question stays open.
        self._script, self._write, self._interactive, self._origin = deque(script), write, interactive, origin
        self._started = time.monotonic()
        self.first: dict[str, float] = {}  # When each stage was first reached, on the monotonic clock.

    def note(self, stage: str, detail: str) -> None:
        self.first.setdefault(stage, time.monotonic())
        self._write(f"{time.monotonic() - self._started:5.1f} s  {stage:<8} {printable(detail)}")

    def follow(self, task_id: str, stage: str, detail: str) -> None:
        """Hears each stage of the task. A question is shown when it comes with its options."""
        if stage not in ("start", "ask"):
            self.note(stage, detail)

    def answers(self, question: Question) -> Iterator[str]:
        """Replies, for as long as the caller wants another."""
        self.note("question", question.text)
        for number, option in enumerate(question.options, 1):
            self.note("", f"  {number}. {option.description}")
        while self._script:
            reply = self._script.popleft()
            self.note("answer", f"{reply}  ({self._origin})")
            yield reply
        while self._interactive:
            print("Your answer (a number, a few words, or cancel): ", end="", file=sys.stderr, flush=True)
            while not select.select([sys.stdin], [], [], 0.1)[0]:
                if not question.still_open():
                    print(file=sys.stderr)
                    return
            if not (line := sys.stdin.readline()):
                return
            if reply := line.strip():
                self.note("answer", reply)
                yield reply
        if self.others:
            self.note("", f"Waiting for: askfirst answer {question.id} TEXT")
