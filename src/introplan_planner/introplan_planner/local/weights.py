"""Arrays on disk, with a format version and without pickles."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from askfirst_core.errors import AskfirstError, Code

VERSION = 1


def save_weights(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    np.savez_compressed(path, allow_pickle=False, version=VERSION, **arrays)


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
