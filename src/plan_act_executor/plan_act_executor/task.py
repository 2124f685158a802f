"""One goal in progress, and what it needs of the other nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError
from askfirst_core.options import Option
from askfirst_core.scene import SceneObject

Replanning = Literal["none", "static", "every_action", "on_surprise"]


@dataclass(frozen=True)
class Decision:
    verdict: str  # act, ask or refuse.
    offered: list[Option]  # The steps in the prediction set.
    reason: str = ""
    unmatched: list[str] = field(default_factory=list)
    calibration: str = ""


class Peers(Protocol):
    """The planner and perception nodes."""

    def look(
        self, task: "Task", skip_names: bool = False, phrases: Sequence[str] = ()
    ) -> list[SceneObject]: ...

    def picture(self, task: "Task") -> bytes:
        """The last look with its objects named, as a JPEG."""

    def consult(self, task: "Task", text: str, seen: list[SceneObject]) -> Decision:
        """What the planner makes of a sentence. Nobody is asked."""

    def decide(self, task: "Task", text: str, seen: list[SceneObject]) -> Option:
        """The one reading to act on, after asking the operator if need be."""

    def choose(
        self, task: "Task", question: str, options: Sequence[str], check: Callable[[], None]
    ) -> int: ...

    def confirm(self, task: "Task", question: str, step: Option, seen: list[SceneObject]) -> None:
        """Raises unless the operator wants the step."""

    def ground(self, task: "Task", step: Option) -> tuple[list[SceneObject], list[Affordance]]: ...

    def tell(self, step: Option, affordance: Affordance, error: AskfirstError | None) -> None:
        """Say how a grounded step turned out."""


@dataclass
class Task:
    instruction: str
    peers: Peers
    publish: Callable[["Task", str, str], None]  # Stage and detail.
    check: Callable[[], None]  # Raises when the task must stop.
    answer_timeout_s: float = 0.0
    replanning: Replanning = "on_surprise"
    dry_run: bool = False
    questions: int = 0
    attempts: int = 0
    planner_calls: int = 0
    plan: list[Option] = field(default_factory=list)  # The first.
    done: list[Option] = field(default_factory=list)
    current: Option | None = None  # Begun, and neither done nor replanned.
    failing: bool = False  # Whether its last try failed.
    ahead: list[Option] = field(default_factory=list)
    seen: list[SceneObject] = field(default_factory=list)  # At the last look, with perception's ids.
    seen_s: float = 0.0  # The stamp of its frame.
    picture: bytes = b""  # Of that look, as a JPEG, until the arm moves.
    lend_arm: Callable[["Task"], None] = lambda task: None  # Returns when a takeover is handed back.

    @property
    def steps(self) -> list[Option]:
        return [*self.done, *filter(None, [self.current]), *self.ahead]

    def report(self, stage: str, detail: str) -> None:
        self.publish(self, stage, detail)

    def choose(self, question: str, options: Sequence[str]) -> int:
        """The index of the operator's choice. Raises if the question is dismissed or expires."""
        return self.peers.choose(self, question, options, self.check)
