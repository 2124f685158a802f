"""bench long: tasks of 3 to 10 steps in Gazebo, left alone and disturbed, and the checking of plans."""

import argparse
import multiprocessing
import os
from functools import cache
from pathlib import Path

import numpy as np

from askfirst.bench import long_reaction
from askfirst.bench.kept import Figures, kept
from askfirst.bench.long_llm import llm_figures
from askfirst.bench.long_plans import plan_figures
from askfirst.bench.long_trials import Trial, run_share
from askfirst.report import progress
from askfirst.simulation import simulation
from askfirst.trial_runs import finished
from askfirst_core.model_client import ModelClient
from askfirst_learning.planner.model_server import llama_server
from askfirst_sim.long_tasks import long_task
from introplan_planner.loading import load_planner
from plan_act_executor.steps.table import Knowledge

_DEFAULT = "on_surprise"
_BASELINES = ("every_action", "static", "none")
_PLANNED_TASKS = 72
_LLM_TASKS = 12
_MOST_WORKERS = 4

_planner = cache(load_planner)


def run(arguments: argparse.Namespace, out: Path) -> Figures:
    seed, modes = arguments.seed, (_DEFAULT, *(_BASELINES if arguments.full else ()))
    wanted = [
        Trial(seed, n, disturbed, mode)
        for mode in modes
        for n in range(arguments.tasks)
        for disturbed in (False, True)
    ]
    known = Knowledge.load()
    tasks = (long_task(seed, number) for number in range(_PLANNED_TASKS))
    done = _finished(out)
    figures = kept(out / f"plans-{seed}.json", lambda: plan_figures(list(tasks), known, _planner(), progress))
    if count := _LLM_TASKS * arguments.full if arguments.llm_tasks is None else arguments.llm_tasks:
        figures |= kept(out / f"llm-{seed}-{count}.json", lambda: _llm(seed, count, known))
    if not wanted:
        return figures
    if left := [trial for trial in wanted if trial not in done]:
        # A stack keeps about one core busy. Each has a process of its own, for its own ROS domain.
        workers = min(len(os.sched_getaffinity(0)), _MOST_WORKERS, len(left))
        left.sort(
            key=lambda trial: (
                modes.index(trial.replanning),
                trial.number,
                trial.disturbed != trial.number % 2,
            )
        )
        with multiprocessing.get_context("spawn").Pool(workers) as pool:
            pool.starmap(run_share, [(left[worker::workers], out, worker) for worker in range(workers)])
    figures = (
        _trial_figures([record for trial, record in _finished(out).items() if trial in wanted]) | figures
    )
    return figures | kept(out / "reaction.json", lambda: _reaction(out))


def _finished(out: Path) -> dict[Trial, dict]:
    records = (record for path in out.glob("trials-*.jsonl") for record in finished(path))
    return {Trial(*(one[name] for name in Trial._fields)): one for one in records}


def _trial_figures(records: list[dict]) -> Figures:
    figures: Figures = {}
    for mode in (_DEFAULT, *_BASELINES):
        prefix, own = f"{mode}_" * (mode != _DEFAULT), [one for one in records if one["replanning"] == mode]
        if own:
            figures |= {
                f"{prefix}success": np.mean([one["success"] for one in own if not one["disturbed"]]).item(),
                f"{prefix}disturbed_success": np.mean(
                    [one["success"] for one in own if one["disturbed"]]
                ).item(),
                f"{prefix}false_done": np.mean(
                    [one["outcome"] == "done" and not one["success"] for one in own]
                ).item(),
                f"{prefix}planner_calls": sum(one["planner_calls"] for one in own),
            }
    own = [one for one in records if one["replanning"] == _DEFAULT]
    # Every-action replanning calls the planner once at the start and once after each attempt.
    every_action = figures.get("every_action_planner_calls", sum(1 + one["attempts"] for one in own))
    return figures | {
        "planner_call_ratio": figures["planner_calls"] / max(every_action, 1),
        "tasks": len(own) // 2,
        "attempts": sum(one["attempts"] for one in own),
        "questions": sum(one["questions"] for one in own),
        "undisturbed_halts": sum(one["halts"] for one in own if not one["disturbed"]),
    }


def _llm(seed: int, count: int, known: Knowledge) -> Figures:
    with llama_server() as endpoint:
        tasks = [long_task(seed, number) for number in range(count)]
        return llm_figures(tasks, known, _planner(), ModelClient(endpoint), progress)


def _reaction(out: Path) -> Figures:
    with simulation(out / "logs-0", frame_rate_hz=long_reaction.FRAME_RATE_HZ) as cell:
        return long_reaction.reaction_figures(cell, times=2)
