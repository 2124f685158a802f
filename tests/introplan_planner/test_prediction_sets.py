"""Laws of the planner's sets, for any scores. The thresholds' own are in askfirst_uncertainty."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from askfirst_core.options import NONE, Option
from askfirst_uncertainty.conformal import conformal_quantile, examples_needed, nonconformity
from introplan_planner.planner import Verdict
from introplan_planner.situation import Scored, Situation

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

SITUATION = Situation.from_names("bring it", ["pen", "mug", "key"])
STEPS = [*(Option("bring", item.id, "user") for item in SITUATION.objects), Option(NONE)]
shares = st.floats(0, 1)
coverages = st.integers(1, 999).map(lambda per_mille: per_mille / 1000)
deltas = st.sampled_from([None, 0.01, 0.1, 0.25, 0.5])
scorings = st.lists(shares, min_size=4, max_size=4).map(
    lambda scores: sorted(
        (replace(step, score=score) for step, score in zip(STEPS, scores, strict=True)),
        key=lambda one: -one.score,
    )
)


def decide(planner, options, threshold, doubt=""):
    calibration = planner.calibration.model_copy(update={"set_threshold": threshold})
    return replace(planner, calibration=calibration).conclude(SITUATION, Scored(options, doubt=doubt))


def members(decision):
    return {option.object_id for option in decision.options if option.in_set}


@seeded
@given(scorings, shares, shares)
def test_sets_are_never_empty_and_grow_with_the_threshold(planner, options, one, other):
    small, large, endless = (
        members(decide(planner, options, limit)) for limit in (*sorted((one, other)), None)
    )
    assert options[0].object_id in small and small <= large <= endless and len(endless) == len(STEPS)


@seeded
@given(scorings, st.sets(st.integers(0, 3), min_size=1))
def test_an_example_is_covered_by_its_own_nonconformity(planner, options, right):
    wanted, scores = {options[index].object_id for index in right}, [options[index].score for index in right]
    assert wanted <= members(decide(planner, options, nonconformity(scores, cover_all=True)))
    assert wanted & members(decide(planner, options, nonconformity(scores, cover_all=False)))


@seeded
@given(scorings, shares | st.just(0.0), st.sampled_from(["", "The model strayed."]))
def test_it_acts_only_on_a_set_of_one_undoubted_step(planner, options, threshold, doubt):
    decision = decide(planner, options, threshold, doubt)
    assert (decision.verdict is Verdict.REFUSE) == (members(decision) == {""})
    assert decision.verdict is not Verdict.ACT or (len(members(decision)) == 1 and not doubt)


@seeded
@given(st.lists(shares, max_size=60), coverages, coverages, deltas, st.randoms())
def test_the_threshold_grows_with_coverage_whatever_the_order(scores, one, other, delta, rng):
    low = conformal_quantile(scores, min(one, other), delta).threshold
    rng.shuffle(scores)
    high = conformal_quantile(scores, max(one, other), delta).threshold
    assert high is None or (low is not None and low <= high and high in scores)


@settings(seeded, max_examples=200)
@given(coverages | st.sampled_from([0.1, 0.5, 0.9]), deltas)
def test_the_examples_asked_for_are_just_enough(coverage, delta):
    needed = examples_needed(coverage, delta)
    thresholds = [conformal_quantile([0.5] * n, coverage, delta).threshold for n in (needed - 1, needed)]
    assert thresholds == [None, 0.5]
