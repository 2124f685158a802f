"""IntroPlan's evaluation and its studies, for any scorer."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from askfirst_learning.planner.fitting import Say, score_all, wording
from introplan_planner.calibration import Goal
from introplan_planner.examples import Example
from introplan_planner.metrics import Rate, measure
from introplan_planner.planner import Planner
from introplan_planner.situation import Scored

COVERAGES = (0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)

Rates = dict[str, Rate]
Results = list[tuple[Example, Scored]]


@dataclass(frozen=True)
class Split:
    knowledge: list[Example]
    calibration: list[Example]
    test: list[Example]

    def unseen(self, seed: int) -> "Split":
        """Dealt anew, 40:40:20, so that no two parts share an instruction. No test record is fitted on."""
        rest = self.knowledge + self.calibration
        wordings = sorted(set(map(wording, rest + self.test)))
        random.Random(seed).shuffle(wordings)
        part = {each: index * 5 // len(wordings) // 2 for index, each in enumerate(wordings)}
        pools = (rest, rest, rest + self.test)
        return Split(
            *([example for example in pool if part[wording(example)] == n] for n, pool in enumerate(pools))
        )


@dataclass(frozen=True)
class Trial:
    """A fitted planner's scores. Thresholds can be varied without scoring again."""

    planner: Planner
    calibration: Results
    test: Results

    @classmethod
    def run(
        cls,
        planner: Planner,
        calibration: Sequence[Example],
        test: Sequence[Example],
        say: Say = lambda text: None,
    ) -> "Trial":
        return cls(
            planner,
            *(list(zip(part, score_all(planner, part, say), strict=True)) for part in (calibration, test)),
        )

    def rates(self, goal: Goal | None) -> Rates:
        """With no goal, under whatever calibration the planner has."""
        planner = self.planner
        if goal:
            examples, scored = [e for e, _ in self.calibration], [s for _, s in self.calibration]
            planner = planner.calibrated_on(examples, scored, goal, "benchmark")
        decisions = [planner.conclude(example.situation, scored) for example, scored in self.test]
        return measure([example for example, _ in self.test], decisions)

    def curve(self, goal: Goal) -> dict[float, Rates]:
        return {
            coverage: self.rates(goal.model_copy(update={"coverage": coverage})) for coverage in COVERAGES
        }

    def shifts(self, goal: Goal) -> Iterator[tuple[str, Rates]]:
        """Calibrated on tasks with one reading and tested on those with several, and the other way round."""

        def only(kind: str, results: Results) -> Results:
            return [result for result in results if (len(result[0].valid) == 1) == (kind == "clear")]

        for source, target in permutations(("clear", "ambiguous")):
            yield (
                f"{source}_to_{target}",
                replace(self, calibration=only(source, self.calibration), test=only(target, self.test)).rates(
                    goal
                ),
            )
