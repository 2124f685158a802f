"""What the readers share: the text of a file, JSON Lines, and errors that name the line."""

import contextlib
import difflib
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import model_validator

from askfirst_core.config import Model, Strict, unknown, validated
from askfirst_core.errors import AskfirstError, Code

MAX_BYTES = 20_000_000
_RECORD_START = re.compile(r"\S")


class OpenRecord(Strict):
    """A record that may carry the user's own fields, unless one looks like a slip for ours."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lowered = {key.strip().lower(): value for key, value in data.items()}
        if slip := misspelt(lowered, cls.model_fields):
            raise ValueError(slip)
        return lowered


def misspelt(given: Collection[str], known: Collection[str]) -> str:
    absent = [name for name in known if name not in given]
    slips = (key for key in given if key not in known and difflib.get_close_matches(key, absent, cutoff=0.75))
    return next((unknown("name", key, absent) for key in slips), "")


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AskfirstError(Code.BAD_INPUT, f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not UTF-8 text; save it as UTF-8.") from None
    if len(text) > MAX_BYTES:
        raise AskfirstError(Code.BAD_INPUT, f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    if not text.strip():
        raise AskfirstError(Code.BAD_INPUT, f"{path} is empty.")
    return text


@contextlib.contextmanager
def at(where: str) -> Iterator[None]:
    """Say where the bad input of the block came from."""
    try:
        yield
    except AskfirstError as error:
        raise AskfirstError(error.code, f"{where}: {error.message[0].lower()}{error.message[1:]}") from None


def json_records(model: type[Model], text: str, path: Path) -> Iterator[tuple[str, Model]]:
    """Each record with its place in the file. Records may also span lines, or stand in one array."""
    decoder, position, line, counted = json.JSONDecoder(object_pairs_hook=_unique_keys), 0, 1, 0
    while start := _RECORD_START.search(text, position):
        line += text.count("\n", counted, start.start())
        counted, where = start.start(), f"{path}, line {line}"
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", error)
            raise AskfirstError(Code.BAD_INPUT, f"{where}: not valid JSON ({problem}).") from None
        for index, record in enumerate(value, 1) if isinstance(value, list) and value else [(0, value)]:
            place = f"{where}, item {index}" if index else where
            yield place, validated(model, record, place)


def split_names(text: str) -> list[str]:
    return [name for part in re.split(r"[,;|\n]", text) if (name := " ".join(part.split()))]


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return record
