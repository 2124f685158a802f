import math

import pytest

from introplan_planner.llm.label_scores import from_logprobs, from_samples

CYRILLIC_A = "\u0410"


def test_spellings_of_a_letter_add_up_and_look_alikes_do_not():
    spread = [("A", 0.1), (" A", 0.1), ("a", 0.1), ("A", 0.1), ("B", 0.4), ("**", 0.1), (CYRILLIC_A, 0.1)]
    result = from_logprobs([(token, math.log(share)) for token, share in spread], "ABC")
    assert result.scores[0] == pytest.approx(result.scores[1])
    assert 0 < result.scores[2] < result.scores[0]
    assert result.mass == pytest.approx(0.8)


def test_a_short_list_with_a_sentinel_gives_finite_scores():
    scores = from_logprobs([("B", 0.0), ("A", -9999.0)], "ABC").scores
    assert scores.sum() == pytest.approx(1)
    assert scores.argmax() == 1
    assert scores.min() > 0


def test_an_answer_that_is_no_letter_shows_as_low_mass():
    assert from_logprobs([("The", -0.01), ("A", -9.0), ("B", -12.0)], "AB").mass < 0.01


def test_samples_count_letters_but_not_prose():
    result = from_samples(["B", "b.", "B) bring", "A robot", ""], "ABC")
    assert result.mass == pytest.approx(0.6)
    assert result.scores[0] == result.scores[2] < result.scores[1]
