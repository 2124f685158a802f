"""Reads a file of examples or situations in whichever format it has, and adds to a file of labels."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.skills import load_skills
from askfirst_core.things import load_things
from introplan_planner.examples import Example
from introplan_planner.files.introplan import SIGNATURE, introplan_examples
from introplan_planner.files.records import Record, to_record
from introplan_planner.files.table import table_records
from introplan_planner.files.text import at, is_json, json_records, read_text
from introplan_planner.situation import Situation

MAX_EXAMPLES = 20_000


def read_examples(path: Path) -> list[Example]:
    text, skills = read_text(path), load_skills()
    if _is_introplan(text):
        examples = list(introplan_examples(text, path, load_things()))
    else:
        examples = []
        for where, record in _records(text, path):
            with at(where):
                examples.append(record.example(skills))
    _require_count(len(examples), path)
    return examples


def read_situations(path: Path) -> list[tuple[str, Situation]]:
    """Each with the id that its record gave, or "". Labels are passed over."""
    text = read_text(path)
    if _is_introplan(text):
        return [("", example.situation) for example in read_examples(path)]
    situations = []
    for where, record in _records(text, path):
        with at(where):
            situations.append((record.id, record.situation()))
    _require_count(len(situations), path)
    return situations


def default_labels() -> Path:
    return (
        Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "askfirst" / "labels.jsonl"
    )


def as_line(example: Example) -> bytes:
    record = {"version": 1} | to_record(example).model_dump(exclude_defaults=True)
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def append_example(path: Path, example: Example) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        unfinished = file.read(1) not in (b"", b"\n")  # An editor may have left the last line open.
        file.write(b"\n" * unfinished + as_line(example))


def _is_introplan(text: str) -> bool:
    return not is_json(text) and bool(SIGNATURE.search(text))


def _records(text: str, path: Path) -> Iterator[tuple[str, Record]]:
    records = (
        json_records(Record, text, path)
        if is_json(text) or "json" in path.suffix.lower()
        else table_records(text, path)
    )
    for count, record in enumerate(records, 1):
        _require_count(count, path)
        yield record


def _require_count(count: int, path: Path) -> None:
    if not 0 < count <= MAX_EXAMPLES:
        problem = f"more than the limit of {MAX_EXAMPLES}" if count else "no"
        raise AskfirstError(Code.BAD_INPUT, f"{path} holds {problem} records.")
