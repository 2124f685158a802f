"""What the API takes and gives."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, Field

from askfirst_core.config import Strict
from askfirst_core.limits import (
    MAX_INSTRUCTION_CHARS,
    MAX_NAME_CHARS,
    MAX_OPTIONS,
    MAX_TEXT_CHARS,
    MAX_THINGS,
)

_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]
_Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
_Share = Annotated[float, Field(ge=-1, le=1)]
_Seconds = Annotated[
    float, Field(ge=0, description="How long a question stays open; 0 takes the planner's setting.")
]
Pixel = Annotated[tuple[_Count, _Count], Field(description="From the left, and from the top.")]


class Problem(BaseModel):
    code: str
    message: str


class Thing(Strict):
    id: _Name
    name: _Name
    region: tuple[_Count, _Count, _Count, _Count] | None = Field(
        None, description="Left, top, width and height in the picture."
    )


class Choice(Strict):
    description: _Text
    skill: _Text = ""
    object_id: _Text = ""
    target_id: _Text = ""
    tool_id: _Text = ""
    score: float = 0.0
    in_set: bool = True


class _Asking(Strict):
    objects: list[Thing] = Field([], max_length=MAX_THINGS)
    picture: Base64Bytes = Field(b"", description="A JPEG or PNG, in base64.")
    timeout_s: _Seconds = 0.0
    asker: _Text = Field("", description="If given, this asker's open requests are superseded.")


class Ask(_Asking):
    instruction: _Text
    places: list[_Name] = Field([], max_length=MAX_THINGS)


class OwnQuestion(_Asking):
    question: _Text
    options: list[Choice] = Field([], max_length=MAX_OPTIONS)
    reason: _Text = ""
    accepts_click: bool = False


class Decision(BaseModel):
    decision: Literal["act", "ask", "refuse"]
    options: list[Choice] = Field(description="Best first. With act, exactly one is in the set.")
    question: str
    reason: str
    calibration: str
    request_id: str


class Question(BaseModel):
    id: str
    revision: int
    instruction: str
    question: str
    reason: str
    options: list[Choice]
    objects: list[Thing]
    calibration: str
    has_picture: bool
    accepts_click: bool
    expires_at: float = Field(description="Unix time.")


class Answer(Strict):
    """One of option, text, click and abort."""

    option: int | None = Field(None, ge=1, lt=2**31, description="1 is the first.")
    text: _Text = ""
    click: Pixel | None = None
    abort: bool = False
    revision: _Count | None = Field(None, description="Of the request as it was shown.")


class Result(BaseModel):
    request_id: str
    state: Literal["open", "chosen", "aborted", "expired", "superseded"]
    option: Choice | None = None
    click: Pixel | None = None
    answer: str = ""


class NewTask(Strict):
    """An instruction or a command."""

    instruction: str = Field("", max_length=MAX_INSTRUCTION_CHARS)
    command: Literal["", "put_down", "release", "home"] = ""
    dry_run: bool = False
    answer_timeout_s: _Seconds = 0.0


class Step(BaseModel):
    description: str
    state: Literal["waiting", "running", "done", "failed"]


class Line(BaseModel):
    stage: str
    detail: str


class Task(BaseModel):
    id: str
    instruction: str
    dry_run: bool = False
    steps: list[Step] = []
    log: list[Line] = []
    outcome: str = Field(default="", description="Empty while it runs.")
    code: str = "ok"
    message: str = ""


class Switch(Strict):
    on: bool


class TakeOver(Switch):
    client: _Name


class Jog(Strict):
    """Shares of the jogging speeds, in the arm's base frame."""

    x: _Share = 0.0
    y: _Share = 0.0
    z: _Share = 0.0
    yaw: _Share = 0.0
    gripper: _Share = 0.0


class Lesson(Strict):
    name: _Name
    click: Pixel | None = None
    grasp: Pixel | None = None
    function: Pixel | None = None


class Reply(BaseModel):
    message: str


class Mark(BaseModel):
    label: str
    role: str
    pixel: Pixel


class Scene(BaseModel):
    width: int
    height: int
    objects: list[Thing]
    marks: list[Mark]
    keypoints: list[Mark]
    right: tuple[float, float] = Field(description="The heading on the table of the picture's right.")


class Health(BaseModel):
    node: str
    level: Literal["ok", "warning", "error", "silent"]
    message: str
    values: dict[str, str]


class Teleop(BaseModel):
    client: str
    moving: bool
    taken_over: bool
    message: str


class Armed(BaseModel):
    armed: bool
    message: str


class State(BaseModel):
    """Each field is also a type of event on the WebSocket."""

    requests: list[Question] = []
    task: Task | None = None
    armed: Armed | None = None
    teleop: Teleop | None = None
    scene: Scene | None = None
    path: list[list[tuple[int, int]]] = Field([], description="The tool's planned legs, in pixels.")
    health: list[Health] = []
