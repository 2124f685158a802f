"""The introplan_planner node: decides what instructions mean, and keeps the questions for the operator."""

import math
from pathlib import Path
from typing import Any

import torch
from askfirst_msgs.msg import HelpRequestArray, HelpResult, PredictionSet
from askfirst_msgs.srv import AnswerHelp, AskForHelp, GetHelpResult, OpenHelpRequest
from pydantic import Field
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from askfirst_core.config import Strict
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.rate import RateLimit
from askfirst_core.ros.conversions import object_from_msg, option_to_msg
from askfirst_core.ros.diagnostics import diagnose
from askfirst_core.ros.nodes import NAMESPACE, declare_settings, reporting, run_node, stack_name
from askfirst_core.ros.qos import latched
from askfirst_core.storage import state_dir
from introplan_planner.files.datasets import append_example, default_labels
from introplan_planner.help_desk import HelpDesk
from introplan_planner.help_requests import Request, Result
from introplan_planner.help_store import HelpStore
from introplan_planner.loading import in_force, load_planner
from introplan_planner.local.scorer import LocalScorer
from introplan_planner.on_duty import PlannerOnDuty
from introplan_planner.planner import Decision, Verdict
from introplan_planner.ros.messages import picture_from_msg, request_from_msg, request_to_msg, result_to_msg
from introplan_planner.situation import Situation

CALLS_PER_S, BURST = 100, 500
_EXPIRY_PERIOD_S = 0.1
_LATCHED_RESULTS = 50


class Settings(Strict):
    answer_timeout_s: float = Field(120.0, gt=0, description="How long a question waits for an answer.")
    planner: str = Field("", description="A folder that learn or label wrote; empty for the shipped one.")
    labels: str = Field(
        "", description="Where an uncalibrated planner keeps answers; empty for the user's state folder."
    )


class PlannerNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("introplan_planner", namespace=NAMESPACE, **options)
        self._settings = declare_settings(self, Settings)
        self._folder = Path(self._settings.planner) if self._settings.planner else None
        self._loaded = in_force(self._folder)
        planner = load_planner(self._loaded)
        skills, warn = planner.skills, self.get_logger().warning
        warm_up = Situation.from_names("bring the widget", ["gizmo"])
        LocalScorer(planner.language, skills).score(warm_up)
        self._duty = PlannerOnDuty(planner, state_dir("drift", lasting=True), warn)
        self.get_logger().info(f"Scorer: {planner.scorer.name}. Calibration: {self._duty.planner.basis}.")
        self._requests = self.create_publisher(HelpRequestArray, "help_requests", latched())
        self._results = self.create_publisher(HelpResult, "help_results", latched(_LATCHED_RESULTS))
        self._decisions = self.create_publisher(PredictionSet, "prediction_sets", 100)
        store = HelpStore(state_dir("requests") / stack_name(self), warn)
        self._desk = HelpDesk(self._duty, skills, store, self._publish_requests, self._publish_result)
        for result in list(self._desk.ended.values())[-_LATCHED_RESULTS:]:  # An asker may have missed one.
            self._results.publish(result_to_msg(result))
        self._tally = diagnose(self).values
        self._tally.update(decisions=0, asked=0, audits=0)
        self._show_trust()
        # Apart, so that a flood of one kind keeps nobody from answering.
        self._rates = {kind: RateLimit(CALLS_PER_S, BURST) for kind in ("ask", "open", "answer", "fetch")}
        # Answers and expiry have a group of their own, so a slow model holds neither up.
        desk = MutuallyExclusiveCallbackGroup()
        self.create_timer(
            _EXPIRY_PERIOD_S, lambda: self._desk.expire(), desk, Clock(clock_type=ClockType.STEADY_TIME)
        )
        self.create_service(AnswerHelp, "answer_help", self._answer, callback_group=desk)
        self.create_service(OpenHelpRequest, "open_help_request", self._open, callback_group=desk)
        self.create_service(GetHelpResult, "get_help_result", self._fetch, callback_group=desk)
        self.create_service(AskForHelp, "ask_for_help", self._ask)

    def _ask(self, request: AskForHelp.Request, response: AskForHelp.Response) -> AskForHelp.Response:
        with reporting(self, response):
            self._rates["ask"].admit()
            timeout_s = self._timeout_s(request.timeout_s)
            situation = Situation.of(
                request.instruction, list(map(object_from_msg, request.objects)), request.places
            )
            self._take_up_any_update()
            decision = self._duty.decide(situation)
            self._show_trust()
            if not request.consult:
                response.request_id = self._follow_up(request, situation, decision, timeout_s)
            response.prediction_set = PredictionSet(
                instruction=situation.instruction,
                objects=request.objects,
                places=request.places,
                request_id=response.request_id,
                decision=decision.verdict.value,
                options=list(map(option_to_msg, decision.options)),
                question=decision.question,
                reason=decision.reason,
                calibration=decision.calibration,
                unmatched=list(decision.unmatched),
                asking=decision.asking.value,
                audit=decision.audit,
            )
            self._decisions.publish(response.prediction_set)
        return response

    def _follow_up(
        self, request: AskForHelp.Request, situation: Situation, decision: Decision, timeout_s: float
    ) -> str:
        """The id of the help request, if the decision needs one."""
        self._tally["decisions"] += 1
        if decision.verdict is not Verdict.ASK:
            self._desk.supersede(request.asker)
            return ""
        self._tally["asked"] += 1
        self._tally["audits"] += decision.audit
        asked = Request(
            request.instruction,
            situation,
            decision.question,
            decision.reason,
            decision.offered,
            timeout_s,
            picture=picture_from_msg(request.picture),
            calibration=decision.calibration,
            asker=request.asker,
        )
        return self._desk.open(asked)

    def _open(
        self, request: OpenHelpRequest.Request, response: OpenHelpRequest.Response
    ) -> OpenHelpRequest.Response:
        with reporting(self, response):
            self._rates["open"].admit()
            asked = request_from_msg(request.request, self._timeout_s(request.timeout_s), request.asker)
            response.request_id = self._desk.open(asked)
        return response

    def _answer(self, request: AnswerHelp.Request, response: AnswerHelp.Response) -> AnswerHelp.Response:
        with reporting(self, response):
            if not (request.abort or request.no_answer):  # Calling a question off is always allowed.
                self._rates["answer"].admit()
            if request.no_answer:
                self._desk.give_up(request.request_id)
                response.settled = True
                return response
            click = next(((pixel.u, pixel.v) for pixel in request.click), None)
            response.settled = self._desk.answer(
                request.request_id,
                request.option,
                request.text,
                request.abort,
                click,
                next(iter(request.revision), None),
            )
        return response

    def _fetch(
        self, request: GetHelpResult.Request, response: GetHelpResult.Response
    ) -> GetHelpResult.Response:
        with reporting(self, response):
            self._rates["fetch"].admit()
            result = self._desk.result(request.request_id)
            response.result = (
                result_to_msg(result)
                if result
                else HelpResult(request_id=request.request_id, state=HelpResult.OPEN)
            )
        return response

    def _take_up_any_update(self) -> None:
        if (folder := in_force(self._folder)) != self._loaded:
            self._duty.relieve(load_planner(folder))
            self._loaded = folder
            self.get_logger().info(f"Took up {folder}. Calibration: {self._duty.planner.basis}.")

    def _show_trust(self) -> None:
        planner = self._duty.planner
        self._tally.update(calibration=planner.basis, acts_alone=planner.acts_alone, drift=self._duty.drift)
        diagnose(self).warning = planner.alarm

    def _timeout_s(self, given_s: float) -> float:
        if not 0 <= given_s < math.inf:
            raise AskfirstError(Code.BAD_INPUT, "timeout_s must be 0 or a positive number of seconds.")
        return given_s or self._settings.answer_timeout_s

    def _publish_requests(self, requests: list[Request]) -> None:
        self._requests.publish(HelpRequestArray(requests=list(map(request_to_msg, requests))))

    def _publish_result(self, result: Result) -> None:
        self._results.publish(result_to_msg(result))
        # Once it acts alone, the answers are no fair sample of its tasks.
        if not self._duty.planner.acts_alone and (example := result.example()):
            try:
                append_example(Path(self._settings.labels or default_labels()), example)
            except OSError as error:
                self.get_logger().error(f"The answer was not kept as a label: {error}")


def main() -> None:
    torch.set_num_threads(1)  # One short sentence gains nothing from more, and the simulator needs the cores.
    run_node(PlannerNode)


if __name__ == "__main__":
    main()
