"""Runs trials one after another in Gazebo. Each is kept as it ends, so that a run can be taken up again."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from askfirst.simulation import Simulation
from askfirst_core.errors import AskfirstError, Code

VERSION = 1

Record = dict[str, Any]


def untaught(folder: Path) -> dict[str, dict[str, Any]]:
    """Parameters that keep perception from the user's own lessons and examples."""
    return {"moka_affordance": {name: str(folder / name) for name in ("lessons", "examples")}}


def finished(path: Path) -> list[Record]:
    """A last line that an interruption cut short is left out."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        records = list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []
        if all(record["version"] == VERSION for record in records):
            return records
    raise AskfirstError(Code.BAD_INPUT, f"{path} is damaged or of a later version; choose another folder.")


def arm_is_ready(cell: Simulation, record: Record) -> bool:
    """Otherwise it may be holding anything. The record has the task's error `code`."""
    at_home = cell.client.joints.next().near(cell.robot.arm.home)
    return at_home and record["code"] not in (Code.ARM_FAULT, Code.DISARMED)


def run_each[Case, Cell](
    cases: Iterable[Case],
    start: Callable[[], AbstractContextManager[Cell]],
    attempt: Callable[[Cell, Case], Record],
    path: Path,
    reusable: Callable[[Any, Record], bool] = arm_is_ready,
) -> None:
    """Appends each record to a JSON Lines file, and starts afresh after one that leaves the cell unfit."""
    left = list(cases)
    if left and path.exists():
        os.truncate(path, path.read_bytes().rfind(b"\n") + 1)
    while left:
        with start() as cell:
            while left:
                record = attempt(cell, left.pop(0))
                with path.open("ab", buffering=0) as file:
                    file.write(json.dumps({"version": VERSION, **record}).encode() + b"\n")
                if not reusable(cell, record):
                    break
