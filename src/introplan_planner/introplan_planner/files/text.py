"""What the readers share: the text of a file, JSON Lines, and errors that name the line."""

import contextlib
import difflib
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from askfirst_core.config import Strict, unknown, validated
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import MAX_THINGS

MAX_BYTES = 20_000_000
FENCE = "```"  # Round text that was copied from a manual or a chat.
_BETWEEN_RECORDS = re.compile(rf"(?:[\s,]+|(?:#|//|{FENCE}).*)*+")
_TITLE = re.compile(r'(?:[^{\["\n]*\n){1,3}(?=\s*[{\[])')


class OpenRecord(Strict):
    """A record that may carry the user's own fields, unless one looks like a slip for ours."""

    @classmethod
    def _slip(cls, keys: Collection[str]) -> str:
        return misspelt(keys, cls.model_fields)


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


def is_json(text: str) -> bool:
    return bool(re.compile(r"{|\[\s*[{\]]").match(text, _next_record(text, _after_title(text))))


def json_records[Model: BaseModel](model: type[Model], text: str, path: Path) -> Iterator[tuple[str, Model]]:
    """Each record with its place in the file. Records may also span lines, or stand in one array.

    A title above them, and comment lines between them, are passed over.
    """
    decoder, position, line, counted = (
        json.JSONDecoder(object_pairs_hook=_unique_keys),
        _after_title(text),
        1,
        0,
    )
    while (start := _next_record(text, position)) < len(text):
        line += text.count("\n", counted, start)
        counted, where = start, f"{path}, line {line}"
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", error)
            raise AskfirstError(Code.BAD_INPUT, f"{where}: not valid JSON ({problem}).") from None
        for index, record in enumerate(value, 1) if isinstance(value, list) else [(0, value)]:
            place = f"{where}, item {index}" if index else where
            yield place, validated(model, record, place)


def split_names(text: str) -> list[str]:
    parts = re.finditer(r"[^,;|\s][^,;|\n]*", text)
    names = [" ".join(part[0].split()) for part in islice(parts, MAX_THINGS + 1)]
    if len(names) > MAX_THINGS:
        raise AskfirstError(Code.BAD_INPUT, f"A list has too many names; the limit is {MAX_THINGS}.")
    return names


def folded(name: str) -> str:
    """The same for names that differ only in letter case, spacing, or how an accent is stored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _after_title(text: str) -> int:
    return title.end() if (title := _TITLE.match(text)) else 0


def _next_record(text: str, position: int) -> int:
    return between.end() if (between := _BETWEEN_RECORDS.match(text, position)) else position


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return record
