"""The arm_watchdog node. It runs on the arm's host, keeps the armed state, and halts the arm by itself."""

import os
import time
from dataclasses import dataclass, field
from typing import Any

from askfirst_msgs.msg import Status
from pydantic import Field
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from std_msgs.msg import Empty
from std_srvs.srv import SetBool, Trigger

from askfirst_core.config import Strict
from askfirst_core.errors import Code
from askfirst_core.extras import installed
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.diagnostics import diagnose
from askfirst_core.ros.joints import JointMonitor
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, run_node
from askfirst_core.ros.qos import latched
from askfirst_core.storage import RESTARTED_VARIABLE
from plan_act_executor.ros.brake import BRAKING_S, Brake
from plan_act_executor.silence import Silence
from plan_act_executor.tracking import at_rest

_TICK_S = 0.02
_CONFIRM_S = 3.0


class Settings(Strict):
    robot: str = Field(DEFAULT_ROBOT, description="A profile in config/robots, or the path of one.")
    heartbeat_timeout_s: float = Field(0.2, ge=0.1, le=2, description="Silence that halts a moving arm.")


@dataclass
class _Halt:
    braked_s: float  # On the robot's clock.
    waiting: Silence
    rested: Future = field(default_factory=Future)


class WatchdogNode(Node):
    """No callback blocks, so one thread serves them all and they need no locks."""

    def __init__(self, **options: Any) -> None:
        super().__init__("arm_watchdog", namespace=NAMESPACE, **options)
        self._settings = declare_settings(self, Settings)
        self._robot = robot = load_robot(self._settings.robot)
        self._joints = JointMonitor(self, robot)
        self._brake = Brake(self, robot, self._joints)
        self._silence: Silence | None = None  # Of the executor, while it moves the arm.
        self._overdue = False
        self._halt: _Halt | None = None
        self._unhealthy = ""
        self._armed = self.create_publisher(Status, "armed", latched())
        if os.environ.get(RESTARTED_VARIABLE):  # It cannot know whether a stop was in force.
            self._set_disarmed("The watchdog was restarted")
        else:
            self._set_disarmed("" if robot.simulated else "The arm starts disarmed")
        self._halts = self.create_publisher(Status, "halts", 10)
        self.create_subscription(Empty, "heartbeat", self._on_heartbeat, qos_profile_sensor_data)
        if health := robot.arm.health:
            package, _, name = health.type.split("/")
            kind = getattr(installed(f"{package}.msg"), name)
            qos = latched() if health.latched else qos_profile_sensor_data
            self.create_subscription(kind, health.topic, self._on_health, qos)
        self._ticks = self.create_timer(_TICK_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        waiting = ReentrantCallbackGroup()
        self.create_service(Trigger, "stop", self._stop, callback_group=waiting)
        self.create_service(SetBool, "set_armed", self._set_armed, callback_group=waiting)
        self.create_service(SetBool, "watch_motion", self._watch)

    def before_exit(self) -> None:
        if self._silence:
            self._disarm(Code.UNAVAILABLE, "The watchdog was shut down")
            time.sleep(5 * _TICK_S)  # For the commands to leave.

    async def _stop(self, _: Any, response: Any) -> Any:
        response.success = await self._disarm(Code.CANCELLED, "The arm was stopped")
        response.message = (
            "At rest, and disarmed until set_armed."
            if response.success
            else "Disarmed, but joint states do not confirm that the arm is at rest; use its emergency stop."
        )
        return response

    async def _set_armed(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if not request.data:
            return await self._stop(request, response)
        if self._halt:
            await self._halt.rested
        if self._unhealthy or self._halt:
            response.message = f"{self._unhealthy or 'The arm is being stopped'}; clear that first."
        else:
            self._set_disarmed("")
            response.success, response.message = True, "Armed."
        return response

    def _watch(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        """True starts a motion and false ends it. Both tell why the arm may not move, or else the time."""
        response.success, response.message = not self._disarmed, self._disarmed or str(time.time_ns())
        self._silence, self._overdue = None, False
        if request.data and response.success:
            # It must be overdue at two ticks running, since a heartbeat may be queued behind the first.
            self._silence = Silence(self._settings.heartbeat_timeout_s - _TICK_S, self._robot_s())
            self._ticks.reset()
        return response

    def _on_heartbeat(self, _: Empty) -> None:
        if self._silence:
            values, silence_s = diagnose(self).values, round(self._silence.length_s(self._robot_s()), 3)
            values["longest_silence_s"] = max(values.get("longest_silence_s", 0), silence_s)
            self._silence.heard(self._robot_s())

    def _on_health(self, message: Any) -> None:
        health, was = self._robot.arm.health, self._unhealthy
        assert health
        value = getattr(message, health.field)
        self._unhealthy = "" if value in health.ok else f"The robot stopped itself ({health.field} {value})"
        if self._unhealthy and not was:
            self._disarm(Code.ARM_FAULT, self._unhealthy)

    def _tick(self) -> None:
        overdue, self._overdue = (
            self._overdue,
            bool(self._silence and self._silence.too_long(self._robot_s())),
        )
        if overdue and self._overdue:
            self._disarm(Code.ARM_FAULT, "The executor's heartbeat stopped during a motion")
        if halt := self._halt:
            # Disarmed, the arm is the user's to move by other means; we brake only until it first rests.
            self._brake.catch_up()
            rested = at_rest(self._joints.since(halt.braked_s))
            if rested or halt.waiting.too_long(self._robot_s()):
                self._halt = None
                halt.rested.set_result(rested)
            elif self._robot_s() > halt.braked_s + BRAKING_S:
                self._brake.apply()
                halt.braked_s = self._robot_s()
        elif not self._silence:
            self._ticks.cancel()

    def _disarm(self, code: Code, reason: str) -> Future:
        """The future tells whether the arm came to rest."""
        self._brake.apply()
        self._silence = None
        self._set_disarmed(self._disarmed or reason)
        self._halts.publish(Status(code=code.value, message=self._disarmed))
        self.get_logger().warning(reason)
        self._halt = self._halt or _Halt(self._robot_s(), Silence(_CONFIRM_S, self._robot_s()))
        self._ticks.reset()
        return self._halt.rested

    def _set_disarmed(self, reason: str) -> None:
        self._disarmed = reason
        status = Status(code=Code.DISARMED.value, message=f"{reason}.") if reason else Status()
        self._armed.publish(status)
        diagnose(self).record(status.code, status.message)

    def _robot_s(self) -> float:
        return state.stamp_s if (state := self._joints.latest()) else 0.0


def main() -> None:
    run_node(WatchdogNode, WatchdogNode.before_exit, threaded=False)


if __name__ == "__main__":
    main()
