"""bench uncertainty: every estimator on unseen instructions, the drift alarm, and the motion intervals."""

import argparse
import csv
import math
import random
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from askfirst.bench.placings import placings
from askfirst.bench.uncertainty_drift import drift_figures
from askfirst.bench.uncertainty_llm import asking_runs
from askfirst.bench.uncertainty_motion import motion_figures
from askfirst.report import progress
from askfirst_learning.planner.comparison import HOUSEHOLD, Run, compare
from askfirst_learning.planner.plots import plot_estimators
from askfirst_learning.planner.rebuild import generated_examples
from askfirst_learning.planner.sentences import generated_sentences
from askfirst_learning.planner.tabletop import tabletop_examples
from askfirst_uncertainty.estimates import Estimator
from askfirst_uncertainty.registry import DEFAULT, ESTIMATORS, create
from introplan_planner.examples import NOTHING, Example
from introplan_planner.files.datasets import read_examples
from introplan_planner.loading import load_planner

_HOUSEHOLD = Path(__file__).parent / "data" / "household.txt"
_SHOWN = ("error_auroc", "ood_auroc", "calibration_error", "help_rate")
_FEW_MS = 5.0


def run(arguments: argparse.Namespace, out: Path) -> dict[str, Any]:
    seed, sources = arguments.seed, unseen_tasks(arguments.data, arguments.seed)
    tasks = [replace(example, category=name) for name, examples in sources.items() for example in examples]
    outside = household_commands(tasks, seed)
    torch.set_num_threads(1)
    planner, estimators = load_planner(), {name: create(name) for name in ESTIMATORS}
    progress("Training the heads")
    sentences = generated_sentences(planner)
    local = {
        name: one.fit(sentences, seed) for name, one in estimators.items() if one.needs in ("", "training")
    }
    progress(f"The local scorer on {len(tasks)} tasks and {len(outside)} household commands")
    runs = compare(planner, {"scores": Estimator(), **local}, tasks + outside)
    asking = {name: one for name, one in estimators.items() if name not in local}
    asked = asking_runs(planner, asking, tasks, outside, arguments.full)
    rows = [
        _row(name, scorer, each)
        for scorer, some in (("local", runs), ("llm", asked))
        for name, each in some.items()
    ]
    _publish(rows, out)

    default = next(row for row in rows if row["estimator"] == DEFAULT)
    quick = [row for row in rows if row["scorer"] == "local" and row["added_ms"] < _FEW_MS]
    figures: dict[str, Any] = {
        "default": DEFAULT,
        "best": max(quick, key=lambda row: row["error_auroc"] + row["ood_auroc"])["estimator"],
        **{f"default_{key}": value for key, value in default.items() if not isinstance(value, str)},
    }
    for name in sources:
        found = runs[DEFAULT].only(name, HOUSEHOLD).figures()
        figures |= {f"default_{name}_{key}": found[key][0] for key in _SHOWN[:2]}
    figures |= {f"{row['estimator']}_{key}": row[key] for row in rows for key in (*_SHOWN, "ms", "calls")}
    progress("Streams of decisions")
    figures |= drift_figures(planner.reference, runs[DEFAULT], seed)
    progress("Motion intervals")
    figures |= motion_figures(placings(out), seed)
    return {
        key: None if isinstance(value, float) and math.isnan(value) else value
        for key, value in figures.items()
    }


def unseen_tasks(data: Path | None, seed: int) -> dict[str, list[Example]]:
    """Those that `bench planner` tests on. No estimator is fitted or calibrated on any of them."""
    sources = {}
    if data:
        files = (
            data / "introplan" / f"safe_mobile_{part}.txt" for part in ("knowledge", "calibration", "test")
        )
        sources["safe_mobile"] = [example for file in files for example in read_examples(file)]
    else:
        progress("The Safe Mobile tasks need --data; docs/benchmarks.md says where to get it.")
    # Seed 0 made the shipped calibration.
    return sources | {
        "generated": generated_examples(400, seed + 1),
        "tabletop": tabletop_examples(200, 3 * seed + 2),
    }


def household_commands(tasks: list[Example], seed: int) -> list[Example]:
    """Each in the scene of some task, so that only the words tell them apart."""
    lines, rng = _HOUSEHOLD.read_text(encoding="utf-8").splitlines(), random.Random(seed)
    return [
        Example(replace(rng.choice(tasks).situation, instruction=line), NOTHING, category=HOUSEHOLD)
        for line in lines
        if line and not line.startswith("#")
    ]


def _row(name: str, scorer: str, each: Run) -> dict[str, Any]:
    outside = len(each.only(HOUSEHOLD).results)
    row: dict[str, Any] = {
        "estimator": name,
        "scorer": scorer,
        "tasks": len(each.results) - outside,
        "outside": outside,
    }
    for key, figure in each.figures().items():
        row |= dict(zip((key, f"{key}_low", f"{key}_high"), figure, strict=True))
    return row | each.costs()


def _publish(rows: list[dict[str, Any]], out: Path) -> None:
    with (out / "estimators.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    lines = [["estimator", "tasks", *_SHOWN, "ms", "added_ms", "calls"], ["---"] * (len(_SHOWN) + 5)]
    for row in rows:
        shown = [f"{row[key]:.3f} ({row[f'{key}_low']:.2f} to {row[f'{key}_high']:.2f})" for key in _SHOWN]
        costs = [f"{row['ms']:.0f}", f"{row['added_ms']:.1f}", f"{row['calls']:.0f}"]
        lines.append([row["estimator"], str(row["tasks"]), *shown, *costs])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
    (out / "estimators.md").write_text(table + "\n")
    progress(table)
    plot_estimators(rows, out / "estimators.png")
