"""Plan-and-Act's three stages of data, and a model tuned on each in turn. What is finished is kept."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from askfirst_core.model_client import Messages, ModelClient, UnusableReply
from askfirst_core.options import Option
from askfirst_core.storage import write_atomically
from askfirst_learning.planner.model_server import llama_server, model_folder
from askfirst_learning.plans.chats import chat, read_chats, write_chats
from askfirst_learning.plans.errands import KINDS, Errand, Errands
from askfirst_learning.plans.hindsight import playable
from plan_act_executor.steps.dialogue import Dialogue
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.prompts import Prompts
from plan_act_executor.steps.table import Table, key

STAGES = ("plans", "expansion", "targeted")
_MIDWAY = 0.12  # The share of new tasks that are shown after some of their steps.
_REVIEW = 0.25  # Earlier chats mixed into the last stage, as a share of its own.


@dataclass(frozen=True)
class Sizes:
    expansion: int
    targeted: int
    validation: int = 40


def proposed(dialogue: Dialogue, instruction: str, table: Table) -> tuple[Option, ...]:
    """The model's likeliest plan, unchecked. No steps, if it is malformed."""
    try:
        return dialogue.plan(instruction, Progress(table, table), b"", 0).steps
    except UnusableReply:
        return ()


def served_plans(model: str, tuned: bool, tasks: Sequence[tuple[str, Table]]) -> list[tuple[Option, ...]]:
    """What a local model proposes for each instruction and table."""
    with llama_server(model) as endpoint:
        dialogue = Dialogue(ModelClient(endpoint), tasks[0][1].known, tuned)
        return [proposed(dialogue, *task) for task in tasks]


class Curriculum:
    def __init__(
        self, folder: Path, errands: Errands, base: str, sizes: Sizes, seed: int, say: Callable[[str], None]
    ) -> None:
        self.folder, self._errands, self._base = folder, errands, base
        self._sizes, self._seed, self._say = sizes, seed, say
        self._chat = partial(chat, Prompts(errands.known, tuned=True))

    def write(self, runs: Sequence[Errand]) -> dict[str, int]:
        """The data that needs no model: plans from the runs, after each of their steps, and expansion."""
        self._kept("plans", (self._chat(run, done) for run in runs for done in range(len(run.steps) + 1)))
        self._kept("expansion", self._new("expansion", self._sizes.expansion, lambda _: 1))
        return {stage: len(read_chats(self.folder / f"{stage}.jsonl")) for stage in STAGES[:2]}

    def tune(self) -> dict[str, str]:
        """The model of each stage, each tuned on from the one before."""
        from askfirst_learning.plans.tuning import tune  # Needs the training libraries.

        models, previous = {"untuned": self._base}, self._base
        for stage in STAGES:
            chats, folder = self._chats(stage, previous), self.folder / f"model-{stage}"
            if chats and not folder.exists():
                self._say(f"Tuning on {len(chats)} chats ({stage})")
                tune(model_folder(previous), chats, folder, 1, self._seed, self._say)
            models[stage] = previous = str(folder) if chats else previous
        return models

    def results(self, model: str, errands: Sequence[Errand]) -> list[bool]:
        """Whether each plan has the teacher's steps, in an order that can be played."""
        plans = served_plans(model, model != self._base, [(one.instruction, one.table) for one in errands])
        return [
            sorted(map(key, plan)) == sorted(map(key, one.steps)) and playable(plan, one.table)
            for plan, one in zip(plans, errands, strict=True)
        ]

    def held_out(self, name: str) -> list[Errand]:
        return list(islice(self._errands.stream(f"{name} {self._seed}"), self._sizes.validation))

    def _chats(self, stage: str, model_so_far: str) -> list[Messages]:
        if stage != "targeted":
            return read_chats(self.folder / f"{stage}.jsonl")
        self._kept(stage, self._targeted(model_so_far))
        chats = read_chats(self.folder / f"{stage}.jsonl")
        return chats + read_chats(self.folder / "expansion.jsonl")[: int(_REVIEW * len(chats))]

    def _targeted(self, model: str) -> Iterator[Messages]:
        """More tasks of each kind, in proportion to how often the model fails it, however rare the kind."""
        errands, tried, failed = self.held_out("validation"), Counter[str](), Counter[str]()
        for errand, right in zip(errands, self.results(model, errands), strict=True):
            tried.update(errand.kinds)
            failed.update(() if right else errand.kinds)
        rates = {kind: (failed[kind] + 1) / (tried[kind] + 1) for kind in KINDS}
        write_atomically(self.folder / "failures.json", json.dumps(rates, indent=1).encode())
        self._say(f"Failures: {', '.join(f'{kind} {failed[kind]}/{tried[kind]}' for kind in sorted(tried))}")

        weights = {kind: rate / (tried[kind] + 3) for kind, rate in rates.items()}

        def wanted(kinds: frozenset[str]) -> float:
            return max(map(weights.__getitem__, kinds), default=0) / max(weights.values())

        yield from self._new("targeted", self._sizes.targeted, wanted)

    def _new(self, stage: str, count: int, wanted: Callable[[frozenset[str]], float]) -> Iterator[Messages]:
        rng = random.Random(self._seed)
        for number, errand in enumerate(
            islice(self._errands.stream(f"{stage} {self._seed}", wanted), count), 1
        ):
            yield self._chat(errand, rng.randint(1, len(errand.steps)) if rng.random() < _MIDWAY else 0)
            if number % 100 == 0:
                self._say(f"{stage}: {number} of {count}")

    def _kept(self, stage: str, chats: Iterable[Messages]) -> None:
        if not (path := self.folder / f"{stage}.jsonl").exists():
            write_chats(path, chats)
