"""What the readers share: the text of a file, JSON Lines, and errors that name the line."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from askfirst_core.config import Model, validated
from askfirst_core.errors import AskfirstError, Code

MAX_BYTES = 20_000_000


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


_RECORD_START = re.compile(r"\S")
