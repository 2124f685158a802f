"""Trains the guesser by hiding parts of things.yaml and asking it for what was hidden."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from askfirst_core.encoder import TextEncoder
from askfirst_core.things import Things, ThingsFile
from askfirst_core.words import stems
from introplan_planner.local.guesser import Evidence, Use
from introplan_planner.local.weights import save_weights

_HIDDEN = 0.25
_PURPOSES = (
    "to {}",
    "for {}",
    "to help me {}",
    "that is good for {} today",
    "i can use to {} this",
    "so i can {}",
)


def train_guesser(encoder: TextEncoder, things: Things, path: Path, rounds: int) -> None:
    rng = random.Random(0)
    features, labels = zip(
        *(case for _ in range(rounds) for case in _cases(encoder, things, rng)), strict=True
    )
    network = MLPClassifier(
        (32,), alpha=1e-3, learning_rate_init=5e-3, tol=5e-4, n_iter_no_change=5, random_state=0
    )
    network.fit(np.concatenate(features), np.concatenate(labels))
    (hidden, out), (hidden_bias, out_bias) = network.coefs_, network.intercepts_
    save_weights(path, {"hidden": hidden, "hidden_bias": hidden_bias, "out": out, "out_bias": out_bias})


def _cases(
    encoder: TextEncoder, whole: Things, rng: random.Random
) -> Iterator[tuple[np.ndarray, list[bool]]]:
    parents = {kind for entry in whole.entries.values() for kind in entry.kinds}
    leaves = sorted(whole.nouns - parents)
    facts = {name: whole.implied([name]) for name in leaves}
    partial = _with_gaps(whole, set(rng.sample(leaves, int(_HIDDEN * len(leaves)))), rng)
    evidence = Evidence(partial, encoder, stored=False)
    questions = []
    for name, entry in whole.entries.items():
        bearers = [leaf for leaf in leaves if name in facts[leaf]]
        for wording in [name, *entry.also] if bearers and name not in whole.group else []:
            known = stems(wording) in partial.senses
            # A scene holds about one thing that fits, one of a like kind, and two unrelated ones.
            fit = rng.choice(bearers)
            alike = max(rng.sample(leaves, 12), key=lambda leaf: len(facts[leaf] & facts[fit]))
            scene = [
                leaf
                for leaf in (fit, alike, *rng.sample(leaves, 2))
                if not (known and partial.profile(leaf).known)
            ]
            use = Use.NOUN if name in whole.nouns else Use.MODIFIER
            uses = [(wording, use)] if scene else []
            if not known and (use is Use.MODIFIER or name in parents):
                uses.append((rng.choice(_PURPOSES).format(wording), Use.PURPOSE))
            questions += [
                (text, known, use, scene, [name in facts[leaf] for leaf in scene]) for text, use in uses
            ]
    encoder.embed([text for text, *_ in questions] + [partial.profile(leaf).plain for leaf in leaves])
    for text, known, use, scene, truth in questions:
        yield evidence.features(text, known, use, [partial.profile(leaf) for leaf in scene]), truth


def _with_gaps(whole: Things, dropped: set[str], rng: random.Random) -> Things:
    file = ThingsFile(version=1)
    for name, entry in whole.entries.items():
        if name not in dropped:
            shelf = file.things if name in whole.nouns else file.attributes
            shelf[name] = entry.model_copy(
                update={"also": [word for word in entry.also if rng.random() > _HIDDEN]}
            )
    return Things(file)
