"""askfirst replay: makes an episode's decisions and its first plan again, with other settings."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from askfirst.dialogue import printable
from askfirst.node_settings import parameters_from
from askfirst.recorded import situation_of
from askfirst.report import Report
from askfirst_core.config import validated
from askfirst_core.episodes.library import Library
from askfirst_core.episodes.reading import Episode
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import NONE
from askfirst_learning.desk import Desk
from introplan_planner.loading import load_planner
from introplan_planner.planner import Planner
from introplan_planner.situation import Situation
from plan_act_executor.loop import Run
from plan_act_executor.settings import Settings, StepPlanners
from plan_act_executor.steps.table import Knowledge
from plan_act_executor.task import Task

_PLANNER, _EXECUTOR = "introplan_planner", "plan_act_executor"


def run(arguments: argparse.Namespace) -> Report:
    with Episode(_path(arguments.episode)) as episode:
        summary, events = episode.summary, list(episode.events("PredictionSet", "TaskState", "HelpResult"))
    parameters = parameters_from(arguments.set)
    for node in parameters.keys() - {_PLANNER, _EXECUTOR}:
        raise AskfirstError(Code.BAD_INPUT, f"replay does not run {node}; set {_PLANNER} or {_EXECUTOR}.")
    folder = arguments.planner or parameters.get(_PLANNER, {}).get("planner")
    planner = load_planner(Path(folder) if folder else None)

    situations = {situation_of(one.message): one.message for one in events if one.kind == "PredictionSet"}
    decisions = [_decided_again(situation, then, planner) for situation, then in situations.items()]
    settings = validated(Settings, parameters.get(_EXECUTOR, {}), f"--set {_EXECUTOR}")
    plan = _planned_again(summary.instruction, events, planner, settings)
    changed = sum(one["changed"] for one in [*decisions, *filter(None, [plan])])

    lines = [f"{summary.id}  {summary.outcome}: {summary.instruction}"]
    for one in decisions:
        lines += _compared(
            f'"{one["instruction"]}"',
            one,
            lambda side: f"{side['decision']}: {'; '.join(side['options']) or 'nothing'}",
        )
    if plan:
        lines += _compared(
            "The plan", plan, lambda side: ", then ".join(side["steps"]) or side["message"] or "do nothing"
        )
    lines.append(f"{changed} of {len(decisions) + bool(plan)} would change.")
    record = {"episode": summary.id, "instruction": summary.instruction, "outcome": summary.outcome}
    return Report(
        [record | {"decisions": decisions, "plan": plan, "changed": changed}],
        "\n".join(map(printable, lines)),
    )


def _path(given: str) -> Path:
    library = Library()
    if Path(given).exists() or Path(given).suffix:
        return Path(given)
    if given == "last" and (newest := next(library.summaries(), None)):
        given = newest.id
    return library.path(given)


def _decided_again(situation: Situation, then: Any, planner: Planner) -> dict[str, Any]:
    now = planner.decide(situation)
    sides = {"recorded": (then.decision, then), "replayed": (now.verdict.value, now)}
    sets = {
        name: [one for one in side.options if one.in_set and one.skill != NONE]
        for name, (_, side) in sides.items()
    }
    before, after = ((sides[name][0], set(map(_key, sets[name]))) for name in sides)
    return {"instruction": situation.instruction, "changed": before != after} | {
        name: {"decision": verdict, "options": [one.description for one in sets[name]], "reason": side.reason}
        for name, (verdict, side) in sides.items()
    }


def _planned_again(
    instruction: str, events: list, planner: Planner, settings: Settings
) -> dict[str, Any] | None:
    """On the objects that the first plan was made for, with the operator's recorded answers."""
    seen, steps, message = None, [], ""
    for event in events:
        if event.kind == "PredictionSet" and event.message.instruction == instruction:
            seen = situation_of(event.message).objects
        elif event.kind == "TaskState" and (event.message.steps or event.message.outcome):
            steps, message = event.message.steps, event.message.status.message
            break
    if seen is None:  # A command, or it ended before the first look.
        return None
    answers = [one.message.option.description for one in events if one.kind == "HelpResult"]
    desk = Desk(planner, answers, seen)
    task = Task(
        instruction, desk, lambda *_: None, lambda: None, replanning=settings.replanning, dry_run=True
    )
    known, problem = Knowledge.load(settings.robot), ""
    try:
        Run(task, known, desk, StepPlanners(settings, known)).run()
    except AskfirstError as error:
        problem = error.message
    return {
        "changed": list(map(_key, steps)) != list(map(_key, task.plan)),
        "recorded": {"steps": [one.description for one in steps], "message": message},
        "replayed": {"steps": [one.description for one in task.plan], "message": problem},
    }


def _key(step: Any) -> tuple[str, ...]:
    return step.skill, step.object_id, step.target_id, step.tool_id


def _compared(title: str, one: dict[str, Any], worded: Callable[[dict], str]) -> list[str]:
    if not one["changed"]:
        return [f"same     {title}  {worded(one['recorded'])}"]
    return [f"CHANGED  {title}", f"    was  {worded(one['recorded'])}", f"    now  {worded(one['replayed'])}"]
