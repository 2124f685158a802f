"""Help requests and their results, to ROS messages and back."""

import time

from askfirst_msgs.msg import HelpRequest, HelpResult, Pixel
from sensor_msgs.msg import CompressedImage

from askfirst_core.ros.conversions import object_from_msg, object_to_msg, option_from_msg, option_to_msg
from askfirst_core.ros.images import picture_to_msg
from introplan_planner.help_requests import Picture, Request, Result
from introplan_planner.situation import Situation


def picture_from_msg(message: CompressedImage) -> Picture:
    return Picture(message.format, bytes(message.data))


def request_from_msg(message: HelpRequest, timeout_s: float, asker: str) -> Request:
    # Answers are read against the scene alone, so the instruction may be empty.
    situation = Situation.of("?", list(map(object_from_msg, message.objects)), [])
    return Request(
        message.instruction,
        situation,
        message.question,
        message.reason,
        list(map(option_from_msg, message.options)),
        timeout_s,
        from_planner=False,
        picture=picture_from_msg(message.picture),
        accepts_click=message.accepts_click,
        calibration=message.calibration,
        asker=asker,
    )


def request_to_msg(request: Request) -> HelpRequest:
    return HelpRequest(
        id=request.id,
        revision=request.revision,
        instruction=request.instruction,
        question=request.question,
        reason=request.reason,
        options=list(map(option_to_msg, request.options)),
        objects=list(map(object_to_msg, request.situation.objects)),
        picture=picture_to_msg(request.picture.data, request.picture.format),
        accepts_click=request.clickable,
        calibration=request.calibration,
        expires_at=time.time() + request.deadline_s - time.monotonic(),
    )


def result_to_msg(result: Result) -> HelpResult:
    request = result.request
    message = HelpResult(
        request_id=request.id,
        state=result.ending.value,
        answer=request.answer,
        questions=request.revision + 1,
    )
    if result.option:
        message.option = option_to_msg(result.option)
    if result.click:
        message.click = [Pixel(u=result.click[0], v=result.click[1])]
    return message
