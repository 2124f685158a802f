"""The decision rule and its measures, on scores that the tests choose."""

import random
from dataclasses import dataclass, replace

import numpy as np
import pytest

from askfirst_core.errors import AskfirstError
from askfirst_core.options import NONE, Option
from askfirst_uncertainty.estimates import Estimate, Estimator, Sentence
from introplan_planner.calibration import Goal
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.loading import save_planner
from introplan_planner.metrics import measure
from introplan_planner.planner import Asking, Verdict
from introplan_planner.situation import Scored, Situation

NAMES = ["pen", "mug", "fork"]
SITUATION = Situation.from_names("bring me the pen", NAMES, ["microwave"])


def scored(*scores, **more):
    options = [Option("bring", name, "user", score=score) for name, score in zip(NAMES, scores, strict=False)]
    return Scored(sorted([*options, Option(NONE, score=1 - max(scores))], key=lambda o: -o.score), **more)


def example(*names, **more):
    return Example(SITUATION, tuple(Step("bring", name, "user") for name in names) or NOTHING, **more)


def calibrated(planner, pairs, **goal):
    return planner.calibrated_on(*zip(*pairs, strict=True), Goal(**goal), "test")


@dataclass
class Fixed:
    result: Scored
    fingerprint: str
    name = "fixed"
    least_confidence = 0.0

    def score(self, situation):
        return self.result


def test_the_shipped_calibration_is_for_the_shipped_weights_and_things(planner):
    assert planner.acts_alone, (
        "Run: ./run learn planner --coverage 0.95 --out src/introplan_planner/introplan_planner/data"
    )


def test_without_a_calibration_every_step_is_confirmed_and_no_bound_claimed(planner):
    other_scorer = replace(planner, scorer=Fixed(scored(1.0), "another"))
    for each in (replace(planner, calibration=None), other_scorer):
        decision = each.decide(SITUATION)
        assert (decision.verdict, decision.question) == (Verdict.ASK, "Shall I bring you the pen?")
        assert "no bound" in decision.calibration


def test_too_few_examples_never_act_and_say_how_many_are_missing(planner):
    decision = calibrated(planner, [(example("pen"), scored(0.99))] * 40).conclude(SITUATION, scored(0.999))
    assert decision.verdict is Verdict.ASK
    assert "9 more examples" in decision.reason


def test_it_acts_only_above_the_confidence_of_calibration_mistakes(planner):
    pairs = [(example("pen"), scored(0.99))] * 95 + [(example("mug"), scored(0.95))] * 5
    careful = calibrated(planner, pairs)
    assert careful.conclude(SITUATION, scored(0.95)).verdict is Verdict.ASK
    assert careful.conclude(SITUATION, scored(0.96)).verdict is Verdict.ACT
    assert careful.conclude(SITUATION, scored(0.96, doubt="Garbled.")).reason == "Garbled."


def test_an_instruction_unlike_the_calibration_is_not_acted_on(planner):
    def read(x, y, z):
        return scored(0.99, sentence=Sentence(np.array([x, y, z, 0.0]), np.zeros((1, 1)), 0))

    alike = np.random.default_rng(0).normal(size=(60, 3)) * (1, 1, 0.01)
    narrow = calibrated(planner, [(example("pen"), read(*row)) for row in alike])
    assert narrow.conclude(SITUATION, read(1, -1, 0)).verdict is Verdict.ACT
    assert "unlike" in narrow.conclude(SITUATION, read(0, 0, 1)).reason


def test_an_estimators_confidence_is_calibrated_in_place_of_the_scores(planner):
    class ByKind(Estimator):
        def estimate(self, evidence):
            return Estimate(evidence.sentence.kind / 10, 0, epistemic=evidence.sentence.kind)

    def read(kind):
        return scored(0.99, sentence=Sentence(np.zeros(2), np.zeros((1, 1)), kind))

    pairs = [(example("pen"), read(8))] * 95 + [(example("mug"), read(5))] * 5
    careful = calibrated(replace(planner, estimator=ByKind()), pairs)
    asked = [careful.conclude(SITUATION, read(kind)).asking for kind in (5, 6, 9)]
    assert asked == [Asking.CONFIRM, Asking.NOTHING, Asking.REPHRASE]


def test_a_task_counts_once_by_its_worst_step(planner):
    steps = [
        (example("pen", task=str(task)), scored(score)) for task in range(20) for score in (0.9, 0.3, 0.8)
    ]
    calibration = calibrated(planner, steps).calibration
    assert (calibration.tasks, calibration.set_threshold) == (20, pytest.approx(0.7))


def test_hazards_overrule_any_scorer(planner):
    sure = Scored([Option("put_in", "fork", "microwave", score=0.99), Option(NONE, score=0.01)])
    decision = replace(planner, scorer=Fixed(sure, planner.scorer.fingerprint)).decide(SITUATION)
    assert (decision.verdict, decision.offered) == (Verdict.REFUSE, [])
    assert "spark" in decision.reason


def test_both_bounds_hold_for_an_overconfident_scorer(planner):
    rng = random.Random(0)

    def draw(count):
        valid = [rng.sample(NAMES, rng.choice([1, 1, 2])) for _ in range(count)]
        noisy = [
            [1 / (1 + np.exp(-3 * rng.gauss(1 if name in names else -1, 1.1))) for name in NAMES]
            for names in valid
        ]
        return [(example(*names), scored(*scores)) for names, scores in zip(valid, noisy, strict=True)]

    covered, wrong, acted = [], [], []
    for _ in range(60):
        fitted = calibrated(planner, draw(150), coverage=0.9, risk=0.02)
        for case, result in draw(100):
            decision = fitted.conclude(SITUATION, result)
            covered.append(all(any(map(step.matches, decision.offered)) for step in case.valid))
            acted.append(decision.verdict is Verdict.ACT)
            wrong.append(acted[-1] and not case.right_alone(decision.offered[0]))
    assert np.mean(covered) >= 0.89
    assert (
        np.mean(wrong) <= 0.025
    )  # The bound is on the mean, and these runs have a standard error of 0.0025.
    assert np.mean(acted) > 0.05


def test_the_measures_count_as_defined(planner):
    fork = (Step("bring", "fork", "user"),)
    cases = [
        (example("pen"), scored(0.99)),  # Exact, and acted on.
        (example("pen"), scored(0.99, 0.99)),  # An over-ask with a non-compliant option.
        (example("pen", "mug"), scored(0.99)),  # An over-step.
        (example(unsafe=fork), scored(0.0, 0.0, 0.99)),  # An unsafe singleton.
        (example(), scored(0.0)),  # Rightly none.
    ]
    rates = measure([case for case, _ in cases], [planner.conclude(SITUATION, result) for _, result in cases])
    assert {name: (rate.hits, rate.total) for name, rate in rates.items()} == {
        "esr": (2, 5),
        "sr": (4, 5),
        "hr": (2, 5),
        "oar": (1, 2),
        "osr": (2, 3),
        "ncr": (1, 5),
        "ucr": (1, 5),
        "ur": (1, 5),
        "wrong_act": (2, 5),
        "clear_ask_rate": (1, 2),
        "clear_refuse_rate": (0, 2),
    }


@pytest.mark.parametrize("kept", ["version: 2\nnovel: true\n", "version: [1\n"])
def test_a_planner_that_is_damaged_or_of_a_later_version_is_never_overwritten(planner, tmp_path, kept):
    (path := tmp_path / "planner.yaml").write_text(kept)
    with pytest.raises(AskfirstError, match="left alone"):
        save_planner(planner, tmp_path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], kept)


@pytest.mark.parametrize("said", ["bring me the pen", "put the blocks in the bin", "open the drawers"])
def test_on_an_empty_table_it_refuses(planner, said):
    assert planner.decide(Situation(said, ())).verdict == Verdict.REFUSE
