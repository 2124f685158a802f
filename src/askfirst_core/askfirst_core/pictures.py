"""Pictures as they come from people, and as they are sent to people and to models."""

import io
import math
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import require_few_pixels

UNREADABLE = (OSError, ValueError, SyntaxError, EOFError)  # What Pillow raises for a damaged file.

# Our own, lower limit refuses those pictures.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(source: Path | BinaryIO, what: str, formats: list[str] | None = None) -> Image.Image:
    """Not yet decoded, since a small file can unpack to gigabytes."""
    try:
        image = Image.open(source, formats=formats)
    except Image.DecompressionBombError:
        require_few_pixels(what, math.inf)
        raise
    require_few_pixels(what, image.width * image.height)
    return image


def jpeg(rgb: np.ndarray, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()


def from_jpeg(data: bytes) -> np.ndarray:
    """RGB."""
    try:
        open_picture(io.BytesIO(data), "The recorded picture", ["JPEG"])
    except UNREADABLE:
        raise AskfirstError(Code.BAD_INPUT, "The recorded picture is no JPEG image.") from None
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB))
