"""A short GIF of a run."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

_WIDTH = 480
_MAX_FRAMES = 240
_FRAME_MS, _PAUSE_MS = 120, 1200


class Animation:
    def __init__(self) -> None:
        self._frames: list[np.ndarray] = []

    def add(self, rgb: np.ndarray) -> None:
        """Keeps a frame unless nothing has changed, so that waiting for the operator takes no room."""
        size = (_WIDTH, _WIDTH * rgb.shape[0] // rgb.shape[1])
        frame = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
        changed = not self._frames or (cv2.absdiff(frame, self._frames[-1]) > 20).sum() > 30
        if changed and rgb.any() and len(self._frames) < _MAX_FRAMES:
            self._frames.append(frame)

    def save(self, path: Path) -> bool:
        frames = list(self._frames)
        if frames:
            # One palette for all frames keeps the table from flickering and the file small.
            sample = Image.fromarray(np.vstack(frames[:: max(1, len(frames) // 4)]))
            palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=8)
            first, *rest = (
                Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
            )
            durations = [_PAUSE_MS if i in (0, len(rest)) else _FRAME_MS for i in range(len(frames))]
            first.save(
                path, save_all=True, append_images=rest, duration=durations if rest else _PAUSE_MS, loop=0
            )
        return bool(frames)
