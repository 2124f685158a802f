"""Builds the namer's gallery from renders of generated objects."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from askfirst_core.robot import RobotProfile
from askfirst_sim import camera, textures
from askfirst_sim.catalogue import MODELS
from askfirst_sim.colors import PAINTS, Rgb
from askfirst_sim.gazebo import Gazebo
from askfirst_sim.layouts import scattered
from askfirst_sim.scenes import Body
from askfirst_sim.shapes import Collider, Shape, cuboid, tube, turned
from moka_affordance.appearance import AppearanceEncoder
from moka_affordance.detection import Detector
from moka_affordance.frames import Frame, Intrinsics
from moka_affordance.naming import UNKNOWN, Gallery

_SCENES = 80
_FLOOR_M = 0.004
_CONTAINERS = ("bowl", "bin")


def build_gallery(gazebo: Gazebo, robot: RobotProfile, seed: int, progress: Callable[[str], None]) -> Gallery:
    rng, detect, encoder = np.random.default_rng(seed), Detector(robot), AppearanceEncoder()
    parts = []
    for number in range(_SCENES):
        bodies = _arranged(rng, _CONTAINERS[number % 2])
        gazebo.set_table(bodies)
        frame = Frame(*gazebo.picture(), Intrinsics(*camera.intrinsics()), camera.base_from_camera())
        seen = detect(frame, np.array(robot.arm.home), robot.gripper.max_width_m)
        kinds, matched = [], []
        for body in bodies:
            center = np.array([*body.xy_m, body.base_m + body.height_m / 2])
            near = [item for item in seen if np.linalg.norm(item.box.center_m - center) < 0.015]
            if len(near) == 1:
                kinds.append(body.name.rstrip("0123456789"))
                matched.append(near[0])
        parts.append(Gallery.of(kinds, frame.color, matched, encoder))
        progress(f"Scene {number + 1} of {_SCENES}: {len(matched)} of {len(bodies)} objects")
    return Gallery.joined(parts)


def _arranged(rng: np.random.Generator, container: str) -> list[Body]:
    """Close together, often with something in the container and on the block, so that parts are hidden."""
    bodies = scattered(list(_assortment(rng, container)), rng, gap_m=0.005)
    for below, kind, reach_m in (
        (bodies[0], rng.choice(["block", "can", "ball"]), 0.012),
        (bodies[1], "block", 0.004),
    ):
        if rng.random() < 0.5:
            x, y = below.xy_m + rng.uniform(-reach_m, reach_m, 2)
            extra = _boxed(f"{kind}{len(bodies)}", MODELS[kind](_color(rng)))
            base_m = _FLOOR_M if below.shape.hollow else below.height_m
            bodies.append(
                replace(extra, xy_m=(x, y), yaw_rad=below.yaw_rad + rng.normal(0, 0.3), base_m=base_m)
            )
    return bodies


def _assortment(rng: np.random.Generator, container: str) -> Iterator[Body]:
    """One of each kind in a random size and colour, and two things that are none of them."""
    for kind in (container, *(name for name in MODELS if name not in _CONTAINERS)):
        stretch = {"ball": 0.0, "block": 0.1}.get(kind, 0.2) * rng.uniform(-1, 1)
        scale = rng.uniform(0.8, 1.15 if kind in _CONTAINERS else 1.3) * np.array([1, 1, 1 + stretch])
        shape = MODELS[kind](_color(rng))
        yield _boxed(kind, replace(shape, mesh=shape.mesh.apply_scale(scale)))
    for number in range(2):
        yield _boxed(f"{UNKNOWN}{number}", _oddment(rng))


def _oddment(rng: np.random.Generator) -> Shape:
    length, width = rng.uniform(0.08, 0.15), rng.uniform(0.015, 0.04)
    arc = np.linspace(-1, 1, 12) * rng.uniform(0.2, 0.9)
    meshes = [
        cuboid((length, 1.5 * width, rng.uniform(0.015, 0.12))),
        turned(
            [
                (0, 0),
                (width, 0),
                (width, 0.6 * length),
                (0.3 * width, 0.8 * length),
                (0.3 * width, length),
                (0, length),
            ]
        ),
        tube(length * np.stack([np.sin(arc), 0 * arc, np.cos(arc)], -1) * 0.7, width / 2).apply_transform(
            np.eye(4)[[0, 2, 1, 3]]
        ),
    ]
    return Shape(
        meshes[rng.integers(len(meshes))], textures.wood(_color(rng), contrast=rng.uniform(0, 0.3)), [], 0.1
    )


def _color(rng: np.random.Generator) -> Rgb:
    paints = np.array(list(PAINTS.values()))
    red, green, blue = np.clip(rng.choice(paints) + rng.normal(0, 12, 3), 0, 255).astype(int).tolist()
    return red, green, blue


def _boxed(name: str, shape: Shape) -> Body:
    """These only pose for the camera, so a box, or a container's floor, is collider enough."""
    length, width, height = shape.mesh.extents
    solid_m = _FLOOR_M if shape.hollow else height
    collider = Collider("box", (length, width, solid_m), (0, 0, (solid_m - height) / 2))
    return Body(name, replace(shape.centered(), colliders=[collider]), (0, 0))
