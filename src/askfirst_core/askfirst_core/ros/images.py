"""sensor_msgs/Image to NumPy and back, without cv_bridge, which is tied to one NumPy version."""

import array
from typing import Any

import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import require_few_pixels

_CHANNELS = {"rgb8": [0, 1, 2], "bgr8": [2, 1, 0], "rgba8": [0, 1, 2], "bgra8": [2, 1, 0]}
_DEPTHS = {"16UC1": ("u2", 0.001), "32FC1": ("f4", 1.0)}


def color_from_msg(image: Image) -> np.ndarray:
    """RGB, (height, width, 3)."""
    _require_encoding(image, list(_CHANNELS), "Colour")
    return _pixels(image, "u1", len(image.encoding) - 1).take(_CHANNELS[image.encoding], axis=2)


def depth_from_msg(image: Image) -> np.ndarray:
    """Metres, (height, width)."""
    _require_encoding(image, list(_DEPTHS), "Depth")
    kind, unit_m = _DEPTHS[image.encoding]
    return _pixels(image, kind, 1)[..., 0].astype(np.float32) * np.float32(unit_m)


def color_to_msg(rgb: np.ndarray, header: Header) -> Image:
    return _image(rgb, "rgb8", header)


def depth_to_msg(depth_m: np.ndarray, header: Header) -> Image:
    millimetres = np.nan_to_num(1000 * depth_m, posinf=0).round().clip(0, 65535)
    return _image(millimetres.astype("<u2"), "16UC1", header)


def picture_to_msg(data: bytes, kind: str = "jpeg", **fields: Any) -> CompressedImage:
    return CompressedImage(format=kind if data else "", data=array.array("B", data), **fields)


def _image(pixels: np.ndarray, encoding: str, header: Header) -> Image:
    height, width = pixels.shape[:2]
    image = Image(header=header, height=height, width=width, encoding=encoding, step=pixels[0].nbytes)
    image.data = array.array("B", pixels.tobytes())
    return image


def _require_encoding(image: Image, known: list[str], kind: str) -> None:
    if image.encoding not in known:
        raise AskfirstError(
            Code.BAD_FRAME, f"{kind} comes as '{image.encoding}'; it must be {' or '.join(known)}."
        )


def _pixels(image: Image, kind: str, channels: int) -> np.ndarray:
    size = f"The camera's {image.width}x{image.height} image"
    require_few_pixels(size, image.width * image.height, Code.BAD_FRAME)
    if not (image.width and image.height):
        raise AskfirstError(Code.BAD_FRAME, f"{size} is empty; check its driver.")
    dtype = np.dtype((">" if image.is_bigendian else "<") + kind)
    pixel = channels * dtype.itemsize
    if image.step < image.width * pixel or len(image.data) < image.height * image.step:
        raise AskfirstError(
            Code.BAD_FRAME, "An image holds fewer bytes than its size says; check the camera's driver."
        )
    return np.ndarray(
        (image.height, image.width, channels), dtype, image.data, strides=(image.step, pixel, dtype.itemsize)
    )
