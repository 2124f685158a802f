"""What a command hands back, and how it talks while it works."""

import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Report:
    records: list[Any]  # With --json, one line each.
    text: str
    exit_code: int = 0


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def output_folder(chosen: Path | None) -> Path:
    """The folder that the user chose, or a new one under runs/."""
    if chosen:
        chosen.mkdir(parents=True, exist_ok=True)
        return chosen.resolve()
    Path("runs").mkdir(exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir="runs")).resolve()
