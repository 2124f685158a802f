"""Judges success from the simulator's true poses, which nothing else may read."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
import trimesh

from askfirst_sim.scenes import Body

Poses = dict[str, np.ndarray]
Relation = Literal["in", "on", "beside"]

STAYED_M = 0.005
NUDGED_M = 0.02  # How far the target may shift as it takes the object.
_BESIDE_M = 0.08


@dataclass(frozen=True)
class Goal:
    item: str
    relation: Relation
    target: str


def faults(bodies: list[Body], before: Poses, after: Poses, goal: Goal | None) -> list[str]:
    """What is wrong with the table; empty when the goal holds and all else stayed where it was."""
    allowed_m = {goal.item: np.inf, goal.target: NUDGED_M} if goal else {}
    found = [
        f"{name} moved {distance * 1000:.0f} mm"
        for name in before
        if (distance := np.linalg.norm(after[name][:3, 3] - before[name][:3, 3]))
        > allowed_m.get(name, STAYED_M)
    ]
    if goal:
        surfaces = {
            body.name: trimesh.transform_points(body.shape.mesh.vertices, after[body.name]) for body in bodies
        }
        if not _holds(goal.relation, surfaces[goal.item], surfaces[goal.target]):
            found.append(f"{goal.item} is not {goal.relation} {goal.target}")
    return found


def _holds(relation: Relation, item: np.ndarray, target: np.ndarray) -> bool:
    outline = cv2.convexHull(target[:, :2].astype(np.float32))
    middle = (item.min(axis=0) + item.max(axis=0)) / 2
    over = cv2.pointPolygonTest(outline, middle[:2].tolist(), False) > 0
    bottom, rim = item[:, 2].min(), target[:, 2].max()
    if relation == "in":
        return bool(over and target[:, 2].min() < bottom < rim - 0.005)
    if relation == "on":
        return bool(over and abs(bottom - rim) < 0.005)
    gap = min(-cv2.pointPolygonTest(outline, point, True) for point in item[:, :2].tolist())
    return bool(not over and gap < _BESIDE_M and abs(bottom - target[:, 2].min()) < 0.005)
