"""Whether another node still lives, by its diagnostics.

DDS takes 20 s to forget a killed server, and never tells a caller that a new one has taken its place.
"""

import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.qos import latched

OVERDUE_S = 2.0  # Also the longest that a new node works before it first reports.
_SILENT_S = 10.0
_RESTART_S = 25.0
_POLL_S = 0.05


class Pulses:
    """Of the nodes in the same namespace. One that has never reported is not judged."""

    def __init__(self, node: Node, on_restart: Callable[[str], None] = lambda name: None) -> None:
        self._on_restart = on_restart
        self._prefix = f"{node.get_namespace().rstrip('/')}/"
        self._heard: dict[str, tuple[str, float]] = {}
        node.create_subscription(
            DiagnosticArray,
            "/diagnostics",
            self._on_report,
            latched(20),
            callback_group=MutuallyExclusiveCallbackGroup(),
        )

    def life(self, name: str) -> str:
        """Differs each time that the node starts; empty until it has reported."""
        return self._last(name)[0]

    def await_beat(self, name: str, check: Callable[[], None]) -> None:
        """A request to a node that is just restarting would be lost."""
        deadline = time.monotonic() + _RESTART_S
        while self.life(name) and time.monotonic() > self._last(name)[1] + OVERDUE_S:
            check()
            if time.monotonic() > deadline:
                raise _silent(name)
            time.sleep(_POLL_S)

    def watch(self, name: str) -> Callable[[], None]:
        """A check, to be called often, that raises once the node has fallen silent or has started anew."""
        known, silent_s, polled_at = self._last(name), 0.0, time.monotonic()

        def check() -> None:
            nonlocal known, silent_s, polled_at
            last, now = self._last(name), time.monotonic()
            if known[0] and last[0] != known[0]:
                raise AskfirstError(Code.UNAVAILABLE, f"{name} was restarted meanwhile; ask again.")
            # A long gap between checks may be this process's own stall.
            silent_s = silent_s + min(now - polled_at, 1.0) if last == known else 0.0
            known, polled_at = last, now
            if known[0] and silent_s > _SILENT_S:
                raise _silent(name)

        return check

    def _last(self, name: str) -> tuple[str, float]:
        return self._heard.get(self._prefix + name, ("", 0.0))

    def _on_report(self, report: DiagnosticArray) -> None:
        for status in report.status:
            before = self._heard.get(status.name)
            self._heard[status.name] = (status.hardware_id, time.monotonic())
            if before and before[0] != status.hardware_id:
                self._on_restart(status.name.removeprefix(self._prefix))


def _silent(name: str) -> AskfirstError:
    return AskfirstError(Code.UNAVAILABLE, f"{name} has fallen silent; check its log, and that it runs.")
