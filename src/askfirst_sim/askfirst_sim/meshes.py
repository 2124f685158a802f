"""Shapes from a user's mesh files."""

from pathlib import Path

import numpy as np
import trimesh
from PIL.Image import Image

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.limits import require_few_pixels
from askfirst_sim import textures
from askfirst_sim.colors import PAINTS, Rgb
from askfirst_sim.shapes import Shape, textured

MAX_MESH_BYTES = 100_000_000
SIZE_RANGE_M = (0.005, 0.5)
_DEFAULT_MASS_KG = 0.1


def load_mesh(path: Path, color: Rgb | None) -> Shape:
    """The mesh with its own texture, or painted when a colour is given."""
    if not path.is_file():
        raise AskfirstError(Code.BAD_INPUT, f"The mesh {path} does not exist; paths start at the scene file.")
    if path.stat().st_size > MAX_MESH_BYTES:
        raise AskfirstError(
            Code.BAD_INPUT, f"The mesh {path} is larger than the limit of {MAX_MESH_BYTES} bytes."
        )
    try:
        with np.errstate(invalid="ignore"):  # Scans often have a few NaN normals.
            scene = trimesh.load_scene(path)
            for skin in filter(None, map(_texture, scene.geometry.values())):  # Merging decodes them.
                require_few_pixels(f"A texture of {path}", skin.width * skin.height)
            mesh = scene.to_mesh()
        longest_m = mesh.extents.max()
    except AskfirstError:
        raise
    except Exception as error:  # Each of trimesh's readers fails in its own way.
        raise AskfirstError(Code.BAD_INPUT, f"{path} is not a readable OBJ, STL, PLY or GLB mesh.") from error
    if not SIZE_RANGE_M[0] <= longest_m <= SIZE_RANGE_M[1]:
        raise AskfirstError(
            Code.BAD_INPUT,
            f"The mesh {path} is {longest_m:g} long; "
            f"meshes are in metres, {SIZE_RANGE_M[0]} to {SIZE_RANGE_M[1]}.",
        )
    if (image := _texture(mesh)) and not color and mesh.visual.uv is not None:
        return Shape(
            textured(mesh.vertices, mesh.faces, mesh.visual.uv), image.convert("RGB"), [], _DEFAULT_MASS_KG
        )
    bare = textured(mesh.vertices, mesh.faces, np.zeros((len(mesh.vertices), 2)))
    return Shape(bare, textures.plain(color or PAINTS["gray"]), [], _DEFAULT_MASS_KG)


def _texture(mesh: trimesh.Trimesh) -> Image | None:
    material = getattr(mesh.visual, "material", None)
    return getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
