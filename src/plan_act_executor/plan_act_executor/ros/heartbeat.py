"""The mover's side of the watchdog."""

import contextlib
import gc
import threading
import time
from collections.abc import Iterator

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Empty
from std_srvs.srv import SetBool

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ros.waiting import call

_PERIOD_S = 0.03
_REPLY_S = 5.0
_STALL_S = 0.2


def disarmed(reason: str, code: Code = Code.DISARMED) -> AskfirstError:
    return AskfirstError(code, f"{reason}; call set_armed to allow motion.")


class Watchdog:
    def __init__(self, node: Node) -> None:
        group = MutuallyExclusiveCallbackGroup()
        self._watch = node.create_client(SetBool, "watch_motion", callback_group=group)
        self._set_armed = node.create_client(SetBool, "set_armed", callback_group=group)
        self._heartbeat = node.create_publisher(Empty, "heartbeat", qos_profile_sensor_data)
        self._beat_at = self._woke_at = 0.0

    def require_armed(self, moving: bool = False) -> int:
        """Returns the time at which it was so, in nanoseconds on the watchdog's clock."""
        try:
            reply = call(self._watch, SetBool.Request(data=moving), _REPLY_S)
        except AskfirstError:
            raise AskfirstError(
                Code.DISARMED, "The watchdog does not answer, so nothing moves; start it on the arm's host."
            ) from None
        if not reply.success:
            raise disarmed(reply.message)
        return int(reply.message or 0)

    def disarm(self) -> None:
        self._set_armed.call_async(SetBool.Request(data=False))

    def outwait_stall(self) -> None:
        """Just after this process has stalled, its joint states are from before the watchdog's halt."""
        now = time.monotonic()
        if now > self._beat_at + _STALL_S or now < self._woke_at + _STALL_S:
            time.sleep(_STALL_S)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """While the block runs, the arm is halted if this process dies, freezes or is cut off."""
        done, self._beat_at = threading.Event(), time.monotonic()

        def beat() -> None:
            while not done.wait(_PERIOD_S):
                self._heartbeat.publish(Empty())
                if (now := time.monotonic()) > self._beat_at + _STALL_S:
                    self._woke_at = now
                self._beat_at = now

        gc.disable()  # With a model loaded, a full collection stops every thread for longer than the limit.
        threading.Thread(target=beat, daemon=True).start()
        try:
            self.require_armed(moving=True)
            yield
        finally:
            self._watch.call_async(SetBool.Request(data=False))
            done.set()
            gc.enable()
