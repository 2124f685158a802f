"""Child processes that never outlive the command."""

import contextlib
import ctypes
import math
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

from askfirst.runtime.logs import last_line
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import RESTARTED_VARIABLE

_PR_SET_PDEATHSIG = 1
_GRACE_S = 4.0
TRIAL_S = 30.0
_INTERRUPTS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """A second Ctrl-C must not cut the clean-up short."""
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in _INTERRUPTS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


class Processes(contextlib.AbstractContextManager):
    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self.running: dict[str, subprocess.Popen] = {}
        self._starts: dict[str, tuple[float, dict[str, str]]] = {}
        self._optional: set[str] = set()
        self._stop_signals: dict[str, signal.Signals] = {}
        logs.mkdir(exist_ok=True)

    def start(
        self,
        name: str,
        command: list[str],
        environment: dict[str, str],
        optional: bool = False,
        stop: signal.Signals = signal.SIGTERM,
        again: bool = False,
    ) -> None:
        self._starts[name] = (time.monotonic() if again else -math.inf, environment)
        self._stop_signals[name] = stop
        prctl = ctypes.CDLL(None).prctl
        with (self._logs / f"{name}.log").open("a" if again else "w") as log:
            self.running[name] = subprocess.Popen(
                command,
                env={**os.environ, **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C comes to us alone, so that the arm is halted first.
                preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),  # Covers our own sudden death.
            )
        if optional:
            self._optional.add(name)

    def check(self) -> None:
        """Raises if one has ended."""
        if ended := self._ended():
            raise self._failure(ended[0])

    def revive(self, tell: Callable[[str], None]) -> list[str]:
        """Starts again those that have ended, and names them. Raises if that was tried only a moment ago."""
        ended = self._ended()
        for name in ended:
            process, (started_at, environment) = self.running[name], self._starts[name]
            if time.monotonic() < started_at + TRIAL_S:
                raise self._failure(name)
            tell(f"{name} ended with status {process.returncode}, and is started again.")
            command, environment = cast(list[str], process.args), {**environment, RESTARTED_VARIABLE: "1"}
            self.start(name, command, environment, stop=self._stop_signals[name], again=True)
        return ended

    def _ended(self) -> list[str]:
        return [
            name
            for name, one in self.running.items()
            if one.poll() is not None and name not in self._optional
        ]

    def _failure(self, name: str) -> AskfirstError:
        log, status = self._logs / f"{name}.log", self.running[name].returncode
        return AskfirstError(
            Code.UNAVAILABLE, f"{name} ended with status {status} ({last_line(log)[:200]}); see {log}."
        )

    def __exit__(self, *_: object) -> None:
        with uninterrupted():
            self._signal(self._stop_signals)
            deadline = time.monotonic() + _GRACE_S
            while time.monotonic() < deadline and any(p.poll() is None for p in self.running.values()):
                time.sleep(0.02)
            self._signal(dict.fromkeys(self.running, signal.SIGKILL))
            for process in self.running.values():
                process.wait()

    def _signal(self, numbers: dict[str, signal.Signals]) -> None:
        for name, process in self.running.items():
            with contextlib.suppress(ProcessLookupError):  # A launcher's children may outlive it.
                os.killpg(process.pid, numbers[name])
