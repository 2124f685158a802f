"""What a simulated object is made of, and ways to build one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import trimesh
from PIL import Image

from askfirst_core.scene import Vector

Profile = Sequence[
    tuple[float, float]
]  # (radius, height), from the bottom; a repeated point is a sharp edge.


@dataclass(frozen=True)
class Collider:
    kind: Literal["box", "cylinder", "sphere"]
    size_m: Vector
    center_m: Vector = (0, 0, 0)
    rpy_rad: Vector = (0, 0, 0)


@dataclass(frozen=True)
class Shape:
    mesh: trimesh.Trimesh  # With texture coordinates.
    texture: Image.Image
    colliders: Sequence[Collider]  # Primitives are much faster and steadier in contact than meshes.
    mass_kg: float
    hollow: bool = False

    def centered(self) -> "Shape":
        """With its origin at the centre of its bounding box."""
        offset = -self.mesh.bounds.mean(axis=0)
        colliders = [replace(part, center_m=tuple(offset + part.center_m)) for part in self.colliders]
        return replace(self, mesh=self.mesh.copy().apply_translation(offset), colliders=colliders)


def textured(vertices: np.ndarray, faces: np.ndarray, uv: np.ndarray) -> trimesh.Trimesh:
    return trimesh.Trimesh(vertices, faces, visual=trimesh.visual.TextureVisuals(uv=uv), process=False)


def sheet(grid: np.ndarray, v: np.ndarray) -> trimesh.Trimesh:
    """A surface through points (rows, columns, 3), with texture coordinate v for each row."""
    rows, columns = grid.shape[:2]
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].ravel()
    faces = np.vstack(
        [np.add.outer(corner, step) for step in ([0, 1, columns + 1], [0, columns + 1, columns])]
    )
    uv = np.stack(np.meshgrid(np.linspace(0, 1, columns), v), axis=-1)
    mesh = textured(grid.reshape(-1, 3), faces, uv.reshape(-1, 2))
    mesh.update_faces(mesh.nondegenerate_faces())
    mesh.remove_unreferenced_vertices()
    return mesh


def turned(profile: Profile, squareness: float = 2.0) -> trimesh.Trimesh:
    """A profile swept around z, along a circle or, with more squareness, a rounded square."""
    radius, height = np.asarray(profile, float).T
    angle = np.linspace(0, 2 * np.pi, 65)
    around = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    around /= np.linalg.norm(around, ord=squareness, axis=-1, keepdims=True)
    length = np.cumsum(np.hypot(np.diff(radius, prepend=radius[0]), np.diff(height, prepend=height[0])))
    grid = np.dstack([radius[:, None, None] * around, np.repeat(height[:, None], len(angle), axis=1)])
    return sheet(grid, length / length[-1])


def tube(path: np.ndarray, radius_m: float) -> trimesh.Trimesh:
    """A round bar along a path (n, 3) in the xz plane."""
    along = trimesh.unitize(np.gradient(path, axis=0))
    angle = np.linspace(0, 2 * np.pi, 13)[None, :, None]
    ring = np.cos(angle) * [0, 1, 0] + np.sin(angle) * np.cross(along, [0, 1, 0])[:, None]
    return sheet(path[:, None] + radius_m * ring, np.linspace(0, 1, len(path)))


def cuboid(size_m: Vector, center_m: Vector = (0, 0, 0)) -> trimesh.Trimesh:
    box = trimesh.creation.box(size_m)
    corners = box.triangles
    across = np.argsort(np.abs(box.face_normals), axis=1, kind="stable")[:, None, :2]
    uv = np.take_along_axis(corners / size_m + 0.5, across, axis=2)
    return textured(corners.reshape(-1, 3) + center_m, np.arange(36).reshape(-1, 3), uv.reshape(-1, 2))


def joined(*meshes: trimesh.Trimesh) -> trimesh.Trimesh:
    vertices, faces = trimesh.util.append_faces([m.vertices for m in meshes], [m.faces for m in meshes])
    return textured(vertices, faces, np.vstack([m.visual.uv for m in meshes]))


def walls(
    low: tuple[float, float], high: tuple[float, float], thickness_m: float, sides: int
) -> list[Collider]:
    """A ring of plates between two (radius, height) points on the middle of a wall."""
    (radius, height), (spread, rise) = np.mean([low, high], axis=0), np.subtract(high, low)
    size = (thickness_m, 2 * radius * np.tan(np.pi / sides), float(np.hypot(spread, rise)))
    return [
        Collider(
            "box",
            size,
            (radius * np.cos(yaw), radius * np.sin(yaw), height),
            (0, np.arctan2(spread, rise), yaw),
        )
        for yaw in np.arange(sides) * 2 * np.pi / sides
    ]
