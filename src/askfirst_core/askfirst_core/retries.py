"""Requests to a model's endpoint, with a deadline that holds, a few more tries, and a way to interrupt."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextvars import ContextVar

_POLL_S = 0.05
_BACKOFF_S = 0.5
_PASSING = (408, 409, 429)  # As are those from 500.


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextlib.contextmanager
def interruptible(check: Callable[[], None]) -> Iterator[None]:
    """While the block runs, `check` may raise to end this thread's wait for a model."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def retried[Reply](request: Callable[[], Reply], timeout_s: float, retries: int) -> Reply:
    """Only failures that may pass are tried again, and never after a pause longer than the timeout."""
    import openai  # Slow to import, and most runs use no endpoint.

    for number in range(retries):
        pause_s = _BACKOFF_S * 2**number
        try:
            return _attempt(request, timeout_s)
        except (TimeoutError, openai.APIConnectionError):
            pass
        except openai.APIStatusError as error:
            with contextlib.suppress(KeyError, ValueError):
                pause_s = float(error.response.headers["retry-after"])
            passing = error.status_code in _PASSING or error.status_code >= 500
            if not (passing and pause_s <= timeout_s):
                raise
        _wait(Future(), pause_s)
    return _attempt(request, timeout_s)


def _attempt[Reply](request: Callable[[], Reply], timeout_s: float) -> Reply:
    """On a thread that can be left behind: the library's timeout starts anew with each byte."""
    reply: Future[Reply] = Future()

    def ask() -> None:
        try:
            reply.set_result(request())
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    _wait(reply, timeout_s)
    return reply.result(timeout=0)


def _wait(future: Future, timeout_s: float) -> None:
    deadline = time.monotonic() + timeout_s
    while not wait([future], _POLL_S).done and time.monotonic() < deadline:
        _check.get()()
