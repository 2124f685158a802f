"""Fits any scorer to a user's examples and calibrates it."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from askfirst_core.model_client import ModelClient, UnusableReply
from askfirst_core.options import NONE, Option
from askfirst_core.words import stems
from askfirst_learning.planner.adapt import fit_adaptation
from askfirst_learning.planner.sentences import generated_sentences
from askfirst_uncertainty.estimates import Estimator
from introplan_planner.examples import Example
from introplan_planner.llm.methods import LlmSettings
from introplan_planner.llm.scorer import LlmScorer
from introplan_planner.local.scorer import LocalScorer
from introplan_planner.planner import Planner
from introplan_planner.situation import Scored, Scorer

Say = Callable[[str], None]


def wording(example: Example) -> str:
    """A key that is equal for instructions that differ only in case, punctuation and plurals."""
    return hashlib.sha256(" ".join(stems(example.situation.instruction)).encode()).hexdigest()[:12]


def apart_from(examples: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    """A fit that has seen the calibration instructions would make the bounds look better than they are."""
    taken = set(map(wording, others))
    return [example for example in examples if wording(example) not in taken]


def adapted(base: Planner, knowledge: Sequence[Example]) -> Planner:
    adaptation = fit_adaptation(base, knowledge) if knowledge else None
    return _refitted(base, LocalScorer(base.language, base.skills, adaptation), knowledge)


def with_model(
    base: Planner,
    settings: LlmSettings,
    cache: Path | None,
    knowledge: Sequence[Example] = (),
    say: Say = lambda text: None,
) -> Planner:
    local, client = LocalScorer(base.language, base.skills), ModelClient(settings.endpoint, cache)
    scorer, cases = LlmScorer(settings, client, local, base.skills), []
    for example in _counted(knowledge if scorer.method.examples != "fixed" else [], "Worked through", say):
        with contextlib.suppress(UnusableReply):
            cases.append(scorer.work_through(example))
    return _refitted(base, LlmScorer(settings, client, local, base.skills, cases), knowledge)


def with_estimator(base: Planner, estimator: Estimator, seed: int = 0) -> Planner:
    if estimator.needs == "training":
        estimator.fit(generated_sentences(base), seed)
    return replace(base, estimator=estimator, calibration=None)


def _refitted(base: Planner, scorer: Scorer, knowledge: Sequence[Example]) -> Planner:
    return replace(base, scorer=scorer, calibration=None, learned=frozenset(map(wording, knowledge)))


def score_all(planner: Planner, examples: Sequence[Example], say: Say = lambda text: None) -> list[Scored]:
    """A reply that cannot be used counts as it would on the robot: nothing is offered."""
    results = []
    for example in _counted(examples, "Scored", say):
        try:
            results.append(planner.score(example.situation))
        except UnusableReply as error:
            results.append(Scored([Option(NONE, score=1.0)], error.message))
    return results


def _counted[Item](items: Sequence[Item], verb: str, say: Say) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        if done % max(len(items) // 5, 10) == 0:
            say(f"{verb} {done} of {len(items)}")
