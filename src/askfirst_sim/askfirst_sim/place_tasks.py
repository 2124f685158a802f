"""A family of one-step tasks: a block, can or ball goes in a bowl or a bin, with the other kinds about."""

import numpy as np

from askfirst_sim.colors import PAINTS
from askfirst_sim.layouts import scattered
from askfirst_sim.long_tasks import Group, LongTask
from askfirst_sim.scenes import Entry, to_body

ITEMS, CONTAINERS = ("block", "can", "ball"), ("bowl", "bin")


def place_task(seed: int, number: int) -> LongTask:
    rng = np.random.default_rng([seed, number])
    items, containers = rng.permutation(ITEMS)[: rng.integers(2, 4)], rng.permutation(CONTAINERS)
    colors = {kind: str(rng.choice(list(PAINTS))) for kind in (*items, *containers)}
    bodies = [to_body(Entry(name=kind, model=kind, color=colors[kind], xy=(0.5, 0))) for kind in colors]
    item, container = str(items[0]), str(containers[0])
    groups = [Group((item,), "in", container, 1)]
    return LongTask("place", scattered(bodies, rng), f"put the {item} in the {container}", groups)
