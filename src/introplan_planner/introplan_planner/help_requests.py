"""A question for the operator, from the planner or from another node, and how it ends."""

import io
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import MAX_OPTIONS, MAX_PICTURE_BYTES, MAX_TEXT_CHARS
from askfirst_core.options import Option
from askfirst_core.pictures import UNREADABLE, open_picture
from askfirst_core.scene import Region
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.replies import Pixel, rejected
from introplan_planner.situation import Situation, require_short, require_text

_SLACK = 0.015  # How far a click may miss an object, as a share of the picture's longer side.


@dataclass(frozen=True)
class Picture:
    format: str = ""
    data: bytes = b""

    @cached_property
    def size(self) -> Pixel:
        """Width and height; zeros if it is no image."""
        try:
            open_picture(io.BytesIO(self.data), "The request's picture", ["PNG", "JPEG"])
        except UNREADABLE:
            return 0, 0
        image = cv2.imdecode(np.frombuffer(self.data, np.uint8), cv2.IMREAD_GRAYSCALE)
        return (0, 0) if image is None else (image.shape[1], image.shape[0])


@dataclass(frozen=True)
class Request:
    instruction: str
    situation: Situation
    question: str
    reason: str
    options: list[Option]
    timeout_s: float
    from_planner: bool = True
    picture: Picture = Picture()
    accepts_click: bool = False  # Whether the asker wants the pixel itself.
    calibration: str = ""
    asker: str = ""
    id: str = ""
    deadline_s: float = 0.0  # On the monotonic clock, which a paused simulator cannot stop.
    revision: int = 0
    answer: str = ""

    @property
    def clickable(self) -> bool:
        return self.accepts_click or bool(self.picture.data and self._pictured)

    @property
    def _pictured(self) -> dict[str, Region]:
        named = {name for option in self.options for name in _names(option)}
        return {one.id: one.region for one in self.situation.objects if one.region and one.id in named}

    def pointed_at(self, click: Pixel) -> list[Option]:
        """The options that concern the clicked object. Where regions overlap, the smaller is on top."""

        def rank(region: Region) -> tuple[int, int]:
            left, top, width, height = region
            gaps = (left - click[0], click[0] - left - width, top - click[1], click[1] - top - height)
            return max(0, *gaps), width * height

        name, region = min(self._pictured.items(), key=lambda item: rank(item[1]))
        if rank(region)[0] > _SLACK * max(self.picture.size):
            raise rejected("The click is on none of the objects in question", self.options)
        left = [option for option in self.options if name in _names(option)]
        if len(left) == len(self.options) > 1:
            raise rejected(f"The {self.situation.names[name]} is in every option", self.options)
        return left

    def require_answerable(self) -> None:
        require_text("question", self.question, MAX_TEXT_CHARS)
        for what in ("instruction", "reason", "calibration", "asker"):
            require_short(what, getattr(self, what), MAX_TEXT_CHARS)
        for option in self.options:
            require_text("description of an option", option.description, MAX_TEXT_CHARS)
            require_short("id in an option", max(option.skill, *_names(option), key=len), MAX_TEXT_CHARS)
        if len(self.options) > MAX_OPTIONS and not self.from_planner:  # Words can narrow the planner's.
            problem = f"has {len(self.options)} options; the limit is {MAX_OPTIONS}"
        elif len(self.picture.data) > MAX_PICTURE_BYTES:
            problem = f"has a picture of more than {MAX_PICTURE_BYTES // 10**6} MB"
        elif not (self.options or self.accepts_click):
            problem = "has no options and accepts no click, so nothing could answer it"
        elif (self.accepts_click or self.picture.data) and not any(self.picture.size):
            problem = "has no readable picture; send a PNG or JPEG"
        else:
            return
        raise AskfirstError(Code.BAD_INPUT, f"The request {problem}.")

    def require_clickable(self, click: Pixel) -> None:
        if not self.clickable:
            raise AskfirstError(Code.ANSWER_REJECTED, "This question takes no click; choose an option.")
        width, height = self.picture.size
        if not (click[0] < width and click[1] < height):
            raise AskfirstError(
                Code.ANSWER_REJECTED,
                f"The click {click} is outside the picture, which is {width} by {height}.",
            )


def _names(option: Option) -> tuple[str, str, str]:
    return option.object_id, option.target_id, option.tool_id


class Ending(StrEnum):
    CHOSEN = "chosen"
    ABORTED = "aborted"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class Result:
    request: Request
    ending: Ending
    option: Option | None = None
    click: Pixel | None = None

    def example(self) -> Example | None:
        """The answer as a label. Calling it off counts against every option, which errs on the safe side."""
        if self.ending in (Ending.EXPIRED, Ending.SUPERSEDED) or not self.request.from_planner:
            return None
        steps = (Step.of(self.option),) if self.option else NOTHING
        return Example(self.request.situation, steps, steps)
