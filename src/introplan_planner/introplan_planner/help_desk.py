"""Keeps the questions that wait for an operator. Each one ends exactly once."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.skills import Skill
from introplan_planner.answers import AnswerReader, numbered
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.planner import Decision
from introplan_planner.questions import Wording
from introplan_planner.situation import Situation

MAX_OPEN = 100


class Ending(StrEnum):
    CHOSEN = "chosen"
    ABORTED = "aborted"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Request:
    id: str
    situation: Situation
    question: str
    reason: str
    options: list[Option]
    deadline_s: float  # On the monotonic clock, which a paused simulator cannot stop.
    timeout_s: float
    revision: int = 0
    answer: str = ""


@dataclass(frozen=True)
class Result:
    request: Request
    ending: Ending
    option: Option | None = None

    def example(self) -> Example | None:
        """The answer as a label. Calling it off counts against every option, which errs on the safe side."""
        if self.ending is Ending.EXPIRED:
            return None
        steps = (Step.of(self.option),) if self.option else NOTHING
        return Example(self.request.situation, steps, steps)


class HelpDesk:
    def __init__(
        self,
        answers: AnswerReader,
        skills: dict[str, Skill],
        on_change: Callable[[list[Request]], None],
        on_result: Callable[[Result], None],
    ) -> None:
        self._answers, self._skills = answers, skills
        self._on_change, self._on_result = on_change, on_result
        self._open: dict[str, Request] = {}
        self._lock = threading.RLock()

    def open(self, situation: Situation, decision: Decision, timeout_s: float) -> str:
        name, deadline_s = secrets.token_hex(4), time.monotonic() + timeout_s
        request = Request(
            name,
            situation,
            decision.question,
            decision.reason,
            decision.offered,
            deadline_s,
            timeout_s,
        )
        with self._lock:
            if len(self._open) >= MAX_OPEN:
                raise AskfirstError(
                    Code.BUSY, f"{MAX_OPEN} questions are already open; answer or cancel some."
                )
            self._keep(request)
        return name

    def answer(self, request_id: str, option: int = 0, text: str = "", abort: bool = False) -> bool:
        """Whether the request is now settled. A rejected answer leaves it as it was."""
        with self._lock:
            self.expire()
            if request_id not in self._open:
                raise AskfirstError(
                    Code.UNKNOWN_REQUEST,
                    f"No request '{request_id[:40]}' is open; it may have ended already.",
                )
            request = replace(self._open[request_id], answer=text)
            if abort:
                left = []
            elif bool(option) == bool(text.strip()):
                raise AskfirstError(
                    Code.ANSWER_REJECTED, "Give one of an option's number, some text, or abort."
                )
            elif option:
                left = [numbered(option, request.options)]
            else:
                left = self._answers.narrow(text, request.options, request.situation)
            if len(left) > 1:
                question = Wording(request.situation, self._skills).question(left)
                deadline_s = time.monotonic() + request.timeout_s
                self._keep(
                    replace(
                        request,
                        options=left,
                        question=question,
                        revision=request.revision + 1,
                        deadline_s=deadline_s,
                    )
                )
                return False
            self._end(Result(request, Ending.CHOSEN, left[0]) if left else Result(request, Ending.ABORTED))
            return True

    def expire(self, everything: bool = False) -> None:
        with self._lock:
            for request in list(self._open.values()):
                if everything or time.monotonic() >= request.deadline_s:
                    self._end(Result(request, Ending.EXPIRED))

    def _keep(self, request: Request) -> None:
        self._open[request.id] = request
        self._on_change(list(self._open.values()))

    def _end(self, result: Result) -> None:
        del self._open[result.request.id]
        self._on_change(list(self._open.values()))
        self._on_result(result)
