"""Seed instructions, and new instructions made from them."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.things import Things
from askfirst_core.words import singular, split_words
from askfirst_learning.steps.sentences import TaskGrammar
from askfirst_sim.colors import PAINTS
from askfirst_sim.place_tasks import CONTAINERS, ITEMS
from plan_act_executor.steps.tagger import STARTS

_MOST_WORDS = 40
_MOST_BYTES = 1_000_000
_SHARE_A_SEED, _MOST_OWN = 0.004, 0.4  # A few seeds must not crowd the other wordings out.
_CHAINED = 0.3
_JOINS = (", then", ". after that ,", "and", ". next ,")


def read_seeds(path: Path) -> list[str]:
    """One instruction a line."""
    if path.stat().st_size > _MOST_BYTES:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is over the limit of {_MOST_BYTES:,} bytes.")
    try:
        lines = map(str.strip, path.read_text(encoding="utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not UTF-8 text; save it as that.") from None
    if not (seeds := [line for line in lines if line and not line.startswith("#")]):
        raise AskfirstError(Code.BAD_INPUT, f"{path} holds no instruction.")
    return seeds


class Instructions(TaskGrammar):
    """The built-in wordings are the seeds, with any `own` beside them."""

    def __init__(self, things: Things, own: Sequence[str], rng: random.Random) -> None:
        super().__init__(things, frozenset({"well"}), rng)
        self._read(Path(__file__).parent / "data" / "simulated.txt")
        self._own = own

    def new(self) -> str:
        while True:
            if self._rng.random() < min(_SHARE_A_SEED * len(self._own), _MOST_OWN):
                words = self._varied(self._rng.choice(self._own))
                if self._rng.random() < _CHAINED:
                    words = [word for word in words if word not in ".?!"]
                    words += [*self._rng.choice(_JOINS).split(), *self._said("t_clause")]
            else:
                words = self._said("task")
            if 0 < len(words) <= _MOST_WORDS:
                text = re.sub(r" ([.,?!;:])", r"\1", " ".join(words))
                return ". ".join(map(str.capitalize, text.split(". "))) if self._rng.random() < 0.7 else text

    def _said(self, rule: str) -> list[str]:
        """Without the marks between clauses. Nothing, if it is no request."""
        sentence = self.draw(rule)
        pairs = zip(sentence.words, sentence.roles, strict=True)
        return [word for word, role in pairs if role not in STARTS[1:] and not sentence.intent]

    def _varied(self, seed: str) -> list[str]:
        """With other colours and kinds of thing. "Can" stays, since it is a verb too."""
        groups = (list(PAINTS), [kind for kind in ITEMS if kind != "can"], list(CONTAINERS))
        other = {
            a: b for group in groups for a, b in zip(group, self._rng.sample(group, len(group)), strict=True)
        }
        return [
            other[singular(word)] + "s" * word.endswith("s") if singular(word) in other else word
            for word in split_words(seed)
        ]
