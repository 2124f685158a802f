"""Loads a distilled policy, and turns a view and a step into ways of doing it."""

import io
import itertools
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.robot import RobotProfile
from askfirst_core.scene import SceneObject
from askfirst_core.storage import write_atomically
from askfirst_core.words import stems
from plan_act_executor.policy.keyframes import Keyframe, affordance
from plan_act_executor.policy.network import YAWS, Maps, Network
from plan_act_executor.policy.view import HEIGHT_UNIT_M, to_metres

VERSION = 1
_PEAK = 2  # Cells each way from the best, over which a place is averaged.
_YAWS_TRIED = 3
_DROPS_M = (0.0, 0.006, 0.015, 0.03)  # It may let go this much higher, if the hand would touch something.
_BESIDE_M = 0.12


def tokens(description: str) -> set[str]:
    """Each word with the number of articles before it, which tells the object from the target."""
    words = stems(description)
    return {f"{word} {words[:at].count('the')}" for at, word in enumerate(words)}


@dataclass(frozen=True)
class Policy:
    network: Network
    vocabulary: list[str]
    skills: list[str]

    def save(self, path: Path) -> None:
        facts = {"version": VERSION, "vocabulary": self.vocabulary, "skills": self.skills}
        torch.save(facts | {"weights": self.network.state_dict()}, content := io.BytesIO())
        write_atomically(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Policy":
        try:
            stored = torch.load(path, map_location="cpu", weights_only=True)
            if stored["version"] != VERSION:
                raise AskfirstError(Code.BAD_INPUT, f"{path} needs a newer askfirst.")
            network = Network(len(stored["vocabulary"]))
            network.load_state_dict(stored["weights"])
        except (OSError, EOFError, LookupError, RuntimeError, TypeError, pickle.UnpicklingError):
            raise AskfirstError(
                Code.BAD_INPUT, f"{path} is no policy from `askfirst learn policy`."
            ) from None
        return cls(network.eval(), stored["vocabulary"], stored["skills"])

    def encode(self, said: set[str]) -> torch.Tensor:
        return torch.tensor([token in said for token in self.vocabulary], dtype=torch.float32)

    def affordances(
        self, view: np.ndarray, step: Option, seen: Sequence[SceneObject], robot: RobotProfile
    ) -> list[Affordance]:
        """The likeliest first. The network is not shown `seen`, which only checks what it reaches for."""
        with torch.no_grad():
            maps = self.network(torch.from_numpy(view)[None], self.encode(tokens(step.description))[None])
        (grasps, width_m), (releases, _) = (_decoded(maps, contact, robot) for contact in (0, 1))
        boxes = {item.id: item.box for item in seen}
        for name, xy_m, slack_m in (
            (step.object_id, grasps[0].xy_m, 0.0),
            (step.target_id, releases[0].xy_m, _BESIDE_M * step.skill.endswith("beside")),
        ):
            if not (box := boxes.get(name)):
                raise AskfirstError(Code.OBJECT_LOST, "One of its objects is out of view.")
            if box.outside_m(xy_m) > slack_m:
                raise AskfirstError(Code.NO_PLAN, "The policy reached for something else.")
        pairs = sorted(
            itertools.product(enumerate(grasps), enumerate(releases), enumerate(_DROPS_M)),
            key=lambda choice: sum(rank for rank, _ in choice),
        )
        return [
            affordance(grasp, replace(release, heights_m=release.heights_m + drop_m), step.object_id, width_m)
            for (_, grasp), (_, release), (_, drop_m) in pairs
        ]


def _decoded(maps: Maps, contact: int, robot: RobotProfile) -> tuple[list[Keyframe], float]:
    """The best place with its likeliest yaws, and the fingers' width."""
    chances = maps.places[0, contact].flatten().softmax(0).view_as(maps.places[0, contact]).numpy()
    best = np.array(np.unravel_index(chances.argmax(), chances.shape))
    cells = np.argwhere(np.ones_like(chances))
    cells = cells[np.abs(cells - best).max(axis=1) <= _PEAK]
    xy_m = to_metres(np.average(cells, axis=0, weights=chances[tuple(cells.T)]), robot)
    row, column = best // 2
    *heights_m, width_m = HEIGHT_UNIT_M * maps.measures[0, contact, :, row, column].numpy().astype(float)
    yaws = maps.yaws[0, contact, :, row, column].argsort(descending=True)[:_YAWS_TRIED].numpy() * np.pi / YAWS
    # Of the two ways round, the one that twists the wrist less.
    bearing = np.arctan2(xy_m[1], xy_m[0])
    yaws = (yaws - bearing + np.pi / 2) % np.pi - np.pi / 2 + bearing
    return [Keyframe(xy_m, yaw, np.add(heights_m, robot.table_height_m)) for yaw in yaws], width_m
