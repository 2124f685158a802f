"""The executor's ROS parameters, and the step planner that they choose."""

from collections import Counter
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from askfirst_core.config import Strict, validated
from askfirst_core.model_client import Endpoint, ModelClient
from askfirst_core.robot import DEFAULT_ROBOT
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.dialogue import Dialogue
from plan_act_executor.steps.embedded import EmbeddedStepPlanner, readings
from plan_act_executor.steps.llm import LlmStepPlanner
from plan_act_executor.steps.plans import StepPlanner
from plan_act_executor.steps.selection import Verification
from plan_act_executor.steps.table import Knowledge
from plan_act_executor.steps.tagger import SHIPPED, Tagger
from plan_act_executor.task import Replanning, Task


class Settings(Strict):
    robot: str = Field(DEFAULT_ROBOT, description="A profile in config/robots.")
    peer_timeout_s: float = Field(
        300.0, gt=0, description="How long to wait for the planner or for perception."
    )
    max_frame_age_s: float = Field(
        0.0, ge=0, description="Older depth halts the arm; 0 takes 0.5, or 3 in simulation."
    )
    replanning: Replanning = Field("on_surprise", description="When the steps are planned again.")
    verification: Verification = Field("both", description="How one of the sampled plans is chosen.")
    step_planner: Literal["embedded", "llm"] = Field("embedded", description="What splits a task into steps.")
    tagger: str = Field("", description="A tagger from `askfirst learn steps`; empty for the shipped one.")
    llm_url: str = Field("", description="An OpenAI-compatible address, for step_planner llm.")
    llm_model: str = Field("", description="The model's name there.")
    llm_timeout_s: float = Field(120.0, gt=0, le=600, description="For one call.")
    llm_temperature: bool = Field(True, description="False for models that refuse a temperature.")
    llm_samples: int = Field(3, ge=1, le=20, description="How many plans are sampled.")
    llm_picture: bool = Field(
        False, description="Show the model the camera's picture, and let it plan every task."
    )
    llm_executor: bool = Field(True, description="Let the model reason again before each step.")
    llm_tuned: bool = Field(False, description="The model comes from `askfirst learn tune` or its data.")
    policy: str = Field("", description="A policy from `askfirst learn policy`; empty for marks.")

    @model_validator(mode="after")
    def _has_a_model(self) -> Self:
        if self.step_planner == "llm" and not (self.llm_url and self.llm_model):
            raise ValueError("step_planner llm needs llm_url and llm_model")
        return self


class StepPlanners:
    """Makes one for each task."""

    def __init__(self, settings: Settings, known: Knowledge) -> None:
        self._settings, self._known = settings, known
        self._tagger = Tagger(known.things, Path(settings.tagger or SHIPPED))
        self.dialogue = None
        if settings.step_planner == "llm":
            given = {
                "url": settings.llm_url,
                "model": settings.llm_model,
                "timeout_s": settings.llm_timeout_s,
                "send_temperature": settings.llm_temperature,
            }
            client = ModelClient(validated(Endpoint, given, "The step planner's model"))
            self.dialogue = Dialogue(client, known, settings.llm_tuned)

    def __call__(self, task: Task, decisions: Decisions) -> StepPlanner:
        settings = self._settings
        if task.replanning == "none":
            return EmbeddedStepPlanner(task.instruction, Counter(), decisions)
        read = readings(task.instruction, self._tagger, self._known)
        embedded = EmbeddedStepPlanner(task.instruction, read, decisions, settings.verification)
        if not self.dialogue:
            return embedded
        return LlmStepPlanner(
            task,
            self.dialogue,
            decisions,
            settings.verification,
            settings.llm_samples,
            settings.llm_picture,
            settings.llm_executor and not settings.llm_tuned,
            one_step=embedded if next(iter(read)).simple else None,
            checker=embedded if settings.llm_tuned else None,
        )
