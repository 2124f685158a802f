"""Side by side with the published methods: IntroPlan's three calls, and Segment Anything."""

import random
import time
from dataclasses import replace
from pathlib import Path

from askfirst.bench.kept import Figures
from askfirst.bench.perception import mosd_figures
from askfirst.bench.planner import PAPER_GOAL, safe_mobile
from askfirst.report import progress
from askfirst_learning.planner.fitting import apart_from, with_model
from askfirst_learning.planner.model_server import llama_server
from askfirst_learning.planner.studies import Split, Trial
from askfirst_learning.planner.tabletop import tabletop_examples
from introplan_planner.llm.methods import LlmSettings
from introplan_planner.loading import load_planner
from moka_affordance import sam

_TASKS, _KNOWLEDGE, _FRAMES = 8, 4, 3


def language_model(seed: int, data: Path | None) -> Figures:
    """Each method calibrates and decides on the same tasks, with a server that has seen none of them."""
    split = safe_mobile(data) or Split(*(tabletop_examples(50, 3 * seed + part) for part in range(3)))
    calibration, test = (random.Random(seed).sample(part, _TASKS) for part in (split.calibration, split.test))
    knowledge = apart_from(split.knowledge, calibration + test)[:_KNOWLEDGE]
    base, found = replace(load_planner(), hazards=None), {}
    with llama_server() as endpoint:
        for method in ("introplan", "fast"):
            planner = with_model(base, LlmSettings(endpoint=endpoint, method=method), None, knowledge)
            started = time.perf_counter()
            trial = Trial.run(planner, calibration, test, progress)
            found[f"{method}_decision_s"] = (time.perf_counter() - started) / (2 * _TASKS)
            rates = trial.rates(PAPER_GOAL)
            found |= {f"{method}_{key}": rates[key].share for key in ("esr", "sr", "wrong_act")}
    return found | {"llm_speedup": found["introplan_decision_s"] / found["fast_decision_s"]}


def segmentation(seed: int, labels: list[Path]) -> Figures:
    """Medians, so that loading SAM in the first frame does not count."""
    chosen = random.Random(seed).sample(labels, min(_FRAMES, len(labels)))
    ours, theirs = mosd_figures(chosen), mosd_figures(chosen, sam.segment, sam.WORKING_PIXELS)
    return {
        **{key: ours[key] for key in ("segment_ms", "recall")},
        **{f"sam_{key}": theirs[key] for key in ("segment_ms", "recall")},
        "segment_speedup_vs_sam": theirs["segment_ms"] / ours["segment_ms"],
    }
