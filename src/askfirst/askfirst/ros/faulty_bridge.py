"""The simulator's bridge with a relay on its sensor topics, which the fault benchmark tells to misbehave."""

from collections import deque
from typing import Any

from rcl_interfaces.srv import SetParameters
from sensor_msgs.msg import CameraInfo, Image, JointState

from askfirst_core.ros.conversions import seconds, time_to_msg
from askfirst_core.ros.nodes import run_node
from askfirst_sim.bridge import Bridge

SERVICE = "inject_fault"  # Each parameter names a fault and gives its size.
MOST_LATE_FRAMES = 12


class _Relay:
    def __init__(self, bridge: "FaultyBridge", publisher: Any) -> None:
        self._bridge, self._publisher = bridge, publisher
        self._past: deque[tuple[Any, float, str]] = deque(maxlen=MOST_LATE_FRAMES + 1)

    def publish(self, message: Any) -> None:
        bridge, stamp_s, frame = self._bridge, seconds(message.header.stamp), message.header.frame_id
        joints = isinstance(message, JointState)
        if bridge.fault == ("stop_joint_states" if joints else "stop_frames"):
            return
        fault = "" if joints else bridge.fault
        if fault == "repeat_frame":
            message = self._past[-1][0]
        else:
            self._past.append((message, stamp_s, frame))
        if fault == "delay_frames":
            message, stamp_s, frame = self._past[-min(int(bridge.size) + 1, len(self._past))]
        if stamp_s + bridge.offset_s < 0:
            bridge.offset_s = -stamp_s
        message.header.stamp = time_to_msg(stamp_s + bridge.offset_s)
        # Every listener keeps a static transform, so it goes missing only for a frame that it never had.
        message.header.frame_id = "unknown_camera" if fault == "lose_transform" else frame
        self._publisher.publish(message)


class FaultyBridge(Bridge):
    def __init__(self) -> None:
        self.fault, self.size, self.offset_s = "", 0.0, 0.0
        super().__init__()
        self.create_service(SetParameters, SERVICE, self._inject)

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        publisher = super().create_publisher(*arguments, **options)
        return _Relay(self, publisher) if publisher.msg_type in (Image, CameraInfo, JointState) else publisher

    def _inject(self, request: Any, response: Any) -> Any:
        [parameter] = request.parameters
        self.fault, self.size = parameter.name, parameter.value.double_value
        if self.fault == "jump_clock":
            self.offset_s += self.size
        elif self.fault == "abort_controller":
            self._controllers.hold()
        return response


if __name__ == "__main__":
    run_node(FaultyBridge, Bridge.disconnect, threaded=False)
