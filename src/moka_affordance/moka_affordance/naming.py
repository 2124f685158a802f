"""Names objects by the nearest taught or shipped example, in looks and size, or else by the local VLM."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np

from askfirst_core.archives import read_archive
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import data_dir
from moka_affordance.appearance import MODEL, AppearanceEncoder, cutout
from moka_affordance.lessons import Lesson, Lessons
from moka_affordance.local_vlm import shared_vlm
from moka_affordance.measurement import Detection

SHIPPED_GALLERY = Path(__file__).parent / "data" / "gallery.npz"
UNKNOWN = "object"
_FORMAT_VERSION = 1
_NEIGHBOURS = 3
_MIN_LIKENESS = 0.66
_MIN_HOLLOW_LIKENESS = 0.52  # There are few kinds of container, and their shapes tell them apart.
_MIN_TAUGHT_LIKENESS = 0.62
_TAUGHT_ALLOWANCE = 0.2  # One lesson is never as close as the nearest of many shipped examples.
_NEAR_MISS = 0.12
_PROPORTION_WEIGHT = 0.35
_SCALE_WEIGHT = 0.1


@dataclass(frozen=True)
class Gallery:
    kinds: np.ndarray
    features: np.ndarray
    sizes_m: np.ndarray  # Width, length, height.
    hollow: np.ndarray

    @classmethod
    def of(
        cls, kinds: list[str], color: np.ndarray, seen: list[Detection], encoder: AppearanceEncoder
    ) -> "Gallery":
        return cls(
            np.array(kinds),
            encoder([cutout(color, item.mask) for item in seen]).astype(np.float16),
            np.array([item.sorted_size_m for item in seen]),
            np.array([bool(item.rim_m) for item in seen]),
        )

    @classmethod
    def taught(cls, lesson: Lesson) -> "Gallery":
        count = len(lesson.features)
        return cls(
            np.full(count, lesson.name),
            lesson.features,
            np.tile(lesson.size_m, (count, 1)),
            np.full(count, lesson.hollow),
        )

    @classmethod
    def joined(cls, parts: list["Gallery"]) -> "Gallery":
        return cls(
            *(np.concatenate(column) for column in zip(*(asdict(p).values() for p in parts), strict=True))
        )

    @classmethod
    def load(cls, path: Path) -> "Gallery":
        remedy = "run `askfirst learn namer`"
        columns = read_archive(path, _FORMAT_VERSION, "gallery", remedy)
        if str(columns.pop("model", "")) != MODEL or columns.keys() != {field.name for field in fields(cls)}:
            raise AskfirstError(Code.BAD_INPUT, f"{path} is not a gallery for {MODEL}; {remedy}.")
        return cls(**columns)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, version=_FORMAT_VERSION, model=MODEL, **asdict(self))

    def likeness(self, other: "Gallery") -> np.ndarray:
        """(len(other), len(self)): cosine of features, less penalties for differing in shape and size."""
        ratio = np.log(other.sizes_m + 0.002)[:, None] - np.log(self.sizes_m + 0.002)
        return (
            other.features.astype(np.float32) @ self.features.astype(np.float32).T
            - _PROPORTION_WEIGHT * np.ptp(ratio, axis=2)
            - _SCALE_WEIGHT * np.abs(ratio.mean(axis=2))
            - 0.15 * (other.hollow[:, None] != self.hollow)
        )

    def votes(self, other: "Gallery", neighbours: int) -> tuple[np.ndarray, np.ndarray]:
        """The kinds, and (kinds, len(other)) the mean likeness of each one's nearest few examples."""
        likeness, kinds = self.likeness(other), np.unique(self.kinds)
        return kinds, np.array(
            [np.sort(likeness[:, self.kinds == kind])[:, -neighbours:].mean(axis=1) for kind in kinds]
        )


class Namer:
    def __init__(self, gallery: Path = SHIPPED_GALLERY, lessons: Lessons | None = None) -> None:
        self._gallery = Gallery.load(gallery)
        self.lessons = lessons or Lessons(data_dir("lessons"))
        self.encoder = AppearanceEncoder()

    def __call__(self, color: np.ndarray, seen: list[Detection]) -> list[str]:
        """An object that matches no example keeps any kind that it came with."""
        kinds = []
        for kind, item in zip(self.recognize(color, seen), seen, strict=True):
            known = item.kind if kind == UNKNOWN else kind
            kinds.append(known if known != UNKNOWN else shared_vlm().name(color, item.mask) or UNKNOWN)
        return kinds

    def recognize(self, color: np.ndarray, seen: list[Detection]) -> list[str]:
        """The taught or shipped kind of each object, or UNKNOWN."""
        if not seen:
            return []
        return _best(*self._merits(color, seen))

    def sift(
        self, color: np.ndarray, seen: list[Detection], wanted: Collection[str]
    ) -> tuple[list[Detection], list[Detection]]:
        """Objects that were almost given one of some kinds, the closest first; and those of no known kind.

        With no example of the wanted kinds, any object may be one.
        """
        if not (seen and self.knows(wanted)):
            return [], seen
        kinds, merits = self._merits(color, seen)
        short = np.maximum(merits.max(axis=0), 0) - merits[np.isin(kinds, list(wanted))].max(axis=0)
        misses = [seen[index] for index in np.argsort(short) if 0 < short[index] < _NEAR_MISS]
        return misses, [
            item for item, kind in zip(seen, _best(kinds, merits), strict=True) if kind == UNKNOWN
        ]

    def knows(self, kinds: Collection[str]) -> bool:
        """Whether it has examples of any of these."""
        known = {*self._gallery.kinds, *(lesson.name for lesson in self.lessons.all())} - {UNKNOWN}
        return not known.isdisjoint(kinds)

    def _merits(self, color: np.ndarray, seen: list[Detection]) -> tuple[np.ndarray, np.ndarray]:
        """Kinds, and (kinds, objects) by how much each likeness exceeds the least that will do."""
        asked = Gallery.of([UNKNOWN] * len(seen), color, seen, self.encoder)
        kinds, votes = self._gallery.votes(asked, _NEIGHBOURS)
        merits = votes - np.where(asked.hollow, _MIN_HOLLOW_LIKENESS, _MIN_LIKENESS)
        if lessons := self.lessons.all():
            names, taught = Gallery.joined(list(map(Gallery.taught, lessons))).votes(asked, 1)
            # A lesson that fits well enough outranks a shipped kind that fits a little better.
            ahead = merits.max(axis=0) + taught - votes.max(axis=0) + _TAUGHT_ALLOWANCE
            taught = np.where(
                taught >= _MIN_TAUGHT_LIKENESS, np.maximum(ahead, 0), taught - _MIN_TAUGHT_LIKENESS
            )
            kinds, merits = np.append(kinds, names), np.vstack([merits, taught])
        return kinds, merits


def _best(kinds: np.ndarray, merits: np.ndarray) -> list[str]:
    return np.where(merits.max(axis=0) >= 0, kinds[merits.argmax(axis=0)], UNKNOWN).tolist()
