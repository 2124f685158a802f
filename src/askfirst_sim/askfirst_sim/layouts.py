"""Random arrangements of objects."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from askfirst_core.errors import AskfirstError, Code
from askfirst_sim.scenes import Body

_LOW_M, _HIGH_M = (0.30, -0.35), (0.70, 0.35)
_TRIES = 50
_SLACK_M = 0.001


def scattered(
    bodies: list[Body], rng: np.random.Generator, gap_m: float = 0.04, avoiding: Sequence[Body] = ()
) -> list[Body]:
    """The same bodies at random places and headings, at least `gap_m` apart."""
    # The circle within each outline rules out most tries, at a small part of the outline's cost.
    core_m = {body.name: -body.outside_m(np.array([body.xy_m])) - _SLACK_M for body in (*bodies, *avoiding)}
    for _ in range(_TRIES):
        placed: dict[str, Body] = {}
        for body in sorted(bodies, key=lambda b: -b.shape.whole.extents[:2].prod()):
            for _ in range(_TRIES):
                x, y = rng.uniform(_LOW_M, _HIGH_M).round(3).tolist()
                moved = replace(body, xy_m=(x, y), yaw_rad=round(rng.uniform(-np.pi, np.pi), 2), base_m=0.0)
                others, reach_m = (*placed.values(), *avoiding), core_m[body.name] + gap_m
                if any(math.dist((x, y), other.xy_m) < reach_m + core_m[other.name] for other in others):
                    continue
                if all(moved.gap_m(other) >= gap_m for other in others):
                    placed[body.name] = moved
                    break
        if len(placed) == len(bodies):
            return [placed[body.name] for body in bodies]
    raise AskfirstError(Code.BAD_INPUT, f"{len(bodies)} objects do not fit on the table.")
