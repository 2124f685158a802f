"""Reads the NumPy archives that hold weights, galleries and lessons."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from askfirst_core.errors import AskfirstError, Code

MAX_UNPACKED_BYTES = 500_000_000
_DAMAGED = (ValueError, EOFError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error)


def read_archive(path: Path, version: int, kind: str, remedy: str) -> dict[str, np.ndarray]:
    """Its arrays, less `version`. An error calls the file a `kind` and ends with the remedy."""
    try:
        with zipfile.ZipFile(path) as listing:
            if sum(member.file_size for member in listing.infolist()) > MAX_UNPACKED_BYTES:
                raise AskfirstError(
                    Code.BAD_INPUT,
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.",
                )
        with np.load(path) as file:
            arrays = dict(file)
        found = int(arrays.pop("version"))
    except OSError as error:
        raise AskfirstError(Code.BAD_INPUT, f"Cannot read {path} ({error.strerror}); {remedy}.") from None
    except (*_DAMAGED, KeyError, TypeError):
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not a readable {kind}; {remedy}.") from None
    if found != version:
        advice = "upgrade askfirst" if found > version else remedy
        raise AskfirstError(Code.BAD_INPUT, f"{path} has version {found}, not {version}; {advice}.")
    return arrays
