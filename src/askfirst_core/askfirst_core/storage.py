"""Where files are kept, and writing them whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

RUN_VARIABLE = "ASKFIRST_RUN"
RESTARTED_VARIABLE = "ASKFIRST_RESTARTED"  # Set for a node that takes the place of one that died.


def cache_dir(name: str) -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("ASKFIRST_CACHE") or user_cache / "askfirst") / name
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def state_dir(name: str, lasting: bool = False) -> Path:
    """For what a node must find again when it restarts. An isolated run has a folder of its own.

    What is `lasting` outlives the cache too.
    """
    if run := os.environ.get(RUN_VARIABLE):
        (folder := Path(run) / name).mkdir(exist_ok=True)
        return folder
    return data_dir(name) if lasting else cache_dir(name)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place if the block ends well."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def data_dir(name: str) -> Path:
    """For what a user has made and could not compute again."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "askfirst" / name
