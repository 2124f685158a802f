"""bench planner: the local scorer on generated tasks and on Safe Mobile; with --full, the LLM methods too."""

import argparse
import contextlib
import csv
import os
import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from askfirst.bench.meters import median_ms
from askfirst.report import progress
from askfirst_core.config import validated
from askfirst_core.model_client import Endpoint
from askfirst_core.storage import cache_dir
from askfirst_learning.planner.fitting import adapted, apart_from, with_model
from askfirst_learning.planner.model_server import llama_server
from askfirst_learning.planner.plots import plot_curves
from askfirst_learning.planner.rebuild import generated_examples
from askfirst_learning.planner.studies import Rates, Split, Trial
from askfirst_learning.planner.tabletop import tabletop_examples
from introplan_planner.calibration import Goal
from introplan_planner.examples import Example
from introplan_planner.files.datasets import read_examples
from introplan_planner.llm.methods import METHODS, LlmSettings
from introplan_planner.llm.scorer import LlmScorer
from introplan_planner.loading import load_planner
from introplan_planner.metrics import NAMES
from introplan_planner.planner import Planner
from introplan_planner.situation import Situation

_GOAL = Goal(coverage=0.85)
PAPER_GOAL = Goal(coverage=0.85, cover="intent")
_SPLITS = 10
_EIGHT = ["Coke", "apple", "red block", "blue block", "green bowl", "screwdriver", "notebook", "gray bin"]
_KNOWLEDGE_SIZES = (0, 10, 50, 100, 200)
_LOCAL_MODEL_TASKS = 8  # Of each part. A CPU takes seconds for a decision.


class _Sheet:
    """The flat figures, and every rate with its interval."""

    def __init__(self) -> None:
        self.figures: dict[str, float] = {}
        self.rows: list[tuple] = [("run", "measure", "share", "low", "high", "hits", "total")]
        self.by_coverage: dict[str, dict[float, Rates]] = {}
        self.by_knowledge: dict[str, dict[float, Rates]] = {}

    def add(
        self, run: str, rates: Rates, shown: Sequence[str] = ("esr", "sr", "wrong_act", "clear_ask_rate")
    ) -> None:
        self.figures |= {f"{run}_{key}": rates[key].share for key in shown}
        self.rows += [
            (run, key, *(round(x, 4) for x in (rate.share, *rate.interval)), rate.hits, rate.total)
            for key, rate in rates.items()
        ]

    def add_studies(self, name: str, trial: Trial, goal: Goal) -> None:
        self.by_coverage[name] = trial.curve(goal)
        for shift, rates in trial.shifts(goal):
            self.add(f"{name}_{shift}", rates, ["sr"])


def safe_mobile(data: Path | None) -> Split | None:
    parts = ("knowledge", "calibration", "test")
    return (
        Split(*(read_examples(data / "introplan" / f"safe_mobile_{part}.txt") for part in parts))
        if data
        else None
    )


def run(arguments: argparse.Namespace, out: Path) -> dict[str, float]:
    data = safe_mobile(arguments.data)
    torch.set_num_threads(1)
    shipped, sheet, seed = load_planner(), _Sheet(), arguments.seed
    progress("Generated tasks")
    generated = generated_examples(400, seed + 1)  # Seed 0 made the shipped calibration.
    times = _times_ms(shipped, generated)
    sheet.figures |= {
        "decision_ms": statistics.median(times),
        "decision_p95_ms": statistics.quantiles(times, n=20)[-1],
    }
    sheet.add("generated", Trial.run(shipped, [], generated).rates(None))
    tabletop = Split(
        *(tabletop_examples(tasks, 3 * seed + part) for part, tasks in enumerate((200, 400, 200)))
    )
    trial = Trial.run(shipped, tabletop.calibration, tabletop.test)
    sheet.add("tabletop", trial.rates(_GOAL))
    sheet.by_coverage["local_tabletop"] = trial.curve(_GOAL)
    if data:
        _safe_mobile(shipped, data, seed, sheet)
    else:
        progress("The Safe Mobile figures need --data; docs/benchmarks.md says where to get it.")
    if arguments.full:
        _language_models(shipped, data or tabletop, sheet)
    with (out / "rates.csv").open("w", newline="") as file:
        csv.writer(file).writerows(sheet.rows)
    plot_curves(sheet.by_coverage, "requested coverage", out / "coverage.png")
    if sheet.by_knowledge:
        plot_curves(sheet.by_knowledge, "examples in the knowledge base", out / "knowledge.png")
    return sheet.figures


def _times_ms(planner: Planner, examples: Sequence[Example]) -> list[float]:
    situations = (Situation.from_names(example.situation.instruction, _EIGHT) for example in examples)
    return [median_ms(partial(planner.decide, situation), 1) for situation in situations]


def _safe_mobile(shipped: Planner, data: Split, seed: int, sheet: _Sheet) -> None:
    def fitted(split: Split, size: int | None = None) -> Trial:
        planner = adapted(shipped, apart_from(split.knowledge, split.calibration)[:size])
        return Trial.run(planner, split.calibration, split.test)

    progress("Safe Mobile, released split")
    trial, novel = fitted(data), apart_from(data.test, data.knowledge + data.calibration)
    sheet.add("released", trial.rates(_GOAL), list(NAMES))
    sheet.add_studies("local", trial, _GOAL)
    sheet.figures["released_overlap"] = 1 - len(novel) / len(data.test)
    sheet.figures["adapted_decision_ms"] = statistics.median(_times_ms(trial.planner, data.test))
    sheet.add("shipped", Trial.run(shipped, [], data.test).rates(None))
    sheet.add("shipped_novel", Trial.run(shipped, [], novel).rates(None))
    results = []
    for number in range(_SPLITS):
        progress(f"Safe Mobile, unseen split {number + 1} of {_SPLITS}")
        results.append(fitted(data.unseen(_SPLITS * seed + number)).rates(_GOAL))
        sheet.add(f"unseen_{number}", results[-1], [])
    for key in ("esr", "sr", "wrong_act", "clear_ask_rate", "clear_refuse_rate"):
        shares = [rates[key].share for rates in results]
        name = key if key.startswith("clear") else f"unseen_{key}"
        sheet.figures |= {name: statistics.mean(shares), f"{name}_sd": statistics.stdev(shares)}
    progress("Safe Mobile, knowledge size")
    split = data.unseen(_SPLITS * seed)
    sizes = sorted({min(size, len(split.knowledge)) for size in _KNOWLEDGE_SIZES})
    sheet.by_knowledge["local"] = {size: fitted(split, size).rates(_GOAL) for size in sizes}
    for size, rates in sheet.by_knowledge["local"].items():
        sheet.add(f"local_knowledge_{size}", rates, ["esr"])


def _language_models(shipped: Planner, data: Split, sheet: _Sheet) -> None:
    base = replace(shipped, hazards=None)  # As published: safety is the model's to judge.
    data = replace(data, knowledge=apart_from(data.knowledge, data.calibration))
    with contextlib.ExitStack() as stack:
        if url := os.environ.get("ASKFIRST_ENDPOINT"):
            endpoint = validated(
                Endpoint,
                {"url": url, "model": os.environ.get("ASKFIRST_MODEL", "")},
                "ASKFIRST_ENDPOINT and ASKFIRST_MODEL",
            )
        else:
            endpoint = stack.enter_context(llama_server())
            data = Split(
                *(part[:_LOCAL_MODEL_TASKS] for part in (data.knowledge, data.calibration, data.test))
            )
        for name, method in METHODS.items():
            progress(f"{name} on {endpoint.model}")
            settings, cache = LlmSettings(endpoint=endpoint, method=name), cache_dir("replies")
            planner = with_model(base, settings, cache, data.knowledge, progress)
            scorer = planner.scorer
            assert isinstance(scorer, LlmScorer)
            tokens = scorer.client.usage.prompt_tokens
            trial = Trial.run(planner, data.calibration if method.conformal else [], data.test, progress)
            sheet.add(name, trial.rates(PAPER_GOAL if method.conformal else None), ["esr", "sr", "hr"])
            sheet.figures[f"{name}_prompt_tokens"] = (scorer.client.usage.prompt_tokens - tokens) / len(
                trial.calibration + trial.test
            )
            if method.conformal:
                sheet.add_studies(name, trial, PAPER_GOAL)
            if name in ("introplan", "fast"):
                sheet.by_knowledge[name] = {len(data.knowledge): trial.rates(PAPER_GOAL)}
                few = with_model(base, settings, cache, data.knowledge[: len(data.knowledge) // 4])
                sheet.by_knowledge[name][len(data.knowledge) // 4] = Trial.run(
                    few, data.calibration, data.test
                ).rates(PAPER_GOAL)
