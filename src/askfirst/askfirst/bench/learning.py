"""bench learning: from an operator, a fine-tuned step planner, and a distilled policy."""

import argparse
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch

from askfirst.arguments.distillation import EXPANSION, POLICY_STEPS, TARGETED
from askfirst.bench.kept import Figures, kept
from askfirst.bench.learning_use import use_figures
from askfirst.bench.long_plans import is_right
from askfirst.collecting import collect, errand_for_gazebo
from askfirst.commands.learn_plans import curriculum_in, errands_from, write_data
from askfirst.commands.learn_policy import distil
from askfirst.report import progress
from askfirst_core.episodes.library import Library
from askfirst_learning.plans.curriculum import Sizes, served_plans
from askfirst_sim.long_tasks import long_task
from askfirst_sim.place_tasks import place_task
from askfirst_sim.tables import as_seen
from plan_act_executor.steps.table import Knowledge, Table

_DEMONSTRATIONS, _LAYOUTS = 40, 20
_RUNS, _HELD_OUT = 6, 36
_TRAINING_SHARD = 1_000_000  # Plus the seed, which alone gives the unseen layouts.
_FRAME_RATE_HZ = 1.5


def run(arguments: argparse.Namespace, out: Path) -> Figures:
    parts = {"planner": partial(_planner, arguments.full), "policy": _policy, "use_figures": _use}
    folders = [out / f"{name}-{arguments.seed}" for name in parts]
    workers = min(2, len(os.sched_getaffinity(0)))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        found = pool.map(partial(_part, arguments.seed), parts.values(), folders)
        return {name: value for part in found for name, value in part.items()}


def _part(seed: int, measure: Callable[[int, Path], Figures], folder: Path) -> Figures:
    torch.set_num_threads(1)
    folder.mkdir(exist_ok=True)
    return measure(seed, folder)


def _use(seed: int, out: Path) -> Figures:
    return kept(out / "figures.json", partial(use_figures, seed, out))


def _policy(seed: int, out: Path) -> Figures:
    shard, policy = _TRAINING_SHARD + seed, out / "policy.pt"
    verdicts = out / "episodes" / f"shard-place-{shard}.jsonl"
    episodes = collect(partial(place_task, shard), _DEMONSTRATIONS, verdicts, _FRAME_RATE_HZ)
    cloned = kept(
        out / "cloned.json", lambda: distil(Library(str(verdicts.parent)), policy, POLICY_STEPS, seed)
    )
    trials = collect(
        partial(place_task, seed),
        _LAYOUTS,
        out / "unseen/trials.jsonl",
        _FRAME_RATE_HZ,
        {"policy": str(policy)},
    )
    right = [one for one in trials if not one["faults"] and "policy" in one["stages"]]
    return {
        "distilled_success": len(right) / len(trials),
        "distilled_first_try": sum(one["attempts"] == 1 for one in right) / len(trials),
        "teacher_success": sum(not one["faults"] for one in episodes) / len(episodes),
        "distilled_episodes": cloned["demonstrations"],
        "collection_cpu_minutes": sum(one["cpu_s"] for one in episodes) / 60,
        "training_cpu_minutes": cloned["cpu_minutes"],
    }


def _planner(ablation: bool, seed: int, out: Path) -> Figures:
    shard = _TRAINING_SHARD + seed
    verdicts = out / "episodes" / f"shard-tasks-{shard}.jsonl"
    collect(partial(errand_for_gazebo, errands_from([]), shard), _RUNS, verdicts, _FRAME_RATE_HZ)
    counts = write_data(Library(str(verdicts.parent)), [], out, Sizes(EXPANSION, TARGETED), seed)
    figures = {"planner_runs": counts["runs"]}
    for stage, model in curriculum_in(out).tune().items():
        if ablation or stage in ("untuned", "targeted"):
            figures |= kept(out / f"right-{stage}.json", partial(_right_plans, stage, model, seed))
    return figures


def _right_plans(stage: str, model: str, seed: int) -> Figures:
    """On the tasks of bench long, whose wordings are in no training text."""
    known, tasks = Knowledge.load(), [long_task(seed, number) for number in range(_HELD_OUT)]
    asked = [(task.instruction, Table(known, map(as_seen, task.bodies))) for task in tasks]
    plans, right = served_plans(model, stage != "untuned", asked), 0
    for task, (_, table), steps in zip(tasks, asked, plans, strict=True):
        right += (good := is_right(task, steps, table))
        progress(f"{stage}: {task.instruction} -> {'right' if good else [s.description for s in steps]}")
    return {f"plans_right_{stage}": right / _HELD_OUT}
