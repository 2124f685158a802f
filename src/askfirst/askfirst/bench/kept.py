"""Parts of a benchmark that a run into the same folder does not repeat."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from askfirst_core.storage import write_atomically

Figures = dict[str, Any]


def kept(path: Path, measure: Callable[[], Figures]) -> Figures:
    if not path.exists():
        write_atomically(path, json.dumps(measure()).encode())
    return json.loads(path.read_text())
