"""Reads frames that cameras and people save."""

from pathlib import Path
from tokenize import TokenError

import numpy as np
import OpenEXR

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import require_few_pixels
from askfirst_core.pictures import UNREADABLE, open_picture
from moka_affordance.alignment import misalignment
from moka_affordance.frames import Frame, Intrinsics

_MOST_CHANNELS = 4
_MILLIMETRE = 0.001


def read_frame(color: Path, depth: Path, intrinsics: Intrinsics, depth_unit_m: float | None = None) -> Frame:
    """By default whole numbers are millimetres and floats are metres, as in ROS."""
    rgb, values = _read(color, "RGB"), np.squeeze(_read(depth))
    if (
        values.ndim == 3
        and values.shape[2] in (3, 4)
        and np.array_equal(values[..., 0], values[..., 1], equal_nan=True)
    ):
        values = values[..., 0]
    if values.ndim != 2 or values.dtype.itemsize < 2 or values.dtype.kind not in "uif":
        raise AskfirstError(
            Code.BAD_INPUT,
            f"{depth} is not raw depth, which is one channel of 16 bits or more; is it a picture?",
        )
    unit_m = depth_unit_m or (1.0 if values.dtype.kind == "f" else _MILLIMETRE)
    try:
        frame = Frame(rgb, values.astype(np.float32) * np.float32(unit_m), intrinsics, np.eye(4))
    except AskfirstError as error:
        raise AskfirstError(Code.BAD_INPUT, error.message) from None
    if problem := misalignment(frame):
        raise AskfirstError(Code.BAD_INPUT, f"{problem}; save depth that is aligned to the colour camera.")
    return frame


def _read(path: Path, mode: str | None = None) -> np.ndarray:
    if not path.is_file():
        raise AskfirstError(Code.BAD_INPUT, f"{path} does not exist.")
    try:
        if path.suffix.lower() == ".npy" and not mode:
            values = np.lib.format.open_memmap(path, mode="r")
            require_few_pixels(str(path), values.size)
            return values
        if path.suffix.lower() == ".exr" and not mode:
            headers = [part.header for part in OpenEXR.File(str(path), header_only=True).parts]
            require_few_pixels(str(path), sum(map(_exr_pixels, headers)))
            channels = OpenEXR.File(str(path), separate_channels=True).channels()
            return np.dstack(
                [channels[name].pixels for name in (["Z"] if "Z" in channels else channels) if name != "A"]
            )
        with open_picture(path, str(path)) as image:
            if mode and image.mode.startswith(("I", "F")):
                raise AskfirstError(Code.BAD_INPUT, f"{path} looks like depth; give the colour image first.")
            return np.asarray(image.convert(mode) if mode else image)
    except (*UNREADABLE, RuntimeError, TokenError) as error:
        formats = "a PNG or JPEG picture" if mode else "depth in PNG, TIFF, NPY or EXR"
        raise AskfirstError(Code.BAD_INPUT, f"{path} cannot be read as {formats}.") from error


def _exr_pixels(header: dict) -> float:
    """All its layers are decoded, so each further four channels count as another picture."""
    low, high = header["dataWindow"]
    return np.prod(np.subtract(high, low, dtype=float) + 1) * max(len(header["channels"]) / _MOST_CHANNELS, 1)
