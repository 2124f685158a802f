"""Objects and points that a user taught, one file a lesson."""

import io
import re
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from askfirst_core.archives import read_archive
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import write_atomically
from moka_affordance import colors

MAX_NAME_CHARS = 60
MAX_LESSONS = 500
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Lesson:
    name: str
    cutout: np.ndarray  # The picture, kept so that features can be computed again for another model.
    features: np.ndarray  # Of the cutout, at several turns.
    size_m: np.ndarray  # Width, length, height.
    hollow: bool
    surface_m: np.ndarray  # (n, 3), in the frame of the object's box, as are the next two.
    grasp_m: np.ndarray  # Empty if not taught.
    function_m: np.ndarray


def plain_name(text: str) -> str:
    """In lower case and without a leading colour, which is measured instead."""
    words = text.lower().split()
    if not (0 < len(text.strip()) <= MAX_NAME_CHARS and re.fullmatch(r"\w[\w'&.+/ -]*", " ".join(words))):
        raise AskfirstError(
            Code.BAD_INPUT,
            f"A name needs 1 to {MAX_NAME_CHARS} characters: letters, digits, spaces and '&.+/-.",
        )
    while len(words) > 1 and words[0] in ("the", "a", "an", "grey", *colors.WORDS):
        words.pop(0)
    return " ".join(words)


class Lessons:
    """A folder that several processes may share: each reading sees what the others have added or removed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[Path, Lesson] = {}

    def all(self) -> list[Lesson]:
        self._loaded = {
            path: self._loaded.get(path) or _load(path) for path in sorted(self.folder.glob("*.npz"))
        }
        return list(self._loaded.values())

    def add(self, lesson: Lesson) -> None:
        if len(self.all()) >= MAX_LESSONS:
            raise AskfirstError(
                Code.BAD_INPUT, f"{self.folder} is at its limit of {MAX_LESSONS} lessons; forget some."
            )
        content = io.BytesIO()
        np.savez_compressed(content, version=_FORMAT_VERSION, **asdict(lesson))
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        stem = re.sub(r"[^a-z0-9]+", "-", lesson.name)
        write_atomically(self.folder / f"{stem}-{secrets.token_hex(4)}.npz", content.getvalue())

    def forget(self, name: str) -> int:
        """How many lessons had the name."""
        self.all()
        paths = [path for path, lesson in self._loaded.items() if lesson.name == name]
        for path in paths:
            path.unlink()
        return len(paths)


def _load(path: Path) -> Lesson:
    fields = read_archive(path, _FORMAT_VERSION, "lesson", "move it away")
    try:
        return Lesson(name=str(fields.pop("name")), hollow=bool(fields.pop("hollow")), **fields)
    except (ValueError, KeyError, TypeError):
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not a readable lesson; move it away.") from None
