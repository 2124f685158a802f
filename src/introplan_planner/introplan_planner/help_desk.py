"""Keeps the questions that wait for an operator. Each one ends exactly once."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import MAX_TEXT_CHARS
from askfirst_core.skills import Skill
from introplan_planner.answers import AnswerReader
from introplan_planner.help_requests import Ending, Picture, Request, Result
from introplan_planner.help_store import HelpStore
from introplan_planner.questions import Wording
from introplan_planner.replies import Pixel, numbered, typed_click
from introplan_planner.situation import require_short

MAX_OPEN = 100
KEPT_RESULTS = 1000


class HelpDesk:
    def __init__(
        self,
        answers: AnswerReader,
        skills: dict[str, Skill],
        store: HelpStore,
        on_change: Callable[[list[Request]], None],
        on_result: Callable[[Result], None],
    ) -> None:
        self._answers, self._skills, self._store = answers, skills, store
        self._on_change, self._on_result = on_change, on_result
        requests, results = store.load()
        self._open = {request.id: request for request in requests}
        self.ended = {result.request.id: result for result in results}
        self._lock = threading.RLock()
        on_change(requests)

    def open(self, request: Request) -> str:
        request.require_answerable()
        request = replace(request, id=secrets.token_hex(4))
        with self._lock:
            self.supersede(request.asker)
            if len(self._open) >= MAX_OPEN:
                raise AskfirstError(
                    Code.BUSY, f"{MAX_OPEN} questions are already open; answer or cancel some."
                )
            self._keep(request)
        return request.id

    def answer(
        self,
        request_id: str,
        option: int = 0,
        text: str = "",
        abort: bool = False,
        click: Pixel | None = None,
        revision: int | None = None,
    ) -> bool:
        """Whether the request is now settled. A rejected answer leaves it as it was."""
        require_short("answer", text, MAX_TEXT_CHARS)
        with self._lock:
            request = replace(self._find(request_id), answer=text)
            if abort:
                left = []
            elif revision not in (None, request.revision):
                raise AskfirstError(
                    Code.ANSWER_REJECTED, "Another answer has narrowed the question since; look at it again."
                )
            elif sum(map(bool, (option, text.strip(), click))) != 1:
                raise AskfirstError(
                    Code.ANSWER_REJECTED, "Give one of an option's number, some text, a click, or abort."
                )
            elif click := click or typed_click(text):
                request.require_clickable(click)
                if request.accepts_click:
                    self._end(Result(request, Ending.CHOSEN, click=click))
                    return True
                left = request.pointed_at(click)
            elif option:
                left = [numbered(option, request.options)]
            else:
                left = self._answers.narrow(text, request.options, request.situation)
            if len(left) > 1:
                wording = Wording(request.situation, self._skills)
                question = wording.question(left) if all(map(wording.is_step, left)) else request.question
                self._keep(replace(request, options=left, question=question, revision=request.revision + 1))
                return False
            self._end(Result(request, Ending.CHOSEN, left[0]) if left else Result(request, Ending.ABORTED))
            return True

    def result(self, request_id: str) -> Result | None:
        """None while it is open."""
        with self._lock:
            self.expire()
            if request_id not in self._open and request_id not in self.ended:
                raise AskfirstError(
                    Code.UNKNOWN_REQUEST,
                    f"No request '{request_id[:40]}' is open or among the last {KEPT_RESULTS} that ended.",
                )
            return self.ended.get(request_id)

    def give_up(self, request_id: str) -> None:
        """End it as if its time had run out, which says nothing about its options."""
        with self._lock:
            self._end(Result(self._find(request_id), Ending.EXPIRED))

    def expire(self) -> None:
        self._end_those(lambda request: time.monotonic() >= request.deadline_s, Ending.EXPIRED)

    def supersede(self, asker: str) -> None:
        self._end_those(lambda request: bool(asker) and request.asker == asker, Ending.SUPERSEDED)

    def _end_those(self, due: Callable[[Request], bool], ending: Ending) -> None:
        with self._lock:
            for request in list(filter(due, self._open.values())):
                self._end(Result(request, ending))

    def _find(self, request_id: str) -> Request:
        if not (result := self.result(request_id)):
            return self._open[request_id]
        how = "was already answered" if result.ending is Ending.CHOSEN else f"was already {result.ending}"
        chosen = f": {result.option.description}" if result.option else ""
        raise AskfirstError(Code.ALREADY_ENDED, f"That question {how}{chosen}.")

    def _keep(self, request: Request) -> None:
        self._open[request.id] = request = replace(request, deadline_s=time.monotonic() + request.timeout_s)
        self._store.keep(request)
        self._on_change(list(self._open.values()))

    def _end(self, result: Result) -> None:
        request = self._open.pop(result.request.id)
        self.ended[request.id] = kept = replace(result, request=replace(result.request, picture=Picture()))
        self._store.end(kept)
        for request_id in list(self.ended)[:-KEPT_RESULTS]:
            del self.ended[request_id]
            self._store.forget(request_id)
        self._on_change(list(self._open.values()))
        self._on_result(result)
