"""Arrays on disk, with a format version and without pickles."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from askfirst_core.archives import read_archive
from askfirst_core.storage import write_atomically

VERSION = 1


def save_weights(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, version=VERSION, **arrays)
    write_atomically(path, content.getvalue())


def load_weights(path: Path) -> dict[str, np.ndarray]:
    return read_archive(path, VERSION, "file of weights", "run learn planner again")
