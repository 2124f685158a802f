"""Lays a table with the things that an instruction speaks of, and a few that it does not."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from askfirst_core.scene import Box, SceneObject
from askfirst_core.words import singular
from askfirst_sim.colors import PAINTS
from askfirst_sim.layouts import scattered
from askfirst_sim.place_tasks import CONTAINERS, ITEMS
from askfirst_sim.scenes import Body, Entry, settled, to_body

KINDS = (*ITEMS, *CONTAINERS, "drawer")
_EVERY = ("each", "every")
_COVERED, _TWINNED = 0.2, 0.7
_APART_M = 0.03


def as_seen(body: Body) -> SceneObject:
    """What faultless perception would report."""
    size = tuple(body.shape.mesh.extents.tolist())
    box = Box((*body.xy_m, body.base_m + body.height_m / 2), size, body.yaw_rad)
    return SceneObject(body.name, body.name, box, body.shape.hollow and not body.shape.part)


def table_for(
    words: Sequence[str], sources: Collection[str], matching: bool, rng: np.random.Generator
) -> list[Body]:
    """A container that the words in `sources` name starts with things in it.

    With `matching`, things have the colours of containers. Raises if it all does not fit.
    """
    things: list[tuple[str, str]] = []

    def of(*kinds: str) -> list[tuple[str, str]]:
        return [thing for thing in things if thing[1] in kinds]

    def add(kind: str) -> None:
        free = [color for color in PAINTS if (color, kind) not in things and color not in words]
        liked = [color for color, _ in of(*CONTAINERS) if color in free and matching and kind in ITEMS]
        things.append((str(rng.choice(liked or free)), kind))

    mentions = list(_mentions(words))
    things += dict.fromkeys((color, kind) for color, kind, _ in mentions if color)
    least = {kind: 1 for _, kind, _ in mentions}
    least |= {
        kind: int(rng.integers(2, 4 if kind in CONTAINERS else 5)) for _, kind, many in mentions if many
    }
    if matching:
        least |= {kind: int(rng.integers(2, 4)) for kind in sorted(least.keys() & CONTAINERS) or ["bowl"]}
    spoken_of = {kind for color, kind, _ in mentions if not color}
    for kind in map(str, rng.choice([*ITEMS, *CONTAINERS], rng.integers(0, 3))):
        if kind not in spoken_of and (kind not in least or rng.random() < _TWINNED):
            least[kind] = len(of(kind)) + 1
    for kind in sorted(least, key=lambda kind: kind in ITEMS):
        while len(of(kind)) < (len(of(*CONTAINERS)) if matching and kind in ITEMS else least[kind]):
            add(kind)

    over: dict[tuple[str, str], tuple[tuple[str, str], float]] = {}
    for source in [thing for thing in of(*CONTAINERS) if set(thing) & set(sources)][:1]:
        over = {item: (source, side * _APART_M) for item, side in zip(of(*ITEMS), (1, -1), strict=False)}
    if not over and of("block") and rng.random() < _COVERED:
        below = of("block")[0]
        add("block")
        over = {things[-1]: (below, 0.0)}
    standing = [thing for thing in things if thing not in over]
    bodies = dict(zip(standing, scattered([_body(*thing) for thing in standing], rng), strict=True))
    for thing, (base, offset_m) in over.items():
        (x, y), yaw = bodies[base].xy_m, bodies[base].yaw_rad
        xy_m = (x + offset_m * np.cos(yaw), y + offset_m * np.sin(yaw))
        bodies[thing] = replace(_body(*thing), xy_m=xy_m, yaw_rad=yaw)
    laid = settled(list(bodies.values()))
    return [laid[index] for index in rng.permutation(len(laid))]


def _mentions(words: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """Colour or "", kind, and whether there are several. "The red one" is of the last kind named."""
    colors, last = list[str](), ""
    for at, word in enumerate(words):
        if word in PAINTS:
            colors.append(word)
        elif (kind := last if word in ("one", "ones") and colors else singular(word)) in KINDS:
            if (
                word == "can"
                and not colors
                and {"i", "you", "u", "go", "stay", "be"} & set(words[at + 1 :][:1])
            ):
                continue
            many = word.endswith("s") or bool(set(_EVERY) & set(words[max(at - 3, 0) : at]))
            yield from ((color, kind, many and not colors) for color in colors or [""])
            colors, last = [], kind


@cache
def _body(color: str, kind: str) -> Body:
    return to_body(Entry(name=f"{color} {kind}", model=kind, color=color, xy=(0.5, 0)))
