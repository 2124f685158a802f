"""One RGB-D frame and its geometry."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from askfirst_core.errors import AskfirstError, Code

MEDIAN_DEPTH_RANGE_M = (0.1, 5.0)


class Intrinsics(NamedTuple):
    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True)
class Frame:
    color: np.ndarray  # RGB
    depth_m: np.ndarray  # Along the optical axis, aligned to the colour image.
    intrinsics: Intrinsics
    base_from_camera: np.ndarray

    def __post_init__(self) -> None:
        height, width = self.depth_m.shape
        if self.color.shape[:2] != (height, width):
            sizes = f"Depth is {width}x{height} but colour is {self.color.shape[1]}x{self.color.shape[0]}"
            raise AskfirstError(Code.BAD_FRAME, f"{sizes}; use depth that is aligned to the colour image.")
        fx, fy, cx, cy = self.intrinsics
        if not (
            0 < fx < np.inf
            and 0 < fy < np.inf
            and abs(cx / width - 0.5) < 0.2
            and abs(cy / height - 0.5) < 0.2
        ):
            raise AskfirstError(
                Code.BAD_FRAME, f"{self.intrinsics} do not fit a {width}x{height} image; check them."
            )
        if self.valid.mean() < 0.05:
            raise AskfirstError(
                Code.BAD_FRAME, "The depth image is nearly empty; check that the camera is uncovered."
            )
        median = float(np.median(self.depth_m[self.valid][::16]))
        if not MEDIAN_DEPTH_RANGE_M[0] <= median <= MEDIAN_DEPTH_RANGE_M[1]:
            raise AskfirstError(
                Code.BAD_FRAME, f"The median depth reads {median:g} m; the depth unit is likely wrong."
            )

    @cached_property
    def valid(self) -> np.ndarray:
        return np.isfinite(self.depth_m) & (self.depth_m > 0)

    @cached_property
    def points_m(self) -> np.ndarray:
        """(height, width, 3) in the base frame; NaN where depth is missing."""
        fx, fy, cx, cy = self.intrinsics
        height, width = self.depth_m.shape
        z = np.where(self.valid, self.depth_m, np.nan).astype(np.float32)
        x = z * ((np.arange(width) - cx) / fx).astype(np.float32)
        y = z * ((np.arange(height) - cy) / fy).astype(np.float32)[:, None]
        pose = self.base_from_camera.astype(np.float32)
        return (np.stack([x, y, z], axis=-1).reshape(-1, 3) @ pose[:3, :3].T + pose[:3, 3]).reshape(
            height, width, 3
        )

    def decimated(self, step: int) -> "Frame":
        """With every `step`-th pixel."""
        intrinsics = Intrinsics(*(value / step for value in self.intrinsics))
        return Frame(
            self.color[::step, ::step], self.depth_m[::step, ::step], intrinsics, self.base_from_camera
        )

    def point_m(self, pixel: np.ndarray) -> np.ndarray:
        """The point seen at one pixel, u, v."""
        return self.base_from_camera[:3, 3] + self._ray(pixel) * self.depth_m[pixel[1], pixel[0]]

    def on_level(self, pixel: np.ndarray, height_m: float) -> np.ndarray:
        """Where a pixel's ray meets a horizontal plane."""
        ray, origin = self._ray(pixel), self.base_from_camera[:3, 3]
        return origin + ray * (height_m - origin[2]) / ray[2]

    def _ray(self, pixel: np.ndarray) -> np.ndarray:
        return self.base_from_camera[:3, :3] @ [*(pixel - self.intrinsics[2:]) / self.intrinsics[:2], 1]

    def project(self, points_m: np.ndarray) -> np.ndarray:
        """Pixels (..., 2) as u, v of points (..., 3) in the base frame."""
        seen = (points_m - self.base_from_camera[:3, 3]) @ self.base_from_camera[:3, :3]
        return seen[..., :2] / seen[..., 2:] * self.intrinsics[:2] + self.intrinsics[2:]
