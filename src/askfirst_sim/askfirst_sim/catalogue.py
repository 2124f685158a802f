"""The built-in models of scene files."""

import itertools
from collections.abc import Callable

import numpy as np

from askfirst_sim import textures
from askfirst_sim.colors import Rgb
from askfirst_sim.shapes import Collider, Shape, cuboid, joined, tube, turned, walls

_WALL_M = 0.004


def block(color: Rgb) -> Shape:
    size = (0.04, 0.04, 0.04)
    return Shape(cuboid(size), textures.wood(color), [Collider("box", size)], 0.05)


def can(color: Rgb) -> Shape:
    radius, height = 0.028, 0.095
    lip = radius - 0.004
    profile = [
        (0, 0),
        (lip, 0),
        (radius, 0.005),
        (radius, 0.008),
        (radius, height - 0.013),
        (radius, height - 0.01),
    ]
    profile += [
        (lip, height - 0.002),
        (lip, height),
        (lip - 0.002, height),
        *[(lip - 0.003, height - 0.003)] * 2,
    ]
    profile += [(0, height - 0.003)]
    body = Collider("cylinder", (2 * radius, 2 * radius, height), (0, 0, height / 2))
    return Shape(turned(profile), textures.soda_label(color, (0.2, 0.8)), [body], 0.08)


def ball(color: Rgb) -> Shape:
    radius = 0.025
    profile = [(radius * np.sin(angle), -radius * np.cos(angle)) for angle in np.linspace(0, np.pi, 25)]
    # The physics engine has no rolling resistance. Bars through the middle end in small flat spots all round,
    # which stand for the give of real felt.
    axes = [axis for axis in itertools.product((-1, 0, 1), repeat=3) if axis > (0, 0, 0)]
    tilts = [(0.0, float(np.arctan2(np.hypot(x, y), z)), float(np.arctan2(y, x))) for x, y, z in axes]
    bars = [Collider("box", (0.01, 0.01, 2 * radius), rpy_rad=tilt) for tilt in tilts]
    core = Collider("sphere", (2 * radius - 0.001,) * 3)
    return Shape(turned(profile), textures.seams(color), [core, *bars], 0.04)


def mug(color: Rgb) -> Shape:
    radius, height = 0.035, 0.08
    inner = radius - _WALL_M
    corners = [(radius, 0), (radius, height), (inner, height), (inner, _WALL_M)]
    profile = [(0, 0), *(corner for corner in corners for _ in range(2)), (0, _WALL_M)]
    arc = np.linspace(-np.pi / 2, np.pi / 2, 13)
    handle = tube(
        np.stack([inner + 0.002 + 0.024 * np.cos(arc), 0 * arc, 0.042 + 0.022 * np.sin(arc)], -1), 0.005
    )
    middle = radius - _WALL_M / 2
    colliders = [
        _floor(radius),
        *walls((middle, _WALL_M), (middle, height), _WALL_M, 12),
        Collider("box", (0.026, 0.01, 0.05), (radius + 0.013, 0, 0.042)),
    ]
    return Shape(joined(turned(profile), handle), textures.plain(color), colliders, 0.12, hollow=True)


def bowl(color: Rgb) -> Shape:
    foot, radius, height = 0.044, 0.08, 0.052
    sweep = np.linspace(0, 1, 11)
    outside = [(foot + (radius - foot) * np.sin(1.35 * s) / np.sin(1.35), height * s**1.6) for s in sweep]
    inside = [(r - _WALL_M, _WALL_M + z * (1 - _WALL_M / height)) for r, z in reversed(outside)]
    middle = np.mean([outside, inside[::-1]], axis=0)
    low, bend, high = map(tuple, middle[[1, 6, 10]])
    colliders = [_floor(foot + _WALL_M), *walls(low, bend, _WALL_M, 12), *walls(bend, high, _WALL_M, 12)]
    mesh = turned([(0, 0), *outside, *inside, (0, _WALL_M)])
    return Shape(mesh, textures.plain(color), colliders, 0.15, hollow=True)


def bin_(color: Rgb) -> Shape:
    foot, half, height = 0.072, 0.08, 0.06
    wall = half - 0.003
    corners = [(foot, 0), (wall, height - 0.006), (half, height - 0.006), (half, height)]
    corners += [(wall - _WALL_M, height), (foot - _WALL_M, _WALL_M)]
    profile = [(0, 0), *(corner for corner in corners for _ in range(2)), (0, _WALL_M)]
    colliders = [
        Collider("box", (2 * foot, 2 * foot, _WALL_M), (0, 0, _WALL_M / 2)),
        *walls((foot - _WALL_M / 2, _WALL_M), (wall - _WALL_M / 2, height), _WALL_M, 4),
    ]
    return Shape(turned(profile, squareness=14), textures.plain(color), colliders, 0.2, hollow=True)


def _floor(radius_m: float) -> Collider:
    return Collider("cylinder", (2 * radius_m, 2 * radius_m, _WALL_M), (0, 0, _WALL_M / 2))


MODELS: dict[str, Callable[[Rgb], Shape]] = {
    "block": block,
    "can": can,
    "ball": ball,
    "mug": mug,
    "bowl": bowl,
    "bin": bin_,
}
