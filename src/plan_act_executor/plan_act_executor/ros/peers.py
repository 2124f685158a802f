"""Clients of the planner and perception nodes."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from askfirst_msgs.action import FindAffordance
from askfirst_msgs.msg import HelpRequest, Inquiry, PredictionSet, Status, StepResult
from askfirst_msgs.srv import AskForHelp, DescribeScene
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import Image

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import NONE, Option
from askfirst_core.pictures import jpeg
from askfirst_core.ros import conversions
from askfirst_core.ros.actions import ActionClient
from askfirst_core.ros.conversions import (
    object_from_msg,
    object_to_msg,
    option_from_msg,
    option_to_msg,
    seconds,
)
from askfirst_core.ros.help import HelpLine
from askfirst_core.ros.images import color_from_msg, picture_to_msg
from askfirst_core.ros.pulses import Pulses
from askfirst_core.ros.qos import latched
from askfirst_core.ros.waiting import call, checked, send_goal, wait_for
from askfirst_core.scene import SceneObject
from plan_act_executor.task import Decision, Task

_PICTURE_TIMEOUT_S = 10.0
_PLANNER, _PERCEPTION = "introplan_planner", "moka_affordance"


class RosPeers:
    def __init__(self, node: Node, timeout_s: float, pictures: bool) -> None:
        self._timeout_s = timeout_s
        group = MutuallyExclusiveCallbackGroup()
        self._describe = node.create_client(DescribeScene, "describe_scene", callback_group=group)
        self._ask = node.create_client(AskForHelp, "ask_for_help", callback_group=group)
        self._find = ActionClient(node, FindAffordance, "find_affordance", callback_group=group)
        self._results = node.create_publisher(StepResult, "step_results", 10)
        self._help, self._pulses = HelpLine(node), Pulses(node)
        self._seeing: tuple[Task, Callable[[], None]] | None = None
        self._marked, self._changed = Image(), threading.Condition()
        if pictures:
            node.create_subscription(Image, "marked_image", self._on_marked, latched(), callback_group=group)

    def look(self, task: Task, skip_names: bool = False, phrases: Sequence[str] = ()) -> list[SceneObject]:
        request = DescribeScene.Request(skip_names=skip_names, phrases=list(phrases), inquiry=_inquiry(task))
        reply = call(self._describe, request, self._timeout_s, self._perception(task))
        return _taken_in(task, reply)

    def picture(self, task: Task) -> bytes:
        with self._changed:
            if not self._changed.wait_for(
                lambda: self._marked.width and seconds(self._marked.header.stamp) >= task.seen_s,
                _PICTURE_TIMEOUT_S,
            ):
                raise AskfirstError(
                    Code.NO_FRAME, "No picture came on marked_image; check the perception node."
                )
            return jpeg(color_from_msg(self._marked))

    def ground(self, task: Task, step: Option) -> tuple[list[SceneObject], list[Affordance]]:
        goal = FindAffordance.Goal(step=option_to_msg(step), inquiry=_inquiry(task))
        check = self._perception(task)
        handle = send_goal(self._find, goal, "find_affordance")
        try:
            result = wait_for(handle.get_result_async(), self._timeout_s, "find_affordance", check).result
        except AskfirstError:
            handle.cancel_goal_async()
            raise
        return _taken_in(task, result), list(map(conversions.affordance_from_msg, result.affordances))

    def tell(self, step: Option, affordance: Affordance, error: AskfirstError | None) -> None:
        status = Status(code=error.code.value, message=error.message) if error else Status()
        keypoints = list(map(conversions.keypoint_to_msg, affordance.keypoints))
        self._results.publish(StepResult(step=option_to_msg(step), keypoints=keypoints, status=status))

    def consult(self, task: Task, text: str, seen: list[SceneObject]) -> Decision:
        request = AskForHelp.Request(instruction=text, objects=list(map(object_to_msg, seen)), consult=True)
        check = _both(task.check, self._planner(task))
        return _decision(checked(call(self._ask, request, self._timeout_s, check)).prediction_set)

    def decide(self, task: Task, text: str, seen: list[SceneObject]) -> Option:
        request = AskForHelp.Request(
            instruction=text,
            objects=list(map(object_to_msg, seen)),
            timeout_s=float(task.answer_timeout_s),
            asker=self._help.asker,
            picture=picture_to_msg(task.picture),
        )
        # Not interruptible: a request that opens after a cancel must still be closed.
        reply = checked(call(self._ask, request, self._timeout_s, self._planner(task)))
        decision = _decision(reply.prediction_set)
        if decision.verdict == PredictionSet.ACT:
            return decision.offered[0]
        if decision.verdict != PredictionSet.ASK:
            raise AskfirstError(Code.REFUSED, decision.reason)
        task.questions += 1
        task.report("ask", reply.prediction_set.question)
        answer = self._help.answer_to(reply.request_id, task.check)
        task.questions += max(answer.questions - 1, 0)
        task.report("decide", f"the operator chose: {answer.option.description}")
        return option_from_msg(answer.option)

    def choose(self, task: Task, question: str, options: Sequence[str], check: Callable[[], None]) -> int:
        offered = [Option("", description=text, in_set=True) for text in options]
        return list(options).index(self._put(task, question, offered, [], check).description)

    def confirm(self, task: Task, question: str, step: Option, seen: list[SceneObject]) -> None:
        self._put(task, question, [step], seen, task.check)

    def _put(
        self,
        task: Task,
        question: str,
        options: list[Option],
        seen: list[SceneObject],
        check: Callable[[], None],
    ) -> Option:
        task.questions += 1
        task.report("ask", question)
        request = HelpRequest(
            instruction=task.instruction,
            question=question,
            options=list(map(option_to_msg, options)),
            objects=list(map(object_to_msg, seen)),
            picture=picture_to_msg(task.picture),
        )
        self._pulses.await_beat(_PLANNER, check)
        answer = self._help.ask(request, task.answer_timeout_s, check)
        task.questions += max(answer.questions - 1, 0)
        return option_from_msg(answer.option)

    def _planner(self, task: Task) -> Callable[[], None]:
        """The check for one call. The planner keeps nothing of a task, so it may restart between calls."""
        self._pulses.await_beat(_PLANNER, task.check)
        return self._pulses.watch(_PLANNER)

    def _perception(self, task: Task) -> Callable[[], None]:
        """The check for a call. A task ends if perception restarts, since ids then mean other objects."""
        self._pulses.await_beat(_PERCEPTION, task.check)
        if not (self._seeing and self._seeing[0] is task):
            self._seeing = (task, self._pulses.watch(_PERCEPTION))
        (check := _both(task.check, self._seeing[1]))()
        return check

    def _on_marked(self, image: Image) -> None:
        with self._changed:
            self._marked = image
            self._changed.notify_all()


def _both(first: Callable[[], None], second: Callable[[], None]) -> Callable[[], None]:
    def check() -> None:
        first()
        second()

    return check


def _taken_in(task: Task, reply: Any) -> list[SceneObject]:
    task.questions += reply.questions
    task.seen, task.picture = list(map(object_from_msg, checked(reply).objects)), bytes(reply.picture.data)
    task.seen_s = seconds(reply.header.stamp)
    return task.seen


def _decision(message: PredictionSet) -> Decision:
    offered = [option_from_msg(one) for one in message.options if one.in_set and one.skill != NONE]
    return Decision(message.decision, offered, message.reason, list(message.unmatched), message.calibration)


def _inquiry(task: Task) -> Inquiry:
    return Inquiry(instruction=task.instruction, answer_timeout_s=float(task.answer_timeout_s))
