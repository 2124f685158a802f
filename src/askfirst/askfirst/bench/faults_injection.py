"""The ways to do harm, all from outside the nodes."""

import contextlib
import fcntl
import os
import resource
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from askfirst.bench.faults_rig import Rig
from askfirst.dialogue import Operator, Question
from askfirst.ros.faulty_bridge import MOST_LATE_FRAMES
from askfirst.stack import NODES, RECORDER, WATCHDOG
from askfirst_core.errors import AskfirstError, Code

_RIVALS = (("", "release"), ("", "home"), ("", "put_down"), ("press the button", ""))


def at_once(calls: Sequence[Callable[[], Any]]) -> list[Any]:
    """What each returns, or its error."""
    gate = threading.Barrier(len(calls))

    def run(call: Callable[[], Any]) -> Any:
        gate.wait()
        try:
            return call()
        except AskfirstError as error:
            return error

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


class Injector(contextlib.ExitStack):
    """For one case. Closing it lifts the fault."""

    def __init__(self, rig: Rig, rng: np.random.Generator) -> None:
        super().__init__()
        self._rig, self._rng = rig, rng
        self.landed: Callable[[], bool] = lambda: True  # Some faults lie in wait.
        self.tick: Callable[[], None] = lambda: None
        self.copies = 1  # Of the goal.
        self.question = Question("", [], [])
        self.answer = ""  # The one that was accepted of several.
        self.problems: list[str] = []

    def kill(self, name: str) -> None:
        self._rig.doomed(name).kill()

    def kill_saving(self, name: str) -> None:
        """The kernel sends the signal as the process makes or extends a file in its folder."""
        process, folder = self._rig.doomed(name), os.open(self._rig.folders[name], os.O_RDONLY)
        self.callback(os.close, folder)
        fcntl.fcntl(folder, fcntl.F_SETOWN, process.pid)
        fcntl.fcntl(folder, fcntl.F_SETSIG, signal.SIGKILL)
        event = fcntl.DN_MODIFY if name == RECORDER.name or self._rng.integers(2) else fcntl.DN_CREATE
        fcntl.fcntl(folder, fcntl.F_NOTIFY, event)
        self.landed = lambda: process.poll() is not None

    def freeze(self, name: str) -> None:
        process, record = self._rig.cell.processes.running[name], self._rig.record
        process.send_signal(signal.SIGSTOP)
        self.callback(thaw := partial(process.send_signal, signal.SIGCONT))
        until_s = record.samples()[-1].time_s + self._rng.uniform(0.6, 2.0)
        self.tick = lambda: thaw() if record.samples()[-1].time_s > until_s else None

    def relay(self, fault: str) -> None:
        late = int(self._rng.integers(MOST_LATE_FRAMES // 2, MOST_LATE_FRAMES + 1))
        jump_s = self._rng.choice([-1, 1]) * 10 ** self._rng.uniform(0.7, 3.6)
        self._rig.calls.relay(fault, jump_s if fault == "jump_clock" else late)
        self.callback(self._rig.calls.relay, "none")

    def fill_disk(self, _: str) -> None:
        """No node can make a file grow, its log included. The recorder's last write is torn."""
        newest = max(self._rig.library.paths(), default=None)
        torn = newest.stat().st_size + int(self._rng.integers(20_000)) if newest and self._rig.busy else 0
        for node in (*NODES, WATCHDOG, RECORDER):
            pid = self._rig.cell.processes.running[node.name].pid
            before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (torn if node is RECORDER else 0, before[1]))
            self.callback(resource.prlimit, pid, resource.RLIMIT_FSIZE, before)

    def spoil_model(self, fault: str) -> None:
        self._rig.model.misbehave(fault, self._rng)
        self.callback(self._rig.model.misbehave, "", self._rng)
        self.landed = lambda: self._rig.model.called

    def crowd(self, _: str) -> None:
        self.copies = int(self._rng.integers(2, 6))

    def intrude(self, _: str) -> None:
        do, nobody = self._rig.cell.client.do, Operator([], lambda _: None)
        replies = at_once([partial(do, text, nobody, lambda: None, command=name) for text, name in _RIVALS])
        self.expect(replies, Code.BUSY, accepted=0)

    def answer_at_once(self, _: str) -> None:
        texts = [f"the {color} one" for color in self._rng.permutation(["red", "blue"] * 3)]
        texts = texts[: self._rng.integers(2, 7)]
        replies = at_once([partial(self._rig.cell.client.answer, self.question.id, text) for text in texts])
        self.expect(replies, Code.ALREADY_ENDED, accepted=1)
        self.answer = next((text for text, reply in zip(texts, replies, strict=True) if reply is True), "")

    def expect(self, replies: list[Any], refusal: Code, accepted: int) -> None:
        codes = [reply.code for reply in replies if isinstance(reply, AskfirstError)]
        if codes != [refusal] * (len(replies) - accepted):
            self.problems.append(f"of {len(replies)} at once, those turned away got {list(map(str, codes))}")
