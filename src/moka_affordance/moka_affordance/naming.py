"""Names objects by the nearest of a gallery of examples, in appearance and in size."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from moka_affordance.appearance import MODEL, AppearanceEncoder, cutout
from moka_affordance.measurement import Detection

SHIPPED_GALLERY = Path(__file__).parent / "data" / "gallery.npz"
UNKNOWN = "object"
_FORMAT_VERSION = 1
_NEIGHBOURS = 3
_MIN_LIKENESS = 0.55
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
            np.array([[*sorted(item.box.size_m[:2]), item.box.size_m[2]] for item in seen], np.float32),
            np.array([bool(item.rim_m) for item in seen]),
        )

    @classmethod
    def joined(cls, parts: list["Gallery"]) -> "Gallery":
        return cls(
            *(np.concatenate(column) for column in zip(*(asdict(p).values() for p in parts), strict=True))
        )

    @classmethod
    def load(cls, path: Path) -> "Gallery":
        with np.load(path) as file:
            columns = dict(file)
        if (columns.pop("version"), columns.pop("model")) != (_FORMAT_VERSION, MODEL):
            raise AskfirstError(
                Code.BAD_INPUT, f"{path} is for another version or model; run `askfirst learn namer`."
            )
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

    def recognize(self, other: "Gallery") -> list[str]:
        """The kind of each of other's examples, or UNKNOWN."""
        likeness, kinds = self.likeness(other), np.unique(self.kinds)
        votes = np.array(
            [np.sort(likeness[:, self.kinds == kind])[:, -_NEIGHBOURS:].mean(axis=1) for kind in kinds]
        )
        return [str(kinds[vote.argmax()]) if vote.max() >= _MIN_LIKENESS else UNKNOWN for vote in votes.T]


class Namer:
    def __init__(self, gallery: Path = SHIPPED_GALLERY) -> None:
        self._gallery = Gallery.load(gallery)
        self._encoder = AppearanceEncoder()

    def __call__(self, color: np.ndarray, seen: list[Detection]) -> list[str]:
        return (
            self._gallery.recognize(Gallery.of([UNKNOWN] * len(seen), color, seen, self._encoder))
            if seen
            else []
        )
