"""askfirst learn planner: fit a scorer to a user's examples, calibrate it, and save it."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from askfirst.report import Report, progress
from askfirst_core.config import validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import cache_dir, write_atomically
from askfirst_learning.planner.fitting import (
    adapted,
    apart_from,
    score_all,
    with_estimator,
    with_model,
    wording,
)
from askfirst_learning.planner.rebuild import calibrate_on_generated, rebuild
from askfirst_uncertainty.registry import DEFAULT, name_of
from introplan_planner.calibration import Goal
from introplan_planner.estimators import estimator_for
from introplan_planner.examples import Example
from introplan_planner.files.datasets import as_line, read_examples
from introplan_planner.llm.methods import LlmSettings
from introplan_planner.llm.scorer import LlmScorer
from introplan_planner.loading import (
    EXAMPLES_FILE,
    PlannerFile,
    local_planner,
    require_replaceable,
    save_planner,
)
from introplan_planner.planner import Planner

_ENDPOINT_OPTIONS = ("model", "top_logprobs", "timeout_s", "reasoning_effort", "send_temperature")


def run(arguments: argparse.Namespace) -> Report:
    if (earlier := require_replaceable(arguments.out)) and earlier.learned and not arguments.knowledge:
        raise AskfirstError(
            Code.BAD_INPUT,
            f"{arguments.out} would lose the examples that it has learned; "
            "give --knowledge again, or choose another folder.",
        )
    settings = _llm_settings(arguments)
    chosen = validated(
        PlannerFile, {"version": 1, "estimator": arguments.estimator or DEFAULT}, "The options"
    )
    estimator = estimator_for(chosen.estimator, settings)
    given, calibration = (
        read_examples(path) if path else [] for path in (arguments.knowledge, arguments.calibration)
    )
    knowledge = apart_from(given, calibration)
    shared = len(set(map(wording, given)) & set(map(wording, calibration)))
    counts = {
        "knowledge": len(knowledge),
        "left_out": len(given) - len(knowledge),
        "shared_instructions": shared,
    }
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        planner = rebuild(Path(scratch), progress) if arguments.rebuild else local_planner()
        planner = with_estimator(planner, estimator)
        if settings:
            planner = with_model(planner, settings, cache_dir("replies"))
            assert isinstance(planner.scorer, LlmScorer)
            planner.scorer.probe(estimator.needs == "logprobs")
            agree_to_tokens(planner, knowledge + calibration, arguments.yes)
            planner = with_model(planner, settings, cache_dir("replies"), knowledge, progress)
        elif given or calibration:
            planner = adapted(planner, knowledge)
        else:
            planner = calibrate_on_generated(planner, _goal(arguments))
        fitted = f"Learned from {len(knowledge)} examples; left out {counts['left_out']} "
        fitted += f"whose instructions ({shared}) are in the calibration file too.\n"
        return calibrate_and_save(
            planner, calibration, arguments.calibration, arguments, counts, fitted if given else ""
        )


def calibrate_and_save(
    planner: Planner,
    examples: Sequence[Example],
    source: Path | None,
    arguments: argparse.Namespace,
    counts: dict[str, Any],
    text: str,
) -> Report:
    goal = _goal(arguments)
    if examples and source:
        planner = planner.calibrated_on(examples, score_all(planner, examples, progress), goal, source.name)
    save_planner(planner, arguments.out)
    if examples:  # For learn use, which scores them again.
        write_atomically(arguments.out / EXAMPLES_FILE, b"".join(map(as_line, examples)))
    calibration = planner.calibration if planner.calibrated else None
    more = max(goal.examples_needed() - (calibration.tasks if calibration else 0), 0)
    record = counts | {"out": str(arguments.out), "scorer": planner.scorer.name, "more_needed": more}
    record["estimator"] = name_of(planner.estimator)
    record["calibration"] = calibration.model_dump() if calibration else None
    text += f"Calibration: {planner.basis}.\n"
    if more:
        text += f"The bounds need {more} more calibration examples; until then it confirms every step.\n"
    if isinstance(planner.scorer, LlmScorer):
        usage = planner.scorer.client.usage
        record["usage"] = asdict(usage)
        text += f"{usage.calls} calls and {usage.cached_calls} cached: "
        text += f"{usage.prompt_tokens} prompt and {usage.completion_tokens} completion tokens.\n"
    return Report([record], f"{text}Use it with --planner {arguments.out}")


def agree_to_tokens(planner: Planner, examples: Sequence[Example], agreed: bool) -> None:
    scorer = planner.scorer
    if not isinstance(scorer, LlmScorer) or not examples:
        return
    sample = examples[:: max(len(examples) // 20, 1)]
    each = [scorer.estimate_tokens(example.situation, planner.estimator.calls) for example in sample]
    tokens = sum(each) * len(examples) // len(sample)
    estimate = f"This sends about {tokens:,} prompt tokens to {scorer.settings.endpoint.url}"
    progress(f"{estimate}." if agreed else f"{estimate}. Go on? [y/N]")
    if not agreed and sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise AskfirstError(Code.CANCELLED, f"{estimate}; no example was sent. Add --yes to agree.")


def _goal(arguments: argparse.Namespace) -> Goal:
    return Goal(
        coverage=arguments.coverage, risk=arguments.risk, delta=arguments.delta, cover=arguments.cover
    )


def _llm_settings(arguments: argparse.Namespace) -> LlmSettings | None:
    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(arguments, name)) is not None}

    endpoint, method = given(*_ENDPOINT_OPTIONS), given("method", "scoring")
    if not (arguments.endpoint or endpoint or method):
        return None
    if not (arguments.endpoint and arguments.model):
        raise AskfirstError(Code.BAD_INPUT, "A language model needs both --endpoint and --model.")
    return validated(
        LlmSettings, {"endpoint": endpoint | {"url": arguments.endpoint}} | method, "The model's options"
    )
