"""The model's probability for each option's letter, from log-probabilities or from samples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Completion, Messages, ModelClient

_TEMPERATURE = 5.0  # IntroPlan's. Chat models put nearly all their mass on one letter.
_FLOOR = -40.0  # Also stands in for the -9999 that some servers send.
_ROUNDING = 0.01
_LETTER = re.compile(r"\W*([A-Za-z])\W*|\W*([A-Z])[).:].*", re.DOTALL)
_SAMPLE_TOKENS = 4
_PROBE: Messages = [{"role": "user", "content": "Answer with the letter A or B."}]


@dataclass(frozen=True)
class LabelScores:
    scores: np.ndarray  # They sum to 1.
    mass: float  # How much of the model's answer was a letter at all, before that.


def from_logprobs(
    alternatives: Sequence[tuple[str, float]], letters: str, temperature: float = _TEMPERATURE
) -> LabelScores:
    """Spellings of one letter add up. A letter that is not listed gets a tenth of the least that is."""
    # NaN and what lies well above 0 are no log-probabilities, and must not look like confidence.
    listed = [
        (_letter(token), min(value, 0.0) if _FLOOR < value < _ROUNDING else _FLOOR)
        for token, value in alternatives
    ]
    absent = max(min(value for _, value in listed) - np.log(10), _FLOOR)
    found = [[value for its, value in listed if its == letter] for letter in letters]
    totals = np.array([logsumexp(values) if values else absent for values in found])
    mass = float(sum(np.exp(values).sum() for values in found))
    return LabelScores(softmax(totals / temperature), min(mass, 1.0))


def from_samples(replies: Sequence[str], letters: str) -> LabelScores:
    counts = np.array([sum(_letter(reply) == letter for reply in replies) for letter in letters])
    smoothed = counts + 1 / len(letters)
    return LabelScores(smoothed / smoothed.sum(), counts.sum() / len(replies))


def ask_logprobs(client: ModelClient, messages: Messages, letters: str, fresh: bool = False) -> LabelScores:
    return from_logprobs(_first_token(client, messages, fresh=fresh).first_token, letters)


def ask_once(
    client: ModelClient, messages: Messages, letters: str, logprobs: bool, temperature: float, seed: int
) -> tuple[str, np.ndarray]:
    """One sampled letter, or "" if the reply is none of them, and the letters' own probabilities."""
    if logprobs:
        reply = _first_token(client, messages, temperature=temperature, seed=seed)
        result = from_logprobs(reply.first_token, letters, 1.0)
    else:
        reply = client.complete(messages, _SAMPLE_TOKENS, temperature, seed=seed)
        result = from_samples([reply.text], letters)
    letter = _letter(reply.text)
    return letter if letter in letters else "", result.scores


def _first_token(client: ModelClient, messages: Messages, **request: Any) -> Completion:
    # Only the first token is scored: under speculative decoding the later ones all report certainty.
    reply = client.complete(messages, 1, logprobs=True, top_logprobs=client.endpoint.top_logprobs, **request)
    if len(reply.first_token) < 2:
        raise AskfirstError(
            Code.MODEL_ERROR,
            f"The model '{client.endpoint.model}' gave no log-probabilities; use --scoring samples.",
        )
    return reply


def ask_samples(client: ModelClient, messages: Messages, letters: str, count: int) -> LabelScores:
    # One call a sample: many of the providers that lack log-probabilities also refuse `n`.
    replies = [client.complete(messages, _SAMPLE_TOKENS, 1.0, seed=seed).text for seed in range(count)]
    return from_samples(replies, letters)


def probe(client: ModelClient, logprobs: bool) -> None:
    """Fail now, with the reason, if the endpoint cannot be scored this way."""
    if logprobs:
        ask_logprobs(client, _PROBE, "AB", fresh=True)
    else:
        client.complete(_PROBE, _SAMPLE_TOKENS, fresh=True)


def _letter(text: str) -> str:
    match = _LETTER.fullmatch(text)
    return (match[1] or match[2]).upper() if match else ""
