"""A client of a running stack: gives instructions, relays questions, and receives pictures."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import rclpy
from askfirst_msgs.action import ExecuteInstruction
from askfirst_msgs.msg import HelpRequestArray, TaskState
from askfirst_msgs.srv import AnswerHelp, AskForHelp, DescribeScene
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_srvs.srv import SetBool, Trigger

from askfirst.dialogue import Operator, Question
from askfirst.outcome import Outcome
from askfirst.stack import EXECUTOR, PLANNER
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.actions import ActionClient
from askfirst_core.ros.conversions import object_from_msg, option_from_msg
from askfirst_core.ros.images import color_from_msg
from askfirst_core.ros.joints import JointMonitor
from askfirst_core.ros.nodes import NAMESPACE, spinning
from askfirst_core.ros.pulses import Pulses
from askfirst_core.ros.qos import latched
from askfirst_core.ros.waiting import call, checked, send_goal, wait_for

_POLL_S = 0.02
_DISCOVERY_S = 5.0
_LAST_WORDS_S = 3.0


class StackClient(Node):
    def __init__(self, robot: RobotProfile, **options: Any) -> None:
        super().__init__("askfirst_command", namespace=NAMESPACE, **options)
        self._robot = robot
        self.joints = JointMonitor(self, robot)
        self._execute = ActionClient(self, ExecuteInstruction, "execute_instruction")
        self.pulses = Pulses(self)
        # Unlike the action's feedback, this topic keeps what was said before we were discovered.
        self._events: deque[TaskState] = deque(maxlen=1000)
        self.create_subscription(TaskState, "task", lambda event: self._events.append(event), latched(100))
        self._answer = self.create_client(AnswerHelp, "answer_help")
        self._ask = self.create_client(AskForHelp, "ask_for_help")
        self._describe = self.create_client(DescribeScene, "describe_scene")
        self._requests: list = []
        self._listed = threading.Event()
        self.create_subscription(HelpRequestArray, "help_requests", self._on_requests, latched())
        self.camera_works = threading.Event()
        self.create_subscription(
            CameraInfo, robot.camera.info, lambda _: self.camera_works.set(), qos_profile_sensor_data
        )
        self._marked: Image | None = None
        self.marked_step: Image | None = None
        self.create_subscription(Image, "marked_image", self._on_marked, latched())

    def helps(self) -> bool:
        return self._answer.service_is_ready() and self._ask.service_is_ready()

    def ready(self) -> bool:
        return self.helps() and self._execute.server_is_ready() and self._describe.service_is_ready()

    def marked_image(self) -> np.ndarray | None:
        """That of the last step that was grounded, or else of the last look."""
        image = self.marked_step or self._marked
        return color_from_msg(image) if image else None

    def watch_camera(self, receive: Callable[[np.ndarray], None]) -> None:
        self.create_subscription(
            Image,
            self._robot.camera.color,
            lambda image: receive(color_from_msg(image)),
            qos_profile_sensor_data,
        )

    def finds_a_stack(self) -> bool:
        deadline = time.monotonic() + _DISCOVERY_S
        while (
            not (found := any(name != self.get_name() for name in self.get_node_names()))
            and time.monotonic() < deadline
        ):
            time.sleep(_POLL_S)
        return found

    def require_executor(self) -> None:
        if not self._execute.server_is_ready():
            raise AskfirstError(Code.UNAVAILABLE, "The executor went away; check the stack's logs.")

    def switch(self, service: str, value: bool | None) -> tuple[bool, str]:
        """Calls a SetBool service, or with no value a Trigger."""
        request = Trigger.Request() if value is None else SetBool.Request(data=value)
        client = self.create_client(Trigger if value is None else SetBool, service)
        reply = call(client, request)
        return reply.success, reply.message

    def questions(self) -> list[Question]:
        if not self._listed.wait(2 * _DISCOVERY_S):
            raise AskfirstError(Code.UNAVAILABLE, "Nothing publishes help_requests; start the planner node.")
        return list(map(_question, self._requests))

    def answer(self, request_id: str, text: str) -> bool:
        """Whether that settles the question."""
        return checked(call(self._answer, AnswerHelp.Request(request_id=request_id, text=text))).settled

    def do(
        self,
        instruction: str,
        operator: Operator,
        check: Callable[[], None],
        last: bool = False,
        **fields: Any,
    ) -> Outcome:
        """Run a goal to its end. `check` raises if the stack is lost.

        Ctrl-C cancels it and is raised again, unless it is the caller's `last` and so has an outcome to show.
        """
        goal = ExecuteInstruction.Goal(instruction=instruction, **fields)
        self.marked_step = None
        earlier = {request.id for request in self._requests}
        self.pulses.await_beat(EXECUTOR.name, check)
        alive = self.pulses.watch(EXECUTOR.name)
        handle = send_goal(self._execute, goal, "execute_instruction")
        finished, task_id = handle.get_result_async(), bytes(handle.goal_id.uuid).hex()
        announced, relayed, deadline = set[str](), dict[str, int](), math.inf
        try:
            while time.monotonic() < deadline:
                if finished.done():  # The result may overtake the last events.
                    deadline = min(deadline, time.monotonic() + _LAST_WORDS_S)
                else:
                    check()
                    alive()
                if self._events:
                    if (event := self._events.popleft()).id != task_id:
                        continue
                    if event.stage == "end":
                        break
                    if event.stage == "move" and not self.marked_step:
                        self.marked_step = self._marked
                    if event.stage == "ask":
                        announced.add(event.detail)
                    operator.follow(task_id, event.stage, event.detail)
                    continue  # What led to a question is shown before it.
                for request in self._requests:
                    ours = (
                        request.instruction == instruction
                        or request.question in announced
                        or request.id in relayed
                    )
                    if ours and request.id not in earlier and relayed.get(request.id) != request.revision:
                        relayed[request.id] = request.revision
                        self._relay(request, operator)
                time.sleep(_POLL_S)
        except KeyboardInterrupt:
            handle.cancel_goal_async()
            if not last:
                wait_for(finished, 10.0, "execute_instruction")
                raise
        except AskfirstError:
            handle.cancel_goal_async()  # An executor that was only frozen must not go on by itself.
            raise
        result = wait_for(finished, 10.0, "execute_instruction").result
        return Outcome(
            result.outcome,
            result.status.code,
            result.status.message,
            result.questions,
            list(map(option_from_msg, result.steps)),
            list(map(option_from_msg, result.plan)),
            result.attempts,
            result.planner_calls,
            task_id,
        )

    def _relay(self, request: Any, operator: Operator) -> None:
        def still_open() -> bool:
            return any((one.id, one.revision) == (request.id, request.revision) for one in self._requests)

        for text in operator.answers(_question(request, still_open)):
            try:
                self._insist(request.id, text, still_open)
                return
            except AskfirstError as error:
                operator.note("answer", error.message)
                if error.code not in (Code.ANSWER_REJECTED, Code.BAD_INPUT):
                    return
        if not operator.others:
            call(self._answer, AnswerHelp.Request(request_id=request.id, abort=True, no_answer=True))

    def _insist(self, request_id: str, text: str, still_open: Callable[[], bool]) -> None:
        """A planner that dies before it has kept an answer opens the question again when it is back."""
        try:
            self.answer(request_id, text)
        except AskfirstError as error:
            if error.code is not Code.UNAVAILABLE:
                raise
            self.pulses.await_beat(PLANNER.name, lambda: None)
            if still_open():
                self.answer(request_id, text)

    def _on_requests(self, message: HelpRequestArray) -> None:
        self._requests = message.requests
        self._listed.set()

    def _on_marked(self, image: Image) -> None:
        self._marked = image


def _question(request: Any, still_open: Callable[[], bool] = lambda: True) -> Question:
    options, objects = map(option_from_msg, request.options), map(object_from_msg, request.objects)
    return Question(request.question, list(options), list(objects), request.id, still_open)


@contextlib.contextmanager
def connected(robot: RobotProfile) -> Iterator[StackClient]:
    context = rclpy.Context()
    context.init()
    try:
        client = StackClient(robot, context=context)
        with spinning(client, threaded=False):
            yield client
    finally:
        context.try_shutdown()
