"""Questions fall as an operator's words are learned, and spot checks keep the bound."""

import random
import tempfile
from pathlib import Path

import numpy as np

from askfirst.report import progress
from askfirst_learning.use.learner import Learner
from askfirst_learning.use.operator import Operator
from askfirst_uncertainty.conformal import risk_threshold
from introplan_planner.on_duty import PlannerOnDuty
from introplan_planner.planner import Verdict

_TASKS, _ENDS, _BETWEEN_UPDATES = 200, 50, 25
_RISK, _AUDIT, _STALE_THRESHOLD = 0.02, 0.05, 0.7
_STREAM, _STREAMS = 2000, 300


def use_figures(seed: int, out: Path) -> dict[str, float]:
    return _with_an_operator(seed, Path(tempfile.mkdtemp(prefix="learned-", dir=out))) | _bias(seed)


def _with_an_operator(seed: int, folder: Path) -> dict[str, float]:
    """A needless question is a question or a refusal on a clear task, unless it was a spot check."""
    operator, learner = Operator(seed), Learner(folder, lambda _: None)
    planner = learner.update().planner
    duty = PlannerOnDuty(planner, folder / "drift", progress, lambda: operator.now_s, random.Random(seed))
    needless, wrong, audits = [], [], 0
    for number in range(1, _TASKS + 1):
        errand = operator.errand()
        turns = list(operator.give(errand, duty))
        learner.memory.uses.extend(use for _, use in turns)
        first = turns[0][0]
        checked = first.audit and duty.planner.decide(errand.said).verdict is Verdict.ACT
        needless.append(errand.clear and first.verdict is not Verdict.ACT and not checked)
        wrong.append(any(one.verdict is Verdict.ACT and use.outcome != "done" for one, use in turns))
        audits += checked
        if number % _BETWEEN_UPDATES == 0:
            duty.relieve(planner := learner.update().planner)
            progress(
                f"{number} tasks, {sum(needless[-_BETWEEN_UPDATES:])} needless questions: {planner.glossary}"
            )
    before, after = sum(needless[:_ENDS]), sum(needless[-_ENDS:])
    meanings = {word: name for name, word in operator.words.items()}
    right = sum(meanings.get(word) == meaning for word, meaning in planner.glossary.items())
    return {
        "question_ratio": after / max(before, 1),
        "wrong_act": float(np.mean(wrong)),
        "needless_first": before,
        "needless_last": after,
        "audits": audits,
        "own_words": len(meanings),
        "words_learned": right,
        "words_mislearned": len(planner.glossary) - right,
    }


def _bias(seed: int) -> dict[str, float]:
    """Synthetic confidences, with a threshold that has become too low, recalibrated in two ways."""
    rng, rates = np.random.default_rng(seed), []
    for _ in range(_STREAMS):
        confidence = rng.beta(4, 1, (2, _STREAM))
        past, future = np.where(rng.random(confidence.shape) > confidence, confidence, 0)
        samples = (past[confidence[0] <= _STALE_THRESHOLD], past[rng.random(_STREAM) < _AUDIT])
        thresholds = (risk_threshold(one.tolist(), _RISK).threshold for one in samples)
        rates.append([np.mean(future > (1 if one is None else one)) for one in thresholds])
    asked, audited = np.mean(rates, axis=0).tolist()
    return {"wrong_act_from_answers": asked, "wrong_act_from_audits": audited}
