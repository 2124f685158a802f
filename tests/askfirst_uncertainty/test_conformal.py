import math

import numpy as np
import pytest
from crepes import ConformalClassifier
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from askfirst_uncertainty.conformal import conformal_quantile, conformal_rank, examples_needed, risk_threshold
from askfirst_uncertainty.intervals import clopper_pearson

seeded = settings(derandomize=True, deadline=None, database=None)
scores = st.lists(st.integers(0, 50).map(lambda k: k / 50), min_size=1, max_size=120)
coverages = st.integers(50, 99).map(lambda percent: percent / 100)


@seeded
@given(scores, coverages)
def test_the_threshold_admits_exactly_what_crepes_does(alphas, coverage):
    threshold = conformal_quantile(alphas, coverage).threshold
    probes = np.arange(102) / 100
    p_values = ConformalClassifier().fit(np.array(alphas)).predict_p(probes[None], smoothing=False)[0]
    admitted = p_values > 1 - coverage + 1e-12
    assert (admitted == (probes <= (math.inf if threshold is None else threshold))).all()


@seeded
@given(scores, coverages)
def test_leaving_each_score_out_in_turn_covers_the_requested_share(alphas, coverage):
    thresholds = [
        conformal_quantile(alphas[:i] + alphas[i + 1 :], coverage).threshold for i in range(len(alphas))
    ]
    covered = sum(
        threshold is None or alpha <= threshold for alpha, threshold in zip(alphas, thresholds, strict=True)
    )
    assert covered >= coverage * len(alphas) - 1e-9


@seeded
@given(scores, st.sampled_from([0.02, 0.05, 0.2]))
def test_leaving_each_task_out_in_turn_keeps_wrong_acts_within_the_risk(wrong, risk):
    thresholds = [risk_threshold(wrong[:i] + wrong[i + 1 :], risk).threshold for i in range(len(wrong))]
    acts = sum(
        threshold is not None and own > threshold for own, threshold in zip(wrong, thresholds, strict=True)
    )
    assert acts <= risk * len(wrong) + 1e-9


def test_with_delta_nearly_every_calibration_set_reaches_the_coverage():
    draws = np.random.default_rng(0).random((4000, 200))  # A uniform threshold is its own coverage.
    conditional, marginal = (
        np.array([conformal_quantile(row, 0.85, delta).threshold for row in draws]) for delta in (0.01, None)
    )
    assert (conditional < 0.85).mean() <= 0.01
    assert (marginal < 0.85).mean() > 0.3


@seeded
@given(st.integers(1, 500), coverages, st.sampled_from([0.01, 0.1]))
def test_the_conditional_rank_is_the_smallest_that_will_do(n, coverage, delta):
    enough = stats.beta.ppf(delta, np.arange(1, n + 1), np.arange(n, 0, -1)) >= coverage
    assert conformal_rank(n, coverage, delta) == (enough.argmax() + 1 if enough.any() else n + 1)


@pytest.mark.parametrize(
    ("coverage", "delta", "needed"), [(0.98, None, 49), (0.98, 0.01, 228), (0.85, None, 6)]
)
def test_examples_needed_is_where_a_threshold_first_exists(coverage, delta, needed):
    assert examples_needed(coverage, delta) == needed
    assert conformal_quantile([0.1] * needed, coverage, delta).threshold == 0.1
    assert conformal_quantile([0.1] * (needed - 1), coverage, delta).threshold is None


def test_rounding_error_costs_no_rank():
    assert conformal_rank(99, 0.55) == 55


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_intervals_are_the_exact_binomial_ones(hits):
    assert clopper_pearson(hits, 20) == pytest.approx(tuple(stats.binomtest(hits, 20).proportion_ci()))
