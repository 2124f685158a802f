"""Trains the reader on generated sentences. The encoder stays frozen, so each sentence is encoded once."""

import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from askfirst_core.encoder import TextEncoder
from askfirst_core.things import Things
from askfirst_learning.planner.grammar import Grammar, Sentence
from introplan_planner.local.reader import INTENTS, LAYERS, REQUESTS, ROLES, ReaderNetwork
from introplan_planner.local.spelling import slips
from introplan_planner.local.weights import save_weights

_BATCH = 48
_LONGEST = 30
_IGNORED = -100

Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # States, intents, roles.


def train_reader(
    encoder: TextEncoder, things: Things, path: Path, sentences: int, epochs: int, say: Callable[[str], None]
) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    grammar = Grammar(things, encoder.vocabulary, rng)
    say(f"Encoding {sentences} generated sentences")
    batches = encode(encoder, [roughen(grammar.draw(), rng) for _ in range(sentences)])
    network = fit(batches, epochs, rng, say)
    arrays = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    save_weights(path, arrays | {"words": np.array(sorted(grammar.words))})


def roughen(sentence: Sentence, rng: random.Random) -> Sentence:
    """The sentence as someone in a hurry might type it."""
    dropped = {",", "."} if rng.random() < 0.15 else {"the", "a"} if rng.random() < 0.06 else set()
    kept = [(w, role) for w, role in zip(sentence.words, sentence.roles, strict=True) if w not in dropped]
    rough = Sentence(sentence.intent)
    for word, role in kept or [(".", "")]:
        if word.isalpha() and rng.random() < 0.012:
            cut = rng.randrange(len(word))
            swapped = word[:cut] + word[cut : cut + 2][::-1] + word[cut + 2 :]
            word = rng.choice(sorted(slips(word))) if len(word) > 3 else swapped
        rough.words.append(word.replace("'", "") if rng.random() < 0.15 else word)
        rough.roles.append(role)
    return rough


def encode(encoder: TextEncoder, sentences: list[Sentence]) -> list[Batch]:
    by_length = defaultdict(list)
    for sentence in sentences:
        if len(sentence.words) <= _LONGEST:
            by_length[len(sentence.words)].append(sentence)
    batches = []
    for alike in by_length.values():
        for start in range(0, len(alike), _BATCH):
            group = alike[start : start + _BATCH]
            states = torch.stack(encoder.word_states([s.words for s in group], LAYERS)).half()
            intents = torch.tensor([INTENTS.index(s.intent) for s in group])
            # Roles mean nothing in a sentence that is refused.
            roles = [
                [ROLES.index(r) if s.intent in REQUESTS and r in ROLES else _IGNORED for r in s.roles]
                for s in group
            ]
            batches.append((states, intents, torch.tensor(roles)))
    return batches


def fit(batches: list[Batch], epochs: int, rng: random.Random, say: Callable[[str], None]) -> ReaderNetwork:
    network = ReaderNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 3e-3, total_steps=epochs * len(batches), pct_start=0.1
    )
    for epoch in range(epochs):
        rng.shuffle(batches)
        right = []
        for states, intents, roles in batches:
            # Hiding some words makes it lean on the whole sentence, as it must with unfamiliar ones.
            shown = torch.rand(*roles.shape, len(LAYERS), 1) > 0.08
            intent_logits, role_logits = network(
                (states.float().unflatten(-1, (len(LAYERS), -1)) * shown).flatten(-2)
            )
            loss = cross_entropy(intent_logits, intents, reduction="sum", label_smoothing=0.005)
            loss += 0.4 * cross_entropy(role_logits.transpose(1, 2), roles, reduction="sum")
            optimizer.zero_grad()
            (loss / _BATCH).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            schedule.step()
            roles_right = ((role_logits.argmax(-1) == roles) | (roles == _IGNORED)).all(1)
            right += ((intent_logits.argmax(-1) == intents) & roles_right).tolist()
        say(f"Epoch {epoch + 1} of {epochs}: {np.mean(right):.1%} of sentences wholly right")
    return network
