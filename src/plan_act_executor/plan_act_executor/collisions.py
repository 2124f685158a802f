"""A robot model with a world around it."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from roboplan import core

from askfirst_core.kinematics import RobotModel
from askfirst_core.robot import RobotProfile
from askfirst_core.scene import Box
from plan_act_executor.motion import World

_COLOR = np.ones(4)
_MOST_SPARES, _FEW_SPARES, _FEW_MISSING = 60, 8, 2
_GRAIN_M = 0.002
_SUNK_HEIGHT_M = 0.2
_PARKING_M = 100.0
_FIXED = "universe"


class _Shape(NamedTuple):
    held: bool
    size_m: tuple[float, ...]
    copy: int


class CollisionModel(RobotModel):
    """Shapes are never removed: Pinocchio 4.1 then keeps a stale table of pairs, and misses collisions.

    Adding one takes a hundred times as long as moving one, and longer by the square of their number. So sizes
    are rounded and shapes used again. Those out of use are parked far away, and `scene` is made anew when
    they have piled up or a new table needs many more.
    """

    def __init__(self, profile: RobotProfile) -> None:
        super().__init__(profile)
        self._world, self._fixed_links = World((), 0.0), self.fixed_links()
        self._table = Box((0, 0, profile.table_height_m - 0.5), (4, 4, 1))
        # roboplan 0.7 places geometry relative to its frame's joint, not to the frame itself.
        self._wrist, home = profile.arm.joints[-1], self.configuration(np.array(profile.arm.home))
        self._wrist_from_tool = np.array(self.scene.forwardKinematics(home, profile.tool_frame, self._wrist))
        self._names: dict[_Shape, str] = {}
        self._in_use: set[_Shape] = set()
        self.set_world(World((), 0.0))

    def set_world(self, world: World) -> None:
        if world is self._world:
            return
        boxes = [
            (False, box.size_m, box.base_from_box) for box in (self._table, *map(self._sunk, world.obstacles))
        ]
        if world.held:
            boxes.append((True, world.held.size_m, self._wrist_from_tool @ world.held.tool_from_box))
        wanted, copies = {}, Counter[tuple]()
        for held, size_m, pose in boxes:
            rounded = tuple(max(round(side / _GRAIN_M), 1) * _GRAIN_M for side in size_m)
            copies[held, rounded] += 1
            wanted[_Shape(held, rounded, copies[held, rounded])] = pose
        spares, missing = len(self._names.keys() - wanted.keys()), len(wanted.keys() - self._names.keys())
        if spares > (_MOST_SPARES if missing <= _FEW_MISSING else _FEW_SPARES):
            self.scene, self._names, self._in_use = self.new_scene(), {}, set()
        for number, shape in enumerate(self._names):
            if shape in self._in_use and shape not in wanted:
                parked = np.eye(4)
                parked[2, 3] = _PARKING_M * (number + 1)
                self._place(shape, parked)
        for shape, pose in wanted.items():
            self._place(shape, pose)
        self._world, self._in_use = world, set(wanted)
        self.scene.setJointPositions(self.configuration(np.array(self.profile.arm.home), world.width_m))

    def collides(self, joints_rad: np.ndarray) -> bool:
        return self.scene.hasCollisions(self.configuration(joints_rad, self._world.width_m))

    def _sunk(self, box: Box) -> Box:
        """What stands on the table is lengthened down into it, so that one shape serves for any height."""
        if box.bottom_m > self._table.top_m + _GRAIN_M or box.size_m[2] > _SUNK_HEIGHT_M:
            return box
        center_m = (*box.center_m[:2], box.top_m - _SUNK_HEIGHT_M / 2)
        return Box(center_m, (*box.size_m[:2], _SUNK_HEIGHT_M), box.yaw_rad)

    def _place(self, shape: _Shape, pose: np.ndarray) -> None:
        frame = self._wrist if shape.held else _FIXED
        if name := self._names.get(shape):
            self.scene.updateGeometryPlacement(name, frame, np.asfortranarray(pose))
            return
        alike = [name for other, name in self._names.items() if other.held == shape.held]
        may_touch = [*(self.profile.gripper.links if shape.held else self._fixed_links), *alike]
        name = self._names[shape] = f"shape{len(self._names)}"
        self.scene.addBoxGeometry(name, frame, core.Box(*shape.size_m), np.asfortranarray(pose), _COLOR)
        self.scene.setCollisions([(name, other) for other in may_touch], False)
