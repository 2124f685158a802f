"""Limits how often a client may call."""

import threading
import time
from collections.abc import Callable

from askfirst_core.errors import AskfirstError, Code


class RateLimit:
    """A token bucket: `burst` calls at once, and `per_s` a second from then on."""

    def __init__(self, per_s: float, burst: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_s, self._burst, self._clock = per_s, burst, clock
        self._left, self._counted_at = float(burst), clock()
        self._lock = threading.Lock()

    def admit(self) -> None:
        """Counts a call, or refuses it. A refused call is not counted."""
        with self._lock:
            before, self._counted_at = self._counted_at, self._clock()
            self._left = min(self._burst, self._left + (self._counted_at - before) * self._per_s)
            if self._left < 1:
                raise AskfirstError(Code.BUSY, f"The limit is {self._per_s:g} calls a second; slow down.")
            self._left -= 1
