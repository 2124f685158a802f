"""askfirst label: ask a person which steps are valid, keep each answer at once, then calibrate."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from askfirst.commands.learn import agree_to_tokens, calibrate_and_save
from askfirst.commands.plan import batch, typed
from askfirst.report import Report, progress
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.storage import cache_dir
from askfirst_learning.planner.fitting import wording
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.files.datasets import append_example, default_labels, read_examples
from introplan_planner.files.records import StepRecord
from introplan_planner.files.text import is_json, read_text
from introplan_planner.loading import load_planner, require_replaceable
from introplan_planner.local.scorer import LocalScorer
from introplan_planner.planner import Planner
from introplan_planner.questions import Wording
from introplan_planner.situation import Situation

_SHOWN = 8
_HOW = "Numbers of all valid steps (0 if none), OBJECT > TARGET for another, s to skip, q to stop:"


def run(arguments: argparse.Namespace) -> Report:
    path: Path = arguments.labels or default_labels()
    earlier = arguments.out if require_replaceable(arguments.out) else None
    kept = path.exists() and path.stat().st_size > 0
    examples = read_examples(path) if kept else []
    done = {example.situation for example in examples}
    listed = [situation for _, situation in batch(arguments) if situation not in done]
    if kept and (listed or arguments.objects) and not is_json(read_text(path)):
        raise AskfirstError(
            Code.BAD_INPUT,
            f"New labels are added only to JSON Lines, and {path} is not; name another --labels file.",
        )
    planner = load_planner(arguments.planner or earlier, cache_dir("replies"))
    before = len(examples)
    for situation in _typed(arguments) if arguments.objects else listed:
        try:
            valid = _ask(situation, planner)
        except EOFError:
            break
        if valid:
            examples.append(Example(situation, valid))
            append_example(path, examples[-1])
    fair = [example for example in examples if wording(example) not in planner.learned]
    if not fair:
        raise AskfirstError(
            Code.BAD_INPUT,
            f"{path} has no labels new to this planner; give --objects or --batch to make some.",
        )
    agree_to_tokens(planner, fair, arguments.yes)
    counts = {"labels": str(path), "new": len(examples) - before, "left_out": len(examples) - len(fair)}
    text = f"{path} has {len(examples)} labels, {counts['new']} of them new.\n"
    if counts["left_out"]:
        text += f"{counts['left_out']} were left out because the planner learned from their instruction.\n"
    return calibrate_and_save(planner, fair, path, arguments, counts, text)


def _typed(arguments: argparse.Namespace) -> Iterator[Situation]:
    while True:
        progress("Type an instruction, or nothing to finish:")
        if not (line := sys.stdin.readline().strip()):
            return
        yield typed(line, arguments)


def _ask(situation: Situation, planner: Planner) -> tuple[Step, ...]:
    """The valid steps, or none if skipped. Raises EOFError when the person stops."""
    options = LocalScorer(planner.language, planner.skills).candidates(situation, _SHOWN)
    words = Wording(situation, planner.skills)
    progress(f"\n{situation.instruction!r}, with {', '.join(thing.name for thing in situation.things)}")
    progress("\n".join(f"  {number}. {words.describe(option)}" for number, option in enumerate(options, 1)))
    while True:
        progress(_HOW)
        line = sys.stdin.readline()
        if not line or line.strip().lower() == "q":
            raise EOFError
        try:
            return () if line.strip().lower() == "s" else _steps(line, options, situation)
        except AskfirstError as error:
            progress(error.message)


def _steps(line: str, options: list[Option], situation: Situation) -> tuple[Step, ...]:
    if line.strip() == "0":
        return NOTHING
    steps = []
    for part in re.split(r"[,;]", line):
        moved, arrow, target = part.replace("->", ">").partition(">")
        if arrow:
            steps.append(StepRecord(object=moved, target=target).step(situation, {}))
            continue
        numbered = {str(number): option for number, option in enumerate(options, 1)}
        if not part.split() or not numbered.keys() >= {*part.split()}:
            raise AskfirstError(
                Code.BAD_INPUT, f"'{part.strip()[:40]}' is not among the numbers 1 to {len(options)}."
            )
        steps += [Step.of(numbered[number]) for number in part.split()]
    return tuple(dict.fromkeys(steps))
