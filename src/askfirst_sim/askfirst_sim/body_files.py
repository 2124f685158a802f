"""Writes an object in Gazebo's formats."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from transforms3d.euler import mat2euler
from trimesh.exchange.obj import export_obj

from askfirst_sim.scenes import Body
from askfirst_sim.shapes import Shape
from askfirst_sim.templates import templates


def part_name(model_name: str) -> str:
    """Of the link that moves."""
    return f"{model_name}_part"


def describe_body(body: Body, model_name: str, folder: Path) -> str:
    links, part = [_link(body.shape, f"{model_name}_body", np.eye(4), folder)], body.shape.part
    if part:
        links.append(_link(part.shape, part_name(model_name), part.pose(part.start), folder))
    return templates.get_template("object.sdf.jinja").render(
        name=model_name,
        pose=[*body.xy_m, body.base_m + body.height_m / 2 + 0.0003, 0, 0, body.yaw_rad],
        posing=body.posing,
        links=links,
        part=part,
    )


def _link(shape: Shape, name: str, pose: np.ndarray, folder: Path) -> dict[str, Any]:
    lines = export_obj(shape.mesh, include_normals=True).splitlines()
    bare = "\n".join(line for line in lines if not line.startswith(("mtllib", "usemtl")))
    shape.texture.save(png := io.BytesIO(), "PNG", compress_level=1)
    mesh, texture = _stored(bare.encode(), ".obj", folder), _stored(png.getvalue(), ".png", folder)
    hull = trimesh.convex.convex_hull(shape.mesh.vertices)
    return {
        "name": name,
        "pose": [*pose[:3, 3], *mat2euler(pose)],
        "mass": shape.mass_kg,
        "center_of_mass": hull.center_mass,
        "inertia": hull.moment_inertia.diagonal() * shape.mass_kg / hull.mass,
        "mesh": mesh,
        "texture": texture,
        "colliders": shape.colliders,
    }


def _stored(content: bytes, suffix: str, folder: Path) -> Path:
    """Named for its content: Gazebo caches meshes and textures by file name alone, and never frees one."""
    if not (path := folder / f"{hashlib.sha256(content).hexdigest()[:16]}{suffix}").exists():
        path.write_bytes(content)
    return path
