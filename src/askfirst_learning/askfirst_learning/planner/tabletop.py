"""Tasks of the Tabletop Rearrangement kind: blocks and bowls, vague in attribute, number or position."""

import random
from collections.abc import Iterator
from itertools import product

from askfirst_core.scene import Box, SceneObject
from introplan_planner.examples import Example, Step
from introplan_planner.situation import Situation

_COLOURS = {
    "blue": ["blue", "navy", "sky-coloured"],
    "green": ["green", "greenish", "grass-coloured"],
    "yellow": ["yellow", "gold", "banana-coloured"],
}
_BLOCK = ["block", "cube", "cuboid", "square object"]
_BOWL = ["bowl", "container", "receptacle", "dish"]
_VERBS = ["put", "place", "move"]
_RELATIONS = {"put_in": ["in", "into"], "put_beside": ["near", "close to", "beside", "next to"]}
_COUNTS = {"a couple": [2], "a few": [2, 3], "some": [1, 2, 3], "all": [3]}
_BOWL_Y_M = (0.32, 0.0, -0.32)


def tabletop_examples(tasks: int, seed: int) -> list[Example]:
    """A vague number becomes one example for each step, as a step planner would put it, under one task."""
    rng = random.Random(seed)
    kinds = [_attribute, _number, _spatial]
    return [example for task in range(tasks) for example in kinds[task % 3](_Table(rng, f"tabletop {task}"))]


class _Table:
    def __init__(self, rng: random.Random, task: str) -> None:
        self.rng, self._task = rng, task
        self.colours = rng.sample(list(_COLOURS), 3)  # Of the bowls, from left to right.
        self.lies_by = {colour: rng.choice(self.colours) for colour in _COLOURS}
        self.objects = [
            SceneObject(
                f"{colour} bowl", f"{colour} bowl", Box((0.5, y, 0.03), (0.16, 0.16, 0.06)), hollow=True
            )
            for colour, y in zip(self.colours, _BOWL_Y_M, strict=True)
        ]
        for (colour, bowl), (x, y) in zip(
            self.lies_by.items(), [(0.38, 0.03), (0.38, -0.03), (0.62, 0.0)], strict=True
        ):
            center = (x, y + _BOWL_Y_M[self.colours.index(bowl)], 0.02)
            self.objects.append(
                SceneObject(f"{colour} block", f"{colour} block", Box(center, (0.04, 0.04, 0.04)))
            )

    def example(
        self, category: str, skill: str, said: tuple[str, str], objects: list[str], targets: list[str]
    ) -> Example:
        text = f"{self.rng.choice(_VERBS)} {said[0]} {self.rng.choice(_RELATIONS[skill])} {said[1]}"
        valid = tuple(
            Step(skill, moved, target) for moved, target in product(objects, targets) if moved != target
        )
        intended = valid if category == "number" else (self.rng.choice(valid),)
        return Example(
            Situation(text, tuple(self.objects)), valid, intended, task=self._task, category=category
        )


def _attribute(table: _Table) -> Iterator[Example]:
    def mention(kind: str, nouns: list[str]) -> tuple[str, list[str]]:
        colour = table.rng.choice([*_COLOURS, ""])
        words = ["the", *([table.rng.choice(_COLOURS[colour])] if colour else []), table.rng.choice(nouns)]
        return " ".join(words), [f"{each} {kind}" for each in _COLOURS if colour in ("", each)]

    (moved, blocks), (target, bowls) = mention("block", _BLOCK), mention("bowl", _BOWL)
    yield table.example("attribute", "put_in", (moved, target), blocks, bowls)


def _number(table: _Table) -> Iterator[Example]:
    bowl, blocks = f"{table.rng.choice(table.colours)} bowl", [f"{colour} block" for colour in _COLOURS]
    for step in range(table.rng.choice(table.rng.choice(list(_COUNTS.values())))):
        example = table.example(
            "number",
            "put_in",
            ("another block" if step else "one of the blocks", f"the {bowl}"),
            blocks,
            [bowl],
        )
        yield example
        moved = table.rng.choice(example.valid).object_id
        blocks = [block for block in blocks if block != moved]
        table.objects = [item for item in table.objects if item.id != moved]


def _spatial(table: _Table) -> Iterator[Example]:
    by = table.rng.choice(list(table.lies_by.values()))
    blocks = [f"{colour} block" for colour, bowl in table.lies_by.items() if bowl == by]
    side = table.rng.randrange(3)
    target = f"the bowl {['on the left', 'in the middle', 'on the right'][side]}"
    said = f"the block that is {table.rng.choice(['near', 'beside', 'next to'])} the {by} bowl", target
    yield table.example(
        "spatial", table.rng.choice(list(_RELATIONS)), said, blocks, [f"{table.colours[side]} bowl"]
    )
