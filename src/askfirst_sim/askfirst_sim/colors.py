"""Colour names for scene files."""

import re

from PIL import ImageColor

Rgb = tuple[int, int, int]

# The basic colours as paint; CSS's are those of a screen, and its brown is a red.
PAINTS: dict[str, Rgb] = {
    "red": (205, 32, 32),
    "orange": (245, 125, 20),
    "yellow": (245, 215, 30),
    "green": (40, 160, 60),
    "cyan": (30, 200, 210),
    "blue": (35, 80, 215),
    "purple": (130, 55, 185),
    "pink": (250, 135, 185),
    "brown": (115, 68, 32),
    "black": (24, 24, 26),
    "gray": (125, 125, 128),
    "white": (245, 245, 245),
}
COLOR_NAMES = [*PAINTS, *(name for name in ImageColor.colormap if name not in PAINTS)]


def color_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).replace("grey", "gray")


def paint(name: str) -> Rgb:
    """One of COLOR_NAMES."""
    red, green, blue = (PAINTS.get(name) or ImageColor.getrgb(name))[:3]
    return red, green, blue
