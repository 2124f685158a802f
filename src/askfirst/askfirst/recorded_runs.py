"""Reads out of a successful episode what was done: the steps with their motions, and the demonstrations."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from askfirst.recorded import frame_of, situation_of
from askfirst_core.arm_state import ArmState
from askfirst_core.episodes.reading import Episode
from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import RobotProfile
from askfirst_core.ros.conversions import option_from_msg, seconds
from askfirst_learning.plans.errands import Errand
from askfirst_learning.plans.hindsight import Attempt, needed, playable
from askfirst_learning.policy.demonstrations import Demonstration, Recording
from plan_act_executor.policy.keyframes import EFFECTS, PHASES
from plan_act_executor.policy.view import top_view
from plan_act_executor.steps.table import Knowledge, Table

_UNDER_WAY = ("running", "failed")


def attempts_in(episode: Episode) -> list[Attempt]:
    attempts: list[Attempt] = []
    grounded = False
    for event in episode.events("TaskState", "StepResult"):
        state = event.message
        if event.kind == "StepResult":
            if attempts:
                attempts[-1].worked = state.status.code == "ok"
        elif state.stage == "ground":
            step = next(one for one, at in zip(state.steps, state.states, strict=True) if at in _UNDER_WAY)
            attempts.append(Attempt(option_from_msg(step), event.time_s))
            grounded = True
        elif state.stage in ("move", "verify") and grounded:
            attempts[-1].actions.append((state.detail if state.stage == "move" else "look", event.time_s))
            grounded = state.stage == "move"
    return attempts


def run_in(path: Path, known: Knowledge) -> tuple[Errand, list[Attempt]] | None:
    """None if it took a question, since the instruction alone then does not give the plan."""
    with Episode(path) as episode:
        instruction, decisions = episode.summary.instruction, episode.events("PredictionSet")
        first = next((one.message for one in decisions if one.message.instruction == instruction), None)
        if not first or episode.summary.questions:
            return None
        table = Table(known, situation_of(first).objects)
        attempts = needed(attempts_in(episode), table)
    steps = tuple(table.described(one.step) for one in attempts)
    return (Errand(instruction, table, steps), attempts) if steps and playable(steps, table) else None


def demonstrations_in(path: Path, model: RobotModel, known: Knowledge) -> Iterator[Demonstration]:
    """Each pick and place that worked, with the frame that it was grounded in."""
    with Episode(path) as episode:
        times_s, states = _arm_states(episode, model.profile)
        scenes = [event for event in episode.events("Scene") if len(event.message.keypoints)]
        for attempt in attempts_in(episode):
            if not (attempt.worked and scenes and states and known.effect(attempt.step) in EFFECTS):
                continue
            scene = min(scenes, key=lambda event: abs(event.time_s - attempt.started_s)).message
            phases = [phase for phase, _ in attempt.actions]
            ends = np.searchsorted(times_s, [time_s for _, time_s in attempt.actions[1:]]) - 1
            reached = dict(zip(phases, (states[end] for end in ends), strict=False))
            if reached.keys() >= set(PHASES) and (frame := frame_of(episode, scene)):
                yield Demonstration(
                    attempt.step.skill,
                    attempt.step.description,
                    top_view(
                        frame.color, frame.depth_m, frame.intrinsics, frame.base_from_camera, model.profile
                    ),
                    [model.base_from_tool(reached[phase].joints_rad) for phase in PHASES],
                    reached["lift"].width_m,
                )


def recording_in(path: Path, robot: RobotProfile) -> Recording:
    with Episode(path) as episode:
        frames = [one.message for one in episode.events("CompressedImage")]
        return Recording(
            episode.summary.instruction,
            sorted({seconds(frame.header.stamp): frame.data.tobytes() for frame in frames}.items()),
            _arm_states(episode, robot)[1],
        )


def _arm_states(episode: Episode, robot: RobotProfile) -> tuple[list[float], list[ArmState]]:
    """With the times at which they were recorded."""
    times_s, states, positions = [], [], dict[str, float]()
    for event in episode.events("JointState"):
        positions.update(zip(event.message.name, event.message.position, strict=False))
        if positions.keys() >= {*robot.arm.joints, *robot.gripper.joints}:
            joints_rad = np.array([positions[name] for name in robot.arm.joints])
            width_m = robot.gripper.width_m([positions[name] for name in robot.gripper.joints])
            times_s.append(event.time_s)
            states.append(ArmState(seconds(event.message.header.stamp), joints_rad, width_m))
    return times_s, states
