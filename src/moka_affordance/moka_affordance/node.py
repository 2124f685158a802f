"""The moka_affordance node: describe_scene, find_affordance, teach and marked_image."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from askfirst_msgs.action import FindAffordance
from askfirst_msgs.msg import HelpRequest, Inquiry, StepResult
from askfirst_msgs.srv import DescribeScene, Teach
from pydantic import Field
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup, ReentrantCallbackGroup
from rclpy.node import Node
from std_msgs.msg import Header

from askfirst_core.config import Strict, validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Endpoint, ModelClient
from askfirst_core.options import Option
from askfirst_core.pictures import jpeg
from askfirst_core.retries import interruptible
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.conversions import (
    affordance_to_msg,
    object_to_msg,
    option_from_msg,
    option_to_msg,
    seconds,
)
from askfirst_core.ros.help import HelpLine
from askfirst_core.ros.images import color_to_msg, picture_to_msg
from askfirst_core.ros.joints import JointMonitor
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, reporting, run_node
from askfirst_core.skills import load_skills
from askfirst_core.storage import data_dir
from moka_affordance import sam
from moka_affordance.clicks import Pixel
from moka_affordance.detection import Detector
from moka_affordance.doubts import Ask, Doubt
from moka_affordance.examples import Examples
from moka_affordance.lessons import Lessons
from moka_affordance.naming import SHIPPED_GALLERY, Namer
from moka_affordance.perception import Perception, View
from moka_affordance.ros.camera import Camera
from moka_affordance.ros.views import ViewPublisher
from moka_affordance.vlm_chooser import VlmChooser

_MAX_PHRASES, _MAX_PHRASE_CHARS = 10, 80
_RECENT_S, _STILL_RAD = 1.0, 0.005


class Settings(Strict):
    robot: str = Field(DEFAULT_ROBOT, description="A profile in config/robots.")
    gallery: str = Field("", description="A gallery from `askfirst learn namer`; empty for the shipped one.")
    lessons: str = Field("", description="The folder of taught objects; empty for the user's data folder.")
    frame_timeout_s: float = Field(15.0, gt=0, description="How long to wait for a fresh frame.")
    sam: bool = Field(False, description="Cut objects with SAM, for hard frames; it is far slower.")
    vlm_url: str = Field(
        "", description="An OpenAI-compatible endpoint that is sent pictures to choose marks."
    )
    vlm_model: str = Field("", description="The model at that endpoint.")
    vlm_timeout_s: float = Field(60.0, description="How long to wait for its reply.")
    vlm_examples: int = Field(2, ge=0, le=8, description="How many of its past successes it is shown.")
    examples: str = Field("", description="The folder of those; empty for the user's data folder.")

    def chooser(self) -> VlmChooser | None:
        if not (self.vlm_url or self.vlm_model):
            return None
        given = {"url": self.vlm_url, "model": self.vlm_model, "timeout_s": self.vlm_timeout_s}
        client = ModelClient(validated(Endpoint, given, "The vlm parameters"))
        return VlmChooser(client, Examples(Path(self.examples or data_dir("examples"))), self.vlm_examples)


class AffordanceNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("moka_affordance", namespace=NAMESPACE, **options)
        settings = self._settings = declare_settings(self, Settings)
        robot = load_robot(settings.robot)
        lessons = Lessons(Path(settings.lessons or data_dir("lessons")))
        namer = Namer(Path(settings.gallery or SHIPPED_GALLERY), lessons)
        self._perception = Perception(
            robot, load_skills(), self._capture, namer, settings.chooser(), self._recent
        )
        self._detect = Detector(robot, sam.segment) if settings.sam else Detector(robot)
        self._joints = JointMonitor(self, robot)
        self._camera = Camera(self, robot)
        self._help = HelpLine(self)
        self._views = ViewPublisher(self, robot.base_frame)
        # Apart, so that a call that waits for the operator holds up no other kind.
        self._server = ActionServer(
            self,
            FindAffordance,
            "find_affordance",
            self._find_affordance,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.create_service(
            DescribeScene, "describe_scene", self._describe_scene, callback_group=ReentrantCallbackGroup()
        )
        self.create_service(Teach, "teach", self._teach, callback_group=MutuallyExclusiveCallbackGroup())
        self.create_subscription(StepResult, "step_results", self._on_result, 10)

    def _describe_scene(
        self, request: DescribeScene.Request, response: DescribeScene.Response
    ) -> DescribeScene.Response:
        with reporting(self, response):
            if len(request.phrases) > _MAX_PHRASES or not all(
                0 < len(p.strip()) <= _MAX_PHRASE_CHARS for p in request.phrases
            ):
                raise AskfirstError(
                    Code.BAD_INPUT,
                    f"Give at most {_MAX_PHRASES} phrases of 1 to {_MAX_PHRASE_CHARS} characters.",
                )
            if request.phrases:
                self._views.publish(
                    response,
                    self._perception.look_for(request.phrases, self._asker(request.inquiry, response)),
                )
            else:
                self._views.publish(response, self._perception.look(request.skip_names))
        return response

    def _find_affordance(self, handle: Any) -> FindAffordance.Result:
        def check() -> None:
            if handle.is_cancel_requested:
                raise AskfirstError(Code.CANCELLED, "The goal was cancelled.")

        goal, result = handle.request, FindAffordance.Result()
        with reporting(self, result), interruptible(check):
            view, grounding = self._perception.ground(
                option_from_msg(goal.step), self._asker(goal.inquiry, result, check)
            )
            result.affordances = list(map(affordance_to_msg, grounding.affordances))
            self._views.publish(result, view, grounding.marks, grounding.affordances[0].keypoints)
        if handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.succeed() if result.affordances else handle.abort()
        return result

    def _teach(self, request: Teach.Request, response: Teach.Response) -> Teach.Response:
        with reporting(self, response):
            clicks = {
                role: (pixel.u, pixel.v)
                for role in ("click", "grasp", "function")
                for pixel in getattr(request, role)
            }
            response.object = object_to_msg(self._perception.teach(request.name, **clicks).described())
        return response

    def _on_result(self, result: StepResult) -> None:
        self._perception.note_result(option_from_msg(result.step), result.status.code == result.status.OK)

    def _capture(self) -> View:
        frame, header = self._camera.frame(self._joints.next().stamp_s, self._settings.frame_timeout_s)
        arm = self._joints.nearest(stamp_s := seconds(header.stamp))
        return View(frame, self._detect(frame, arm.joints_rad, arm.width_m), stamp_s)

    def _recent(self, view: View) -> bool:
        """Under a second old, and the arm has not stirred since."""
        now, then = self._joints.current(), self._joints.nearest(view.stamp_s)
        still = np.abs(now.joints_rad - then.joints_rad).max() < _STILL_RAD
        return bool(still and 0 <= now.stamp_s - view.stamp_s < _RECENT_S)

    def _asker(self, inquiry: Inquiry, reply: Any, check: Callable[[], None] = lambda: None) -> Ask:
        def ask(doubt: Doubt) -> Option | Pixel:
            request = HelpRequest(
                instruction=inquiry.instruction,
                question=doubt.question,
                reason=doubt.reason,
                options=list(map(option_to_msg, doubt.options)),
                objects=[object_to_msg(item.described()) for item in doubt.seen],
                picture=picture_to_msg(jpeg(doubt.picture)),
                accepts_click=True,
            )
            self._views.marked.publish(color_to_msg(doubt.picture, Header()))
            reply.questions += 1
            result = self._help.ask(request, inquiry.answer_timeout_s, check)
            return next(((pixel.u, pixel.v) for pixel in result.click), None) or option_from_msg(
                result.option
            )

        return ask


def main() -> None:
    run_node(AffordanceNode)


if __name__ == "__main__":
    main()
