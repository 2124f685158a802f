"""Clients of the planner and perception nodes."""

import threading
from collections import deque
from typing import Any

from askfirst_msgs.action import FindAffordance
from askfirst_msgs.msg import HelpResult, PredictionSet
from askfirst_msgs.srv import AnswerHelp, AskForHelp, DescribeScene
from rclpy.action import ActionClient
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import NONE, Option
from askfirst_core.ros.conversions import affordance_from_msg, object_from_msg, object_to_msg, option_from_msg
from askfirst_core.ros.qos import latched
from askfirst_core.ros.waiting import call, checked, send_goal, wait_for
from askfirst_core.scene import SceneObject
from plan_act_executor.task import Task

_POLL_S = 0.05


class RosPeers:
    def __init__(self, node: Node, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        group = MutuallyExclusiveCallbackGroup()
        self._describe = node.create_client(DescribeScene, "describe_scene", callback_group=group)
        self._ask = node.create_client(AskForHelp, "ask_for_help", callback_group=group)
        self._answer = node.create_client(AnswerHelp, "answer_help", callback_group=group)
        self._find = ActionClient(node, FindAffordance, "find_affordance", callback_group=group)
        self._results: deque[HelpResult] = deque(maxlen=100)
        self._changed = threading.Condition()
        node.create_subscription(
            HelpResult, "help_results", self._on_result, latched(50), callback_group=group
        )

    def look(self, task: Task, skip_names: bool = False) -> list[SceneObject]:
        reply = checked(
            call(self._describe, DescribeScene.Request(skip_names=skip_names), self._timeout_s, task.check)
        )
        return [object_from_msg(item) for item in reply.objects]

    def ground(self, task: Task, step: Option) -> tuple[list[SceneObject], list[Affordance]]:
        goal = FindAffordance.Goal(skill=step.skill, object_id=step.object_id, target_id=step.target_id)
        handle = send_goal(self._find, goal, "find_affordance")
        result = checked(
            wait_for(handle.get_result_async(), self._timeout_s, "find_affordance", task.check).result
        )
        return [object_from_msg(item) for item in result.objects], [
            affordance_from_msg(a) for a in result.affordances
        ]

    def decide(self, task: Task, seen: list[SceneObject]) -> Option:
        request = AskForHelp.Request(
            instruction=task.instruction,
            objects=list(map(object_to_msg, seen)),
            timeout_s=float(task.answer_timeout_s),
        )
        # Not interruptible: a request that opens after a cancel must still be closed.
        reply = checked(call(self._ask, request, self._timeout_s))
        decision = reply.prediction_set
        in_set = [option for option in decision.options if option.in_set]
        scores = "; ".join(f"{option.description} ({option.score:.2f})" for option in in_set)
        task.report(
            "decide", f"{decision.decision}: {scores or 'no option'} [calibration: {decision.calibration}]"
        )
        if decision.decision == PredictionSet.ASK:
            task.questions += 1
            task.report("ask", decision.question)
            chosen = self._operator_choice(task, reply.request_id)
            task.report("decide", f"the operator chose: {chosen.description}")
        elif decision.decision == PredictionSet.ACT and len(in_set) == 1:
            chosen = in_set[0]
        else:
            raise AskfirstError(Code.REFUSED, decision.reason)
        if chosen.skill == NONE:
            raise AskfirstError(Code.REFUSED, "None of the readings was meant; say it another way.")
        return option_from_msg(chosen)

    def _operator_choice(self, task: Task, request_id: str) -> Any:
        """The planner expires the request, so waiting ends as long as the planner lives."""
        result = None
        try:
            while result is None:
                task.check()
                if not self._answer.service_is_ready():
                    raise AskfirstError(
                        Code.UNAVAILABLE, "The planner node went away with the question open; restart it."
                    )
                with self._changed:
                    result = self._changed.wait_for(
                        lambda: next((one for one in self._results if one.request_id == request_id), None),
                        _POLL_S,
                    )
        except AskfirstError:
            self._answer.call_async(AnswerHelp.Request(request_id=request_id, abort=True))
            raise
        task.questions += max(result.questions - 1, 0)
        if result.state == HelpResult.ABORTED:
            raise AskfirstError(Code.CANCELLED, "The question was dismissed, so nothing moved.")
        if result.state != HelpResult.CHOSEN:
            raise AskfirstError(Code.UNANSWERED, "The question got no answer, so nothing moved.")
        return result.option

    def _on_result(self, result: HelpResult) -> None:
        with self._changed:
            self._results.append(result)
            self._changed.notify_all()
