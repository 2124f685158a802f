"""The plan_act_executor node: execute_instruction, stop and set_armed."""

import threading
from typing import Any

from askfirst_msgs.action import ExecuteInstruction
from pydantic import Field
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import SetBool, Trigger

from askfirst_core.config import Strict
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.conversions import option_to_msg
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, reporting, run_node
from askfirst_core.skills import load_skills
from plan_act_executor.choreography import Choreographer
from plan_act_executor.embedded import EmbeddedPlanner
from plan_act_executor.gate import SafetyGate
from plan_act_executor.ros.arm import TopicArm
from plan_act_executor.ros.peers import RosPeers
from plan_act_executor.task import Executor, Task

Result = ExecuteInstruction.Result
_OUTCOMES = {
    "ok": Result.DONE,
    Code.REFUSED: Result.REFUSED,
    Code.UNANSWERED: Result.UNANSWERED,
    Code.CANCELLED: Result.CANCELLED,
}
_HALT_TIMEOUT_S = 3.0


class Settings(Strict):
    robot: str = Field(DEFAULT_ROBOT, description="A profile in config/robots.")
    peer_timeout_s: float = Field(
        300.0, gt=0, description="How long to wait for the planner or for perception."
    )


class ExecutorNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("plan_act_executor", namespace=NAMESPACE, **options)
        settings = declare_settings(self, Settings)
        robot = load_robot(settings.robot)
        gate = SafetyGate(robot)
        choreographer = Choreographer(robot, EmbeddedPlanner(robot), gate)
        peers = RosPeers(self, settings.peer_timeout_s)
        self._loop = Executor(robot, load_skills(), peers, TopicArm(self, robot), choreographer, gate)
        self._armed = robot.simulated
        self._halted = threading.Event()  # Apart from _armed, so that re-arming at once cannot revive a task.
        self._busy = threading.Lock()
        self.create_service(Trigger, "stop", self._stop)
        self.create_service(SetBool, "set_armed", self._set_armed)
        self._server = ActionServer(
            self,
            ExecuteInstruction,
            "execute_instruction",
            self._execute,
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    def halt(self) -> bool:
        """Disarm, and say whether any running task has ended."""
        self._armed = False
        self._halted.set()
        if ended := self._busy.acquire(timeout=_HALT_TIMEOUT_S):
            self._busy.release()
        return ended

    def _stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self.halt()
        response.message = (
            "Disarmed until set_armed." if response.success else "Disarmed, but the task has not ended yet."
        )
        return response

    def _set_armed(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success = request.data or self.halt()
        self._armed = request.data
        return response

    def _admit(self, _: ExecuteInstruction.Goal) -> GoalResponse:
        return GoalResponse.ACCEPT if self._busy.acquire(blocking=False) else GoalResponse.REJECT

    def _execute(self, handle: Any) -> ExecuteInstruction.Result:
        def check() -> None:
            if self._halted.is_set():
                raise AskfirstError(Code.CANCELLED, "Stopped; call set_armed to allow motion again.")
            if handle.is_cancel_requested:
                raise AskfirstError(Code.CANCELLED, "Cancelled; the arm holds still.")

        def report(stage: str, detail: str) -> None:
            handle.publish_feedback(ExecuteInstruction.Feedback(stage=stage, detail=detail))

        task, result = (
            Task(handle.request.instruction, handle.request.answer_timeout_s, report, check),
            Result(),
        )
        with reporting(self, result):
            self._halted.clear()
            if not self._armed:
                raise AskfirstError(Code.DISARMED, "The arm is disarmed; call set_armed first.")
            result.status.message = self._loop.run(task)
        self._busy.release()
        result.outcome = _OUTCOMES.get(result.status.code, Result.FAILED)
        result.questions, result.steps = task.questions, [option_to_msg(step) for step in task.done]
        if result.outcome == Result.DONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result


def main() -> None:
    run_node(ExecutorNode, ExecutorNode.halt)


if __name__ == "__main__":
    main()
