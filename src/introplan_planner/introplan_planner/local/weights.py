"""Arrays on disk, with a format version and without pickles."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import write_atomically

VERSION = 1


def save_weights(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, version=VERSION, **arrays)
    write_atomically(path, content.getvalue())


def load_weights(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as file:
            arrays = dict(file)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise AskfirstError(
            Code.BAD_INPUT, f"Cannot read {path} ({error}); run learn planner again."
        ) from None
    if arrays.pop("version", None) != VERSION:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not in format {VERSION}; run learn planner again.")
    return arrays
