"""Scores from a model's own words. Samples that mean the same are merged, and no letter is asked for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from askfirst_core.limits import MAX_INSTRUCTION_CHARS
from askfirst_core.options import NONE, Option
from askfirst_uncertainty.asking.semantic_entropy import clusters
from introplan_planner.calibration import likely
from introplan_planner.llm.dialogue import NO_STEP
from introplan_planner.local.scorer import LocalScorer
from introplan_planner.replies import plain
from introplan_planner.situation import Situation


class Meanings:
    """One command entails another if each step in this scene that carries it out carries out the other."""

    def __init__(self, samples: Sequence[str], local: LocalScorer, situation: Situation) -> None:
        self.samples = samples
        self._steps = {text: _steps(text, local, situation) for text in dict.fromkeys(samples)}

    @property
    def readable(self) -> float:
        """The share of samples that name a step or decline to."""
        return sum(bool(self._steps[text]) for text in self.samples) / len(self.samples)

    def entails(self, premise: str, hypothesis: str) -> bool:
        narrow, broad = self._steps[premise], self._steps[hypothesis]
        # Two samples that cannot be read do not agree for that.
        return set(narrow) <= set(broad) if narrow else plain(premise) == plain(hypothesis)

    def scores(self) -> tuple[list[Option], Option]:
        """The steps, likeliest first, and "none". A vague sample counts for each step that it fits."""
        shares: dict[Option, float] = defaultdict(float)
        for cluster in clusters(self.samples, self.entails):
            for option in self._steps[cluster[0]] or [Option(NONE)]:
                shares[option] += len(cluster)
        none = Option(NONE, score=shares.pop(Option(NONE), 0) / len(self.samples))
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)
        return [replace(step, score=shares[step] / len(self.samples)) for step in ranked], none


def _steps(text: str, local: LocalScorer, situation: Situation) -> list[Option]:
    if not plain(text):
        return []
    if plain(text) == NO_STEP:
        return [Option(NONE)]
    options = local.score(replace(situation, instruction=text.strip()[:MAX_INSTRUCTION_CHARS])).options
    return [replace(option, score=0.0) for option in options if likely(option) and option.skill != NONE]
