"""Judges by meaning whether words describe a thing, where things.yaml lacks the words or the thing."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

import numpy as np
from scipy.special import expit, softmax

from askfirst_core.encoder import TextEncoder
from askfirst_core.things import Profile, Things

_NEIGHBOUR_TEMPERATURE = 0.04
_SENSE_TEMPERATURES = (0.02, 0.06)


class Use(IntEnum):
    NOUN = 0
    MODIFIER = 1
    PURPOSE = 2


class Evidence:
    """Features of words against a name: how near the words lie to what is known, or likely, of it."""

    def __init__(self, things: Things, encoder: TextEncoder, stored: bool = True) -> None:
        self._encoder = encoder
        self._entries = list(things.entries)
        wordings = [[name, *entry.also] for name, entry in things.entries.items()]
        self._starts = np.cumsum([0, *map(len, wordings[:-1])])
        flat = [wording for group in wordings for wording in group]
        self._vectors = encoder.embed_stored(flat) if stored else encoder.embed(flat)
        self._nouns = np.array([name in things.nouns for name in self._entries])
        self._implied = np.array([self._mask(things.implied([name])) for name in self._entries])

    def _mask(self, facts: set[str] | frozenset[str]) -> np.ndarray:
        return np.array([name in facts for name in self._entries], np.float32)

    def _nearness(self, vectors: np.ndarray) -> np.ndarray:
        """Cosine of each vector to the nearest wording of each entry."""
        return np.maximum.reduceat(vectors @ self._vectors.T, self._starts, axis=1)

    def features(self, text: str, known: bool, use: Use, profiles: Sequence[Profile]) -> np.ndarray:
        vectors = self._encoder.embed([text, *(profile.plain for profile in profiles)])
        nearness = self._nearness(vectors)
        said, like = nearness[0], nearness[1:, self._nouns]
        listed = np.array([profile.known for profile in profiles])
        stated = np.array([self._mask(profile.facts) for profile in profiles])
        # An unlisted thing borrows the facts of the listed things that its name is nearest to.
        borrowed = softmax(like / _NEIGHBOUR_TEMPERATURE, axis=1) @ self._implied[self._nouns]
        facts = np.where(listed[:, None], stated, np.maximum(stated, borrowed))
        senses = [softmax(said / temperature) for temperature in _SENSE_TEMPERATURES]
        best = (facts * said).max(axis=1)
        shared = [said.max(), known, senses[0] @ self._implied.mean(axis=0) * 5, *np.eye(len(Use))[use]]
        columns = [vectors[1:] @ vectors[0], best, said.max() - best, listed, like.max(axis=1)]
        columns += [facts @ sense for sense in senses]
        return np.column_stack([*columns, np.tile(shared, (len(profiles), 1))])


class Guesser:
    def __init__(self, evidence: Evidence, weights: Mapping[str, np.ndarray]) -> None:
        self._evidence = evidence
        self._weights = weights

    def guess(self, text: str, known: bool, use: Use, profiles: Sequence[Profile]) -> np.ndarray:
        """The probability that the text is true of each thing."""
        features, w = self._evidence.features(text, known, use, profiles), self._weights
        return expit(np.maximum(features @ w["hidden"] + w["hidden_bias"], 0) @ w["out"] + w["out_bias"])[
            :, 0
        ]
