"""Generated textures. On a turned shape, x goes around it and y follows its profile from the bottom."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from askfirst_sim.colors import Rgb

_SIZE = 256
_METAL = (190, 192, 198)


def plain(color: Rgb) -> Image.Image:
    return Image.new("RGB", (_SIZE, _SIZE), color)


def wood(color: Rgb, size: int = _SIZE, contrast: float = 0.05) -> Image.Image:
    noise = np.random.default_rng(0).normal(size=(size // 4, 6)).astype(np.float32)
    grain = np.asarray(Image.fromarray(noise).resize((size, size), Image.Resampling.BICUBIC))
    return Image.fromarray(np.clip((1 + contrast * grain[..., None]) * color, 0, 255).astype(np.uint8))


def soda_label(color: Rgb, side: tuple[float, float]) -> Image.Image:
    """Bare metal, printed between the two shares of the profile in `side`."""
    image = plain(_METAL)
    draw = ImageDraw.Draw(image)
    low, high = (_SIZE * (1 - share) for share in side)
    draw.rectangle([0, high, _SIZE, low], fill=color)
    for x in (_SIZE / 4, 3 * _SIZE / 4):
        draw.text((x, (low + high) / 2), "SODA", _ink(color), ImageFont.load_default(24), anchor="mm")
    draw.rectangle([0, 0, _SIZE / 6, high * 0.6], fill=(70, 70, 74))  # The opening in the lid.
    return image


def seams(color: Rgb) -> Image.Image:
    """The wavy seam of a tennis ball."""
    image = plain(color)
    x = np.arange(_SIZE + 1)
    y = _SIZE * (0.5 + 0.27 * np.sin(4 * np.pi * x / _SIZE))
    ImageDraw.Draw(image).line(list(zip(x.tolist(), y.tolist(), strict=True)), _ink(color), 5)
    return image


def _ink(color: Rgb) -> Rgb:
    return (150, 150, 150) if min(color) > 200 else (235, 235, 235)
