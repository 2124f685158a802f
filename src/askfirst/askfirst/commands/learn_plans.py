"""askfirst learn collect, plans, tune and serve: from new instructions to a fine-tuned step planner."""

import argparse
import contextlib
import json
import signal
from functools import partial
from pathlib import Path

import torch

from askfirst.collecting import collect, errand_for_gazebo, successful
from askfirst.recorded_runs import run_in
from askfirst.report import Report, progress
from askfirst_core.episodes.library import Library
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import write_atomically
from askfirst_learning.planner.model_server import SMALL_MODEL, llama_server
from askfirst_learning.plans.curriculum import Curriculum, Sizes
from askfirst_learning.plans.errands import Errands
from askfirst_learning.plans.seeds import read_seeds
from askfirst_sim.place_tasks import place_task
from introplan_planner.loading import load_planner
from plan_act_executor.steps.table import Knowledge

_RECIPE, _VERSION = "recipe.json", 1


def errands_from(seeds: list[str]) -> Errands:
    return Errands(Knowledge.load(), load_planner(), seeds)


def collect_shard(arguments: argparse.Namespace) -> Report:
    shard, make = arguments.shard, partial(place_task, arguments.shard)
    if arguments.family == "tasks":
        torch.set_num_threads(1)
        make = partial(errand_for_gazebo, errands_from(_seeds(arguments)), shard)
    verdicts = arguments.episodes.resolve() / f"shard-{arguments.family}-{shard}.jsonl"
    records = collect(make, arguments.count, verdicts, arguments.frame_rate)
    right = sum(not record["faults"] for record in records)
    return Report(
        [{"episodes": len(records), "successful": right, "folder": str(verdicts.parent)}],
        f"{right} of {len(records)} episodes of this shard succeeded. They are in {verdicts.parent}",
    )


def write_data(episodes: Library, seeds: list[str], folder: Path, sizes: Sizes, seed: int) -> dict[str, int]:
    """The recipe is kept with the data, so that `tune` goes on in the same way."""
    known, paths = Knowledge.load(), successful(episodes)
    runs = {path.stem: run for path in paths if (run := run_in(path, known))}
    seeds = [*seeds, *(errand.instruction for errand, _ in runs.values())]
    recipe = {"version": _VERSION, "seeds": seeds, "seed": seed, "sizes": vars(sizes)}
    folder.mkdir(parents=True, exist_ok=True)
    kept = _recipe(folder) if (folder / _RECIPE).exists() else recipe
    if kept | recipe != kept:
        raise AskfirstError(
            Code.BAD_INPUT, f"{folder} holds data from other episodes or settings; choose another."
        )
    write_atomically(folder / _RECIPE, json.dumps(kept, indent=1).encode())
    tied = [
        {"episode": name, "step": step.description, "actions": dict(attempt.actions)}
        for name, (errand, attempts) in runs.items()
        for step, attempt in zip(errand.steps, attempts, strict=True)
    ]
    write_atomically(folder / "actions.jsonl", "".join(f"{json.dumps(one)}\n" for one in tied).encode())
    curriculum = curriculum_in(folder)
    return {"episodes": len(paths), "runs": len(runs)} | curriculum.write([run for run, _ in runs.values()])


def curriculum_in(folder: Path, base: str = SMALL_MODEL) -> Curriculum:
    recipe = _recipe(folder)
    return Curriculum(
        folder, errands_from(recipe["seeds"]), base, Sizes(**recipe["sizes"]), recipe["seed"], progress
    )


def plans(arguments: argparse.Namespace) -> Report:
    sizes = Sizes(arguments.expansion, arguments.targeted)
    counts = write_data(Library(arguments.episodes), _seeds(arguments), arguments.out, sizes, arguments.seed)
    return Report(
        [counts],
        f"{counts['plans']} chats from runs and {counts['expansion']} new ones are in {arguments.out}",
    )


def tune(arguments: argparse.Namespace) -> Report:
    folder, base = arguments.data.resolve(), arguments.model or SMALL_MODEL
    _record_base(folder, base)
    curriculum = curriculum_in(folder, base)
    models, errands = curriculum.tune(), curriculum.held_out("test")
    right = {stage: sum(curriculum.results(model, errands)) / len(errands) for stage, model in models.items()}
    lines = [
        f"{stage:10} {share:.0%} of {len(errands)} new tasks planned right" for stage, share in right.items()
    ]
    return Report(
        [{"model": models["targeted"], "plans_right": right}],
        "\n".join([*lines, f"Serve it with: askfirst learn serve {models['targeted']}"]),
    )


def serve(arguments: argparse.Namespace) -> Report:
    if not (arguments.model / "model.safetensors").exists():
        raise AskfirstError(Code.BAD_INPUT, f"{arguments.model} is no model from `askfirst learn tune`.")
    with llama_server(str(arguments.model)) as endpoint, contextlib.suppress(KeyboardInterrupt):
        values = {"step_planner": "llm", "llm_url": endpoint.url, "llm_model": "tuned", "llm_tuned": "true"}
        progress("Give these to up or demo:")
        progress(" ".join(f"--set plan_act_executor.{name}={value}" for name, value in values.items()))
        signal.pause()
    return Report([{"outcome": "stopped"}], "Stopped.")


def _record_base(folder: Path, base: str) -> None:
    """Finished stages are used again, so all must come from one model."""
    recipe = _recipe(folder)
    if recipe.get("base", base) != base and any(folder.glob("model-*/*")):
        raise AskfirstError(
            Code.BAD_INPUT,
            f"{folder} holds models tuned from {recipe['base']}; "
            "give that --model, or run learn plans into a new folder.",
        )
    write_atomically(folder / _RECIPE, json.dumps(recipe | {"base": base}, indent=1).encode())


def _seeds(arguments: argparse.Namespace) -> list[str]:
    return read_seeds(arguments.seeds) if arguments.seeds else []


def _recipe(folder: Path) -> dict:
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError):
        if (recipe := json.loads((folder / _RECIPE).read_bytes()))["version"] == _VERSION:
            return recipe
    raise AskfirstError(Code.BAD_INPUT, f"{folder} was not written by this version's `askfirst learn plans`.")
